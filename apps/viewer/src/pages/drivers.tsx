// Which features drive each outcome, across many counterfactuals, and how that shifted during training.

import type { OutcomeShares } from "@elsewise/client";
import { ACCENT } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { count } from "../parts/controls.tsx";
import { Loaded, Notice } from "../parts/notice.tsx";
import { useView } from "../remote.ts";
import type { Run } from "../run.ts";

const MOST_DRIVERS = 8;

export function DriversPage({ run }: { run: Run }): VNode {
  const remote = useView(run.name, "drivers", {}, { refresh: run.settled });
  const { data } = remote;
  useEffect(() => void (data && data.done < data.total && remote.reload()), [data]);
  return (
    <Loaded remote={remote} doing="Asking many questions of this run">
      {({ outcomes, done, total }) => (
        <div class="page wide" aria-busy={done < total}>
          <div class="row heading">
            <h1>Drivers</h1>
            <p class="muted">Each counterfactual gives one unit of credit to what it changed.</p>
            <span class="spacer" />
            {done < total ? (
              <label>
                {done} of {total} questions <progress value={done} max={total} />
              </label>
            ) : (
              run.info.state === "live" && <button onClick={remote.reload}>Refresh</button>
            )}
          </div>
          {outcomes.length === 0 && done === total && (
            <Notice title="No drivers">No counterfactual was found for any outcome.</Notice>
          )}
          <div class="panels">
            {outcomes.map((one) => (
              <Outcome key={one.outcome} run={run} {...one} />
            ))}
          </div>
        </div>
      )}
    </Loaded>
  );
}

function Outcome({ run, outcome, answers, drivers, policies }: { run: Run } & OutcomeShares): VNode {
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  const history = policies.length > 1 ? policies : [];
  const effect = (sign: number): string => (Math.abs(sign) < 0.5 ? "either way" : sign > 0 ? "raises it" : "lowers it");
  return (
    <section class="card" aria-label={outcome}>
      <h2>
        {run.title(outcome)} <small>{count(answers)} counterfactuals</small>
      </h2>
      <table class="drivers">
        <thead>
          <tr>
            <th />
            <th>Share</th>
            <th title="For a thing on a grid: one more of it, or nearer to the player">
              {!run.outcome(outcome)?.categorical && "More of it"}
            </th>
            {history.map(({ policy_version }, i) => (
              <th key={i} class="heat">
                {i === 0 && <span>Policy</span>}
                {policy_version}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {drivers.slice(0, MOST_DRIVERS).map(({ name, share, sign }) => (
            <tr key={name}>
              <th>{name}</th>
              <td class="share">
                <span>
                  <i style={{ width: percent(share) }} />
                </span>
                {percent(share)}
              </td>
              <td class="muted">{!run.outcome(outcome)?.categorical && effect(sign)}</td>
              {history.map((policy, i) => {
                const then = policy.drivers.find((driver) => driver.name === name)?.share ?? 0;
                const background = `color-mix(in srgb, ${ACCENT} ${percent(0.75 * then)}, transparent)`;
                return (
                  <td key={i} class="heat" style={{ background }}>
                    {percent(then)}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
