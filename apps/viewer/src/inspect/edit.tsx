// A scene changed by hand, and what the agent makes of it.

import { type Frame, nest } from "@elsewise/gym";
import type { VNode } from "preact";
import { useKeys } from "../keys.ts";
import { count } from "../parts/controls.tsx";
import { Notice, Problem } from "../parts/notice.tsx";
import { EvidenceBadge, Outcomes } from "../parts/outcomes.tsx";
import { SceneView } from "../parts/scene.tsx";
import { useRemote } from "../remote.ts";
import { amend } from "../route.ts";
import { observer, view } from "../server.ts";
import { Actual } from "./actual.tsx";
import { outOfBounds, useEdits } from "./edits.ts";
import { useGridTools } from "./grid-tools.tsx";
import type { ModeProps } from "./mode.ts";
import { Disagreement, PolicyField, PolicyTag } from "./policy.tsx";
import { Sliders } from "./sliders.tsx";

export function Edit({ run, moment, question, setQuestion, resting, modes }: ModeProps): VNode {
  const { layout } = run;
  const edits = useEdits(run, moment);
  const { edit, frame, fault, undo } = edits;
  // With Shift, people mean redo.
  useKeys({ "ctrl+z": ({ shiftKey }) => (shiftKey ? undefined : undo?.()) });

  // Both sides are put to one policy. In a live run the nearest may change, so the first reply decides which.
  const { step } = moment;
  const assess = (one: Frame, policy?: number) => (signal: AbortSignal) =>
    observer.assess(run.name, nest(layout, one), { signal, step, policy });
  const askable = question.policy === undefined ? `${run.info.policies} ${run.info.witness}` : question.policy;
  const before = useRemote(resting ? [step, askable] : undefined, assess(moment.frame, question.policy));
  const asked = before.stale ? undefined : before.data;
  const policy = asked?.evidence === "agent" ? (asked.policy_version ?? undefined) : undefined;
  const sound = fault ? undefined : edit;
  const after = useRemote(asked && sound && [step, sound, askable, policy], assess(frame, policy), { delayMs: 30 });
  const rules = useRemote(sound && [step, sound, run.info.adapter], (signal) =>
    view(run.name, "violations", { frames: [frame] }, signal),
  );
  // Nothing is shown of a reply about another scene than this one.
  const [answered, judged] = [after.stale || !sound ? undefined : after, rules.stale || !sound ? undefined : rules];
  const error =
    (before.stale && before.error?.code !== "not_ready" ? undefined : before.error) ?? answered?.error ?? judged?.error;
  const isMute = answered?.data && Object.keys(answered.data.outcomes).length === 0;
  const refusal = fault ?? (isMute ? "The agent gives no finite output for this scene." : undefined);
  const response = refusal ? undefined : answered?.data;
  const isPending = sound !== undefined && !answered;
  const broken = judged?.data?.[0].length ? judged.data[0] : outOfBounds(layout, moment.frame, frame);

  const { tools, onTouch } = useGridTools(run, frame, edits);

  return (
    <>
      <section class="stage" aria-label="Edited scene" aria-busy={isPending}>
        <header>
          <p class={broken.length > 0 ? "sentence warn" : "sentence muted"}>
            {broken.length > 0
              ? `The environment cannot produce this: ${broken.join("; ")}.`
              : "Change the scene by hand to see how the agent responds."}
          </p>
          <div class="actions">
            {edits.elsewhere.slice(-1).map((other) => (
              <button onClick={() => amend({ step: other })}>Back to your edits of step {count(other)}</button>
            ))}
            <button title="Undo the last edit (Ctrl Z)" disabled={!undo} onClick={undo}>
              Undo
            </button>
            <button disabled={!edit} onClick={edits.clear}>
              Undo all
            </button>
          </div>
        </header>
        <Disagreement acted={asked?.acted} />
        <div class="sides">
          <Actual run={run} moment={moment} />
          <article>
            <h3>
              Edited
              {response && <EvidenceBadge evidence={response.evidence} />}
              {asked && <PolicyTag of={response ?? asked} />}
            </h3>
            <SceneView
              run={run}
              frame={frame}
              against={edit ? moment.frame : undefined}
              changes={[]}
              onTouch={onTouch}
            />
          </article>
        </div>
        <footer>
          {refusal ? (
            <Notice tone="bad" title={refusal} />
          ) : error ? (
            <Problem error={error} />
          ) : (
            <Outcomes
              run={run}
              before={asked?.outcomes ?? moment.outcomes}
              after={response?.outcomes}
              pending={isPending}
            />
          )}
        </footer>
      </section>
      <aside>
        {modes}
        <PolicyField run={run} question={question} setQuestion={setQuestion} />
        {tools}
        <Sliders run={run} original={moment.frame} frame={frame} editing={edits} />
      </aside>
    </>
  );
}
