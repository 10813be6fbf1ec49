// Outcomes before and after a change, and who vouches for them.

import type { Evidence, OutcomeValues } from "@elsewise/client";
import { EVIDENCE, formatNumber, formatValue } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import type { Run } from "../run.ts";

const MEANINGS: Record<Evidence, string> = {
  agent: "The agent itself evaluated exactly this observation.",
  recorded: "This is a real frame, with the outputs that were recorded for it.",
  model: "Only the model predicts this. The run has no policy to check it against.",
};

export function EvidenceBadge({ evidence }: { evidence: Evidence }): VNode {
  return (
    <span class={`badge ${evidence}`} title={MEANINGS[evidence]}>
      {EVIDENCE[evidence]}
    </span>
  );
}

interface OutcomesProps {
  run: Run;
  before: OutcomeValues;
  after?: OutcomeValues;
  /** `after` is on its way. */
  pending?: boolean;
  /** Outcomes that are the model's guess, beside a badge that says more. */
  predicted?: string[];
  /** Outcomes to stress. */
  goals?: string[];
}

export function Outcomes({ run, before, after, pending, predicted = [], goals = [] }: OutcomesProps): VNode {
  return (
    <dl class="outcomes">
      {Object.entries(before).map(([name, was]) => {
        const info = run.outcome(name);
        const now = after ? (after[name] ?? NaN) : was;
        const [from, to] = [was, now].map((value) => formatValue(value, info));
        const shift = now - was;
        return (
          <div key={name} class={goals.includes(name) ? "goal" : ""}>
            <dt title={info?.proxy ? "From the spread of probabilities, since the agent has no Q-values" : name}>
              {info?.proxy ? `${name} (proxy)` : name === "action" ? "preferred action" : run.title(name)}
            </dt>
            <dd>
              {from}
              {pending && " → …"}
              {from !== to && (
                <>
                  {" "}
                  → <b>{to}</b>
                </>
              )}
              {from !== to && !info?.categorical && Number.isFinite(shift) && (
                <small>
                  {shift > 0 ? "+" : ""}
                  {formatNumber(shift)}
                </small>
              )}
              {predicted.includes(name) && <small title="Only the model predicts this outcome">predicted</small>}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}
