// The same question, answered by each method.

import { ALL_METHODS, type Answer, type MethodName, METHODS } from "@elsewise/client";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { KeptNote } from "../kept.tsx";
import { Loaded, Notice } from "../parts/notice.tsx";
import { EvidenceBadge, Outcomes } from "../parts/outcomes.tsx";
import { SceneView } from "../parts/scene.tsx";
import { PUBLISHED_METHODS } from "../query.ts";
import { amend } from "../route.ts";
import { Measures, useAnswer, useFrame } from "./explain.tsx";
import type { ModeProps } from "./mode.ts";
import { ActedTag, Disagreement, PolicyTag } from "./policy.tsx";
import { QuestionForm } from "./question.tsx";
import { useRegions } from "./regions.ts";

export function Compare(props: ModeProps): VNode {
  const { run, moment, question, resting, modes } = props;
  const [answers, setAnswers] = useState<Partial<Record<MethodName, Answer>>>({});
  const methods = question.raw ? PUBLISHED_METHODS : run.info.simulator ? ALL_METHODS : METHODS;
  const asked = resting ? methods.map((method) => answers[method]).find((answer) => answer?.acted?.note) : undefined;
  return (
    <>
      <section class="stage compare" aria-label="Methods">
        <article>
          <h3>
            Actual <ActedTag moment={moment} />
          </h3>
          <SceneView run={run} frame={moment.frame} small="exact" {...useRegions(props)} />
          <Outcomes run={run} before={moment.outcomes} />
          <Disagreement acted={asked?.acted} />
        </article>
        {methods.map((method) => (
          <MethodCard
            key={method}
            {...props}
            method={method}
            onAnswer={(answer) => setAnswers((all) => ({ ...all, [method]: answer }))}
          />
        ))}
      </section>
      <aside>
        {modes}
        <QuestionForm {...props} comparing />
      </aside>
    </>
  );
}

function MethodCard({
  run,
  moment,
  question,
  resting,
  method,
  onAnswer,
}: ModeProps & { method: MethodName; onAnswer(answer?: Answer): void }): VNode {
  const asked = { ...question, method, count: undefined };
  const remote = useAnswer(run, moment.step, resting ? asked : undefined, ALL_METHODS.indexOf(method));
  useEffect(() => onAnswer(remote.data), [remote.data]);
  const found = remote.data?.found ? remote.data : undefined;
  const frame = useFrame(run, found);
  const goals = question.goals.map((goal) => goal.outcome);
  return (
    <article aria-label={method} class={found && remote.stale ? "stale" : ""}>
      <h3>
        <button
          class="link"
          title="Open this answer"
          onClick={() => amend({ mode: "explain", ask: JSON.stringify(asked), answer: remote.id })}
        >
          {method}
        </button>
        {found && <EvidenceBadge evidence={found.evidence} />}
        {remote.data && <PolicyTag of={remote.data} />}
      </h3>
      <Loaded remote={remote} doing={resting ? "Searching" : "Waiting for a pause"}>
        {(answer) =>
          answer.found && frame ? (
            <>
              <SceneView run={run} frame={frame} against={moment.frame} changes={answer.changes} small="exact" />
              {/* Every card's sentence opens alike, and there is room only for where they differ. */}
              <p class="told" title={answer.text}>
                {answer.text.replace(/^The agent .*? (?=if |because )/, "… ")}
              </p>
              <Outcomes
                run={run}
                before={Object.fromEntries(goals.map((name) => [name, answer.before[name]]))}
                after={answer.after}
              />
              <p class="provenance">
                <Measures found={answer} />
              </p>
            </>
          ) : (
            <Notice title="None found">{!answer.found && answer.reason}</Notice>
          )
        }
      </Loaded>
      <KeptNote kept={remote} />
    </article>
  );
}
