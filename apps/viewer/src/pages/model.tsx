// How the model's training went, and how far it can be trusted on episodes that it never saw.

import type { TrainingProgress } from "@elsewise/client";
import { formatNumber } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { Curves } from "../parts/chart.tsx";
import { count } from "../parts/controls.tsx";
import { Loaded, Notice, useTraining } from "../parts/notice.tsx";
import { useView } from "../remote.ts";
import { linkTo } from "../route.ts";
import type { Run } from "../run.ts";

export function ModelPage({ run }: { run: Run }): VNode {
  const progress = useTraining(run.name);
  const remote = useView(
    run.name,
    "training",
    {},
    { refresh: `${progress?.updates} ${run.info.model?.model_version}` },
  );
  return (
    <Loaded remote={remote} doing="Reading the training history">
      {(history) =>
        history.length > 0 ? (
          <Training history={history} latest={progress ?? history[history.length - 1]} />
        ) : (
          <Notice title="No model yet" busy={run.info.state === "live"}>
            Training starts with a live run, or with{" "}
            <a href={linkTo(undefined, { mode: "explain" })}>the first question</a>.
          </Notice>
        )
      }
    </Loaded>
  );
}

function Training({ history, latest }: { history: TrainingProgress[]; latest: TrainingProgress }): VNode {
  const snapshots = history.flatMap(({ updates, snapshot }) => (snapshot ? [{ updates, ...snapshot }] : []));
  const newest = snapshots.at(-1);
  const over = (reports: { updates: number }[]): { name: string; values: number[] } => ({
    name: "updates",
    values: reports.map(({ updates }) => updates),
  });
  const facts = {
    "Model version": newest?.model_version,
    "Of policy": newest?.policy_version,
    Updates: latest.updates,
    "Steps learnt from": latest.frames,
    "Steps held out": newest?.held_out.frames,
    "Not finite, left out": latest.skipped,
    "Put to the agent": latest.witness_calls,
  };
  return (
    <div class="page wide">
      <div class="row heading">
        <h1>Model</h1>
        {latest.updates < latest.planned && (
          <progress aria-label="Training" value={latest.updates} max={latest.planned} />
        )}
      </div>
      <dl class="outcomes">
        {Object.entries(facts).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value == null ? "–" : count(value)}</dd>
          </div>
        ))}
      </dl>
      <div class="panels">
        <section class="card">
          <h2>Training loss</h2>
          <Curves log x={over(history)} curves={[{ name: "loss", values: history.map(({ loss }) => loss) }]} />
        </section>
        {newest && (
          <section class="card">
            <h2>
              Held-out error <small>version {newest.model_version}</small>
            </h2>
            <table class="rows">
              <tbody>
                {newest.outcomes.map(({ name, categorical }) => (
                  <tr key={name}>
                    <td>{name}</td>
                    <td class="number">{formatNumber(newest.held_out.errors[name])}</td>
                    <td class="muted">
                      {categorical ? "share of wrong classes" : "squared error, with the outcome scaled to [−1, 1]"}
                    </td>
                  </tr>
                ))}
                <tr>
                  <td>reconstruction</td>
                  <td class="number">{formatNumber(newest.held_out.reconstruction)}</td>
                  <td class="muted">mean distance (odiff) from the frame</td>
                </tr>
              </tbody>
            </table>
          </section>
        )}
        {newest && snapshots.length > 1 && (
          <>
            <section class="card">
              <h2>Held-out error of each version</h2>
              <Curves
                log
                x={over(snapshots)}
                curves={newest.outcomes.map(({ name }) => ({
                  name,
                  values: snapshots.map(({ held_out }) => held_out.errors[name]),
                }))}
              />
            </section>
            <section class="card">
              <h2>Held-out reconstruction of each version</h2>
              <Curves
                log
                x={over(snapshots)}
                curves={[{ name: "distance", values: snapshots.map(({ held_out }) => held_out.reconstruction) }]}
              />
            </section>
          </>
        )}
      </div>
    </div>
  );
}
