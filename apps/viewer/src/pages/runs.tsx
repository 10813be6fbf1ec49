// Every run of the server, with its state.

import type { RunInfo } from "@elsewise/client";
import type { VNode } from "preact";
import { count } from "../parts/controls.tsx";
import { Notice } from "../parts/notice.tsx";
import { fragmentOf } from "../route.ts";

const MEANINGS: Record<RunInfo["state"], string> = {
  live: "Its agent is training.",
  finished: "Every producer said that it was done.",
  interrupted: "A producer failed, was stopped, or left without finishing.",
  unreadable: "Its folder cannot be read.",
};

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function RunsPage({ runs }: { runs: RunInfo[] }): VNode {
  if (runs.length === 0) {
    return (
      <Notice title="No runs yet">
        <p>A run appears here as soon as it sends its first steps. In a training script:</p>
        <pre>{"from elsewise.sb3 import ElsewiseCallback\n\nmodel.learn(steps, callback=ElsewiseCallback())"}</pre>
        <p>
          Or try <code>elsewise demo</code>, or put a recording in this server's folder with{" "}
          <code>elsewise import</code>.
        </p>
      </Notice>
    );
  }
  // Live runs keep their order, where their times would keep swapping them.
  const rank = ({ state, updated }: RunInfo): number => (state === "live" ? Number.MAX_SAFE_INTEGER : updated);
  return (
    <div class="page">
      <h1>Runs</h1>
      <table class="rows">
        <thead>
          <tr>
            <th>Run</th>
            <th>State</th>
            <th>Environment</th>
            <th class="number">Steps</th>
            <th>Model</th>
            <th>Answers are checked by</th>
            <th>Last steps</th>
            <th />
          </tr>
        </thead>
        <tbody>
          {runs
            .toSorted((a, b) => rank(b) - rank(a))
            .map((info) => (
              <tr key={info.name}>
                <td>
                  <a class="cover" href={fragmentOf({ run: info.name })}>
                    {info.name}
                  </a>
                  {info.problem && <p class="bad">{info.problem}</p>}
                </td>
                <td>
                  <StateBadge info={info} />
                </td>
                <td>{info.spec?.env_id ?? "–"}</td>
                <td class="number">
                  {count(info.steps)}
                  {info.dropped > 0 && <p class="warn">{count(info.dropped)} dropped</p>}
                </td>
                <td>{info.model ? `version ${info.model.model_version}` : <span class="muted">none yet</span>}</td>
                <td>{checkerOf(info)}</td>
                <td class="muted">
                  {info.state === "live" ? "now" : info.updated > 0 ? when.format(info.updated) : "–"}
                </td>
                <td class="number">
                  {info.spec && info.steps > 0 && (
                    <a
                      class="over-cover"
                      title="What is wrong with it?"
                      href={fragmentOf({ run: info.name, view: "audit" })}
                    >
                      Audit
                    </a>
                  )}
                </td>
              </tr>
            ))}
        </tbody>
      </table>
    </div>
  );
}

export function StateBadge({ info: { state } }: { info: RunInfo }): VNode {
  return (
    <span class={`state ${state}`} title={MEANINGS[state]}>
      {state}
    </span>
  );
}

function checkerOf({ witness, policies }: RunInfo): VNode | string {
  if (witness !== null) return "the running agent";
  if (policies.length === 0) return <span class="muted">the model only</span>;
  return policies.length === 1 ? "a stored policy" : `${policies.length} stored policies`;
}
