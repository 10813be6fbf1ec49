// A control for each feature of the vectors in an observation.

import { type Frame, isFloat } from "@elsewise/gym";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { FeatureSearch, NumberField, Select } from "../parts/controls.tsx";
import type { Run } from "../run.ts";
import type { Editing } from "./edits.ts";

interface SlidersProps {
  run: Run;
  original: Frame;
  frame: Frame;
  editing: Editing;
}

const MOST_SLIDERS = 32;

export function Sliders({ run, original, frame, editing: { change, finish } }: SlidersProps): VNode | null {
  const [filter, setFilter] = useState("");
  const all = run.layout.leaves.flatMap((leaf, part) =>
    (leaf.grid ? [] : leaf.features).map((feature, i) => ({
      ...feature,
      index: leaf.offset + i,
      range: run.ranges[part][i],
      whole: !isFloat(leaf.dtype),
    })),
  );
  if (all.length === 0) return null;
  const set = (index: number, value: number): void => {
    change([[index, value]]);
    finish();
  };
  const shown = all.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase())).slice(0, MOST_SLIDERS);
  return (
    <fieldset>
      <legend>Features</legend>
      {all.length > MOST_SLIDERS && <FeatureSearch among={all.length} value={filter} onChange={setFilter} />}
      {shown.map(({ name, labels, index, range: [low, high], whole }) => (
        <div key={index} class={Object.is(frame[index], original[index]) ? "slider" : "slider changed"}>
          <span>{name}</span>
          {labels ? (
            <Select
              label={name}
              value={frame[index]}
              options={Object.entries(labels).map(([id, label]) => [Number(id), label])}
              onChange={(value) => set(index, value)}
            />
          ) : (
            <>
              <NumberField
                label={name}
                whole={whole}
                value={frame[index]}
                onChange={(value) => set(index, value ?? original[index])}
              />
              <input
                type="range"
                aria-label={`Slide ${name}`}
                min={Math.min(low, original[index])}
                max={Math.max(high, original[index])}
                step={whole ? 1 : "any"}
                value={frame[index]}
                onInput={({ currentTarget }) => change([[index, currentTarget.valueAsNumber]])}
                onChange={finish}
              />
            </>
          )}
        </div>
      ))}
    </fieldset>
  );
}
