// A scene changed by hand, and what the agent makes of it.

import { cast, cellIndex, type Frame, type Layout, type Leaf, locate, nest } from "@elsewise/gym";
import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { count, NumberField, Select } from "../parts/controls.tsx";
import { Problem } from "../parts/notice.tsx";
import { EvidenceBadge, Outcomes } from "../parts/outcomes.tsx";
import { SceneView, type Touch } from "../parts/scene.tsx";
import { useRemote } from "../remote.ts";
import { amend, route } from "../route.ts";
import { observer } from "../server.ts";
import type { ModeProps } from "./inspect.tsx";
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

interface Brush {
  leaf: Leaf;
  /** Every layer that a picture shows, when absent. */
  layer?: number;
  value: number;
}

export function Edit({ run, moment, resting, modes }: ModeProps): VNode {
  const { layout, scene } = run;
  const { edit } = route.get();
  const frame = useMemo(() => withEdits(layout, moment.frame, edit), [moment.frame, edit]);
  const change = (values: [number, number][]): void => {
    const next = withEdits(layout, moment.frame, route.get().edit);
    for (const [index, value] of values) next[index] = cast(locate(layout, index).leaf.dtype, value);
    amend({ edit: editsBetween(moment.frame, next) });
  };

  // Both sides are put to the same judge, since a later policy may no longer agree with the recording.
  const assess = (one: Frame) => (signal: AbortSignal) => observer.assess(run.name, nest(layout, one), { signal });
  const before = useRemote(resting ? moment.step : undefined, assess(moment.frame));
  const after = useRemote(resting && edit ? [moment.step, edit] : undefined, assess(frame), { delayMs: 30 });
  const response = edit && !before.stale ? after.data : undefined;
  const error = before.error ?? (edit ? after.error : undefined);
  const broken = edit ? (scene?.violations(layout, frame) ?? []) : [];

  const brushes = layout.leaves.flatMap((leaf, part) =>
    (leaf.grid ? leaf.features : []).map(({ name }, layer) => ({
      name,
      leaf,
      layer,
      value: run.ranges[part][layer][1] || 1,
    })),
  );
  const [brush, setBrush] = useState<Brush | undefined>(brushes[0]);
  const erasing = useRef(false);
  const paint = ({ cells: { leaf, layers }, row, column, phase }: Touch): void => {
    const { grid } = leaf;
    if (!brush || !grid || phase === "up") return;
    const chosen =
      brush.leaf === leaf && brush.layer !== undefined && layers.includes(brush.layer) ? [brush.layer] : layers;
    const indices = chosen.map((layer) => cellIndex(leaf, grid, row * grid.width + column, layer));
    // A stroke that starts on what the brush would paint rubs out instead.
    if (phase === "down") erasing.current = indices.every((index) => frame[index] === cast(leaf.dtype, brush.value));
    change(indices.map((index) => [index, erasing.current ? 0 : brush.value]));
  };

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
        <div class="sides">
          <article>
            <h3>
              Actual <small>step {count(moment.step)}</small>
            </h3>
            <SceneView run={run} frame={moment.frame} />
          </article>
          <article>
            <h3>
              Edited
              {response && <EvidenceBadge evidence={response.evidence} />}
              <span class="spacer" />
              {edit && (
                <button class="link" onClick={() => amend({ edit: undefined })}>
                  Undo all
                </button>
              )}
            </h3>
            <SceneView run={run} frame={frame} against={edit ? moment.frame : undefined} changes={[]} onTouch={paint} />
          </article>
        </div>
        <footer>
          {error ? (
            <Problem error={error} />
          ) : (
            <Outcomes
              run={run}
              before={(!before.stale && before.data?.outcomes) || moment.outcomes}
              after={response?.outcomes}
            />
          )}
        </footer>
      </section>
      <aside>
        {modes}
        {brush && (
          <fieldset class="fields">
            <legend>Brush</legend>
            <label>
              Layer
              <Select
                label="Layer"
                value={brushes.findIndex(({ leaf, layer }) => leaf === brush.leaf && layer === brush.layer)}
                options={[...brushes.map(({ name }, i) => [i, name] as const), [-1, "all layers"]]}
                onChange={(i) => setBrush(brushes[i] ?? { leaf: brush.leaf, value: 0 })}
              />
            </label>
            <label>
              Value
              <NumberField
                label="Brush value"
                value={brush.value}
                onChange={(value = 0) => setBrush({ ...brush, value })}
              />
            </label>
            <p class="hint wide">Click or drag on the edited scene to paint. Click again to rub out.</p>
          </fieldset>
        )}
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
