// A scene changed by hand, and what the agent makes of it.

import { cast, type Frame, type Layout, locate, nest } from "@elsewise/gym";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Problem } from "../parts/notice.tsx";
import { EvidenceBadge, Outcomes } from "../parts/outcomes.tsx";
import { SceneView } from "../parts/scene.tsx";
import { useRemote } from "../remote.ts";
import { amend, route } from "../route.ts";
import { observer, view } from "../server.ts";
import { Actual } from "./actual.tsx";
import { useGridTools } from "./grid-tools.tsx";
import type { ModeProps } from "./mode.ts";
import { Disagreement, PolicyField, PolicyTag } from "./policy.tsx";
import { Sliders } from "./sliders.tsx";

/** For the link: `position_value` for each element that differs. */
export function editsBetween(original: Frame, edited: Frame): string | undefined {
  const edits: string[] = [];
  edited.forEach((value, i) => Object.is(value, original[i]) || edits.push(`${i}_${value}`));
  return edits.join("*") || undefined;
}

function withEdits(layout: Layout, original: Frame, edits = ""): Frame {
  const frame = original.slice();
  for (const [index, value] of edits.split("*").map((edit) => edit.split("_").map(Number))) {
    if (index in frame && Number.isFinite(value)) frame[index] = cast(locate(layout, index).leaf.dtype, value);
  }
  return frame;
}

export function Edit({ run, moment, question, setQuestion, resting, modes }: ModeProps): VNode {
  const { layout } = run;
  const { edit } = route.get();
  const frame = useMemo(() => withEdits(layout, moment.frame, edit), [moment.frame, edit]);
  const change = (values: [number, number][]): void => {
    const next = withEdits(layout, moment.frame, route.get().edit);
    for (const [index, value] of values) next[index] = cast(locate(layout, index).leaf.dtype, value);
    amend({ edit: editsBetween(moment.frame, next) });
  };

  // Both sides are put to one policy. In a live run the nearest may change, so the first reply decides which.
  const { step } = moment;
  const assess = (one: Frame, policy?: number) => (signal: AbortSignal) =>
    observer.assess(run.name, nest(layout, one), { signal, step, policy });
  const askable = question.policy === undefined ? `${run.info.policies} ${run.info.witness}` : question.policy;
  const before = useRemote(resting ? [step, askable] : undefined, assess(moment.frame, question.policy));
  const asked = before.stale ? undefined : before.data;
  const policy = asked?.evidence === "agent" ? (asked.policy_version ?? undefined) : undefined;
  const after = useRemote(asked && edit ? [step, edit, policy] : undefined, assess(frame, policy), { delayMs: 30 });
  const response = edit && asked ? after.data : undefined;
  const rules = useRemote(edit && [moment.step, edit, run.info.adapter], (signal) =>
    view(run.name, "violations", { frames: [frame] }, signal),
  );
  const error = before.error ?? (edit ? (after.error ?? rules.error) : undefined);
  const broken = (edit && rules.data?.[0]) || [];

  const { tools, onTouch } = useGridTools(run, frame, change);

  return (
    <>
      <section class="stage" aria-label="Edited scene" aria-busy={!!edit && after.stale}>
        <header>
          <p class={broken.length > 0 ? "sentence warn" : "sentence muted"}>
            {broken.length > 0
              ? `The environment cannot produce this: ${broken.join("; ")}.`
              : "Change the scene by hand to see how the agent responds."}
          </p>
        </header>
        <Disagreement acted={asked?.acted} />
        <div class="sides">
          <Actual run={run} moment={moment} />
          <article>
            <h3>
              Edited
              {response && <EvidenceBadge evidence={response.evidence} />}
              {asked && <PolicyTag of={response ?? asked} />}
              <span class="spacer" />
              {edit && (
                <button class="link" onClick={() => amend({ edit: undefined })}>
                  Undo all
                </button>
              )}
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
          {error ? (
            <Problem error={error} />
          ) : (
            <Outcomes run={run} before={asked?.outcomes ?? moment.outcomes} after={response?.outcomes} />
          )}
        </footer>
      </section>
      <aside>
        {modes}
        <PolicyField run={run} question={question} setQuestion={setQuestion} />
        {tools}
        <Sliders
          run={run}
          original={moment.frame}
          frame={frame}
          onChange={(index, value) => change([[index, value]])}
        />
      </aside>
    </>
  );
}
