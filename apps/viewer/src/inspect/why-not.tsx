// "Why not that action?", answered by the evidence for it that this scene lacks.

import { formatValue } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { Select } from "../parts/controls.tsx";
import { Loaded, Notice } from "../parts/notice.tsx";
import { Outcomes } from "../parts/outcomes.tsx";
import { useView } from "../remote.ts";
import { amend, route } from "../route.ts";
import type { Run } from "../run.ts";
import { Actual } from "./actual.tsx";
import type { ModeProps } from "./mode.ts";

const MOST_ACTIONS = 12;

export function actionsOf(run: Run): Run["outcomes"] {
  return run.outcomes.filter(({ name, categorical }) => categorical && /^action(\[\d+\])?$/.test(name));
}

export function WhyNot({ run, moment, question, resting, modes }: ModeProps): VNode {
  const actions = actionsOf(run);
  const factor = Math.max(
    0,
    actions.findIndex(({ name }) => name === route.get().of),
  );
  const outcome = actions[factor];
  const preferred = moment.outcomes[outcome.name];
  const others = outcome.classes?.filter((id) => id !== preferred) ?? [];
  const explain = (to: number): void =>
    amend({ mode: "explain", ask: JSON.stringify({ ...question, goals: [{ outcome: outcome.name, to }] }) });
  return (
    <>
      <section class="stage" aria-label="Why not">
        <header>
          <p class="sentence">
            The agent preferred “{formatValue(preferred, outcome)}”{outcome.title && ` for ${outcome.title}`} here.
          </p>
        </header>
        <div class="sides">
          <Actual run={run} moment={moment} />
          <article class="reasons">
            {!resting && <Notice title="Pause to ask about a moment" />}
            {(resting ? others.slice(0, MOST_ACTIONS) : []).map((action) => (
              <section key={action}>
                <h3>
                  Why not “{formatValue(action, outcome)}”?
                  <span class="spacer" />
                  <button class="link" onClick={() => explain(action)}>
                    What would it take?
                  </button>
                </h3>
                <Reason run={run} step={moment.step} factor={factor} action={action} />
              </section>
            ))}
          </article>
        </div>
        <footer>
          <Outcomes run={run} before={moment.outcomes} />
        </footer>
      </section>
      <aside>
        {modes}
        {actions.length > 1 && (
          <Select
            label="Factor"
            value={outcome.name}
            options={actions.map(({ name }) => [name, run.title(name)])}
            onChange={(of) => amend({ of })}
          />
        )}
        <p class="hint">
          Each answer names something that usually goes with that action in this run, and that is missing here. It
          describes the recording, and is not checked against the agent. “What would it take?” searches for a
          counterfactual instead.
        </p>
        {others.length > MOST_ACTIONS && (
          <p class="hint">
            These are the first {MOST_ACTIONS} of {others.length} other actions.
          </p>
        )}
      </aside>
    </>
  );
}

function Reason({ run, ...params }: { run: Run; step: number; factor: number; action: number }): VNode {
  const remote = useView(run.name, "why_not", params, { delayMs: 120, refresh: run.settled });
  return (
    <Loaded remote={remote} doing="Looking">
      {({ text }) => <p class={remote.stale ? "told muted" : "told"}>{text}</p>}
    </Loaded>
  );
}
