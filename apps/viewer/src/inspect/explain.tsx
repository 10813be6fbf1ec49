// The actual scene beside its counterfactual.

import { type Answer, type Counterfactual, guessedIn, type Question, reachText } from "@elsewise/client";
import { flatten, type Frame } from "@elsewise/gym";
import { formatNumber, policyName } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { ConsequencesField, ConsequencesLine } from "../futures/consequences.tsx";
import { type Kept, KeptNote, useKept } from "../kept.tsx";
import { count, Segments } from "../parts/controls.tsx";
import { NoOutcomes, Notice, Problem } from "../parts/notice.tsx";
import { EvidenceBadge, Outcomes } from "../parts/outcomes.tsx";
import { SceneView } from "../parts/scene.tsx";
import { queryOf } from "../query.ts";
import { amend, route, wholeIn } from "../route.ts";
import type { Run } from "../run.ts";
import { observer } from "../server.ts";
import { Actual } from "./actual.tsx";
import { Earlier } from "./earlier.tsx";
import { editsBetween } from "./edits.ts";
import type { ModeProps } from "./mode.ts";
import { Disagreement, PolicyTag } from "./policy.tsx";
import { QuestionForm } from "./question.tsx";
import { useRegions } from "./regions.ts";
import { SaveButtons } from "./save.tsx";

/** More letters than two lines hold on a laptop. */
const LONG_SENTENCE = 180;

/** The answer for this step. One for the same step and an earlier question stays, stale, until the next arrives. */
export function useAnswer(run: Run, step: number, question: Question | undefined, slot?: number): Kept<Answer> {
  const query = question && queryOf(question, step);
  const ask = (signal: AbortSignal): Promise<Answer> => observer.explain(run.name, query ?? { goals: [] }, { signal });
  const remote = useKept(run, query, ask, { slot, delayMs: 120 });
  return { ...remote, data: remote.data?.step === step ? remote.data : undefined };
}

export function useFrame(run: Run, found: Pick<Counterfactual, "observation"> | undefined): Frame | undefined {
  return useMemo(() => found && flatten(run.layout, found.observation), [found]);
}

export function Explain(props: ModeProps & { active: boolean; onAsk(): void }): VNode {
  const { run, moment, question, active, resting, modes, onAsk } = props;
  const remote = useAnswer(run, moment.step, active && resting ? question : undefined);
  const answer = active ? remote.data : undefined;
  const options = answer?.found ? [answer, ...(answer.alternatives ?? [])] : [];
  const picked = (wholeIn(route.get().pick) ?? 1) - 1;
  const shown = picked in options ? picked : 0;
  const found = options.at(shown);
  const frame = useFrame(run, found);
  const regions = useRegions(props);
  // Edit keeps the step's own past, so it would not show such an answer's outcomes.
  const hasOtherPast = found?.earlier !== undefined || (found?.path !== undefined && answer?.reach !== undefined);

  const absence = (): VNode => {
    if (run.outcomes.length === 0) return <NoOutcomes />;
    if (!active) {
      return (
        <Notice title="What would have to be different?">
          <button class="primary" onClick={onAsk}>
            Explain this moment <kbd>Enter</kbd>
          </button>
        </Notice>
      );
    }
    if (!resting) return <Notice title="Pause to explain a moment" />;
    if (remote.error && (!remote.stale || remote.error.code === "not_ready")) return <Problem error={remote.error} />;
    if (!answer || answer.found || remote.stale) return <Notice busy title="Searching" />;
    return (
      <Notice title="No counterfactual found">
        <p>{answer.reason}</p>
        {question.goals.some(({ direction }) => direction === "up" || direction === "down") && (
          <p class="hint">
            Try a smaller amount, or the other direction <kbd>F</kbd>
          </p>
        )}
      </Notice>
    );
  };

  return (
    <>
      <section
        class={`stage ${found && remote.stale ? "stale" : ""}`}
        aria-label="Explanation"
        aria-busy={active && remote.stale}
      >
        <header>
          <p
            class={`sentence ${!found ? "muted" : found.text.length > LONG_SENTENCE ? "long" : ""}`}
            aria-live="polite"
          >
            {found?.text ?? moment.caption ?? (!active && "Pick a moment on the timeline, and a goal on the right.")}
          </p>
          {answer?.found && (
            <SaveButtons
              run={run}
              answer={answer}
              shown={shown}
              freeze={queryOf(question, moment.step).freeze}
              kept={remote}
            />
          )}
        </header>
        {active && <KeptNote kept={remote} />}
        <Disagreement acted={answer?.acted} />
        <div class="sides">
          <Actual run={run} moment={moment} against={frame} {...regions} />
          <article>
            <h3>
              Counterfactual
              {found && <EvidenceBadge evidence={found.evidence} />}
              {answer && <PolicyTag of={answer} />}
              <span class="spacer" />
              {options.length > 1 && (
                <Segments
                  label="Answers"
                  value={shown}
                  options={options.map((_, i) => [i, `${i + 1}`])}
                  onChange={(i) => amend({ pick: i > 0 ? i + 1 : undefined })}
                />
              )}
              {frame && !hasOtherPast && (
                <button class="link" onClick={() => amend({ mode: "edit", edit: editsBetween(moment.frame, frame) })}>
                  Edit from here
                </button>
              )}
            </h3>
            {found && frame ? (
              <SceneView run={run} frame={frame} against={moment.frame} changes={found.changes} />
            ) : (
              absence()
            )}
          </article>
        </div>
        {found && <Earlier run={run} found={found} />}
        {answer && found && <ConsequencesLine run={run} answer={answer} found={found} />}
        <footer>
          <Outcomes
            run={run}
            before={answer?.before ?? moment.outcomes}
            after={found?.after}
            predicted={found && guessedIn(found)}
            goals={found && question.goals.map((goal) => goal.outcome)}
          />
          {answer && found && <Provenance answer={answer} found={found} />}
        </footer>
      </section>
      <aside>
        {modes}
        {run.outcomes.length > 0 && <QuestionForm {...props} />}
        {run.outcomes.length > 0 && !question.raw && <ConsequencesField {...props} />}
      </aside>
    </>
  );
}

function Provenance({ answer, found }: { answer: Answer; found: Counterfactual }): VNode {
  return (
    <p class="provenance">
      <Measures found={found} />
      {answer.reach && ` · ${reachText(answer.reach)}`}
      <br />
      {answer.method} · <span title="The proposer that this answer came from">proposed by {found.proposer}</span> ·{" "}
      {answer.model_version > 0 ? `model ${answer.model_version}` : "no model"} ·{" "}
      {policyName(answer.policy_version, answer.acted?.policy)}
      {answer.timed_out && " · cut short by the deadline"}
    </p>
  );
}

export function Measures({ found: { measures, changes } }: { found: Counterfactual }): VNode {
  const incidental = new Set(changes.filter((change) => change.incidental).map(({ name }) => name));
  return (
    <>
      {count(measures.changed)} changed
      {incidental.size > 0 && (
        <span title={`The goal does not need these changes: ${[...incidental].join(", ")}`}>
          , some only to keep it possible
        </span>
      )}{" "}
      · <span title="odiff: each change over its feature's range, summed">distance {formatNumber(measures.odiff)}</span>
      {" · "}
      <span title="How surprising it would be in a new episode, in nats">anomaly {formatNumber(measures.anomaly)}</span>
    </>
  );
}
