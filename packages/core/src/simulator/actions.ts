// The actions that a simulator takes.

import { ElsewiseError } from "@elsewise/client";
import { actionShapeOf, layoutOf, leafSpaces, type Space } from "@elsewise/gym";

/** For each element of a flat action: how many choices it has and the first, or else its bounds. */
export type Choices = { size: number } & (
  { factors: number[]; starts: number[] } | { factors?: undefined; low: Float64Array; high: Float64Array }
);

export function choicesOf(space: Space): Choices {
  const { factors, starts = [], ranges } = actionShapeOf(space);
  if (factors) return { size: factors.length, factors, starts };
  if (!ranges) throw new ElsewiseError("bad_input", "a simulator's actions must be all discrete or all continuous");
  const bounds = (side: "low" | "high", none: number): Float64Array =>
    Float64Array.from(
      leafSpaces(space).flatMap(([, leaf]) => {
        const given = leaf.type === "Box" ? leaf[side] : null;
        return Array.from({ length: layoutOf(leaf).size }, (_, i) => (Array.isArray(given) ? given[i] : given) ?? none);
      }),
    );
  return { size: ranges.length, low: bounds("low", -Infinity), high: bounds("high", Infinity) };
}

/** The nearest action within the bounds of a continuous space. */
export function bounded(action: Float64Array, choices: Choices): Float64Array {
  if (choices.factors) return action;
  return action.map((value, i) =>
    Math.min(choices.high[i % choices.size], Math.max(choices.low[i % choices.size], value)),
  );
}

/** Runtimes differ in a network's last digits. */
const SAME_WITHIN = 1e-4;

export function isSameAction(a: ArrayLike<number>, b: ArrayLike<number>): boolean {
  for (let i = 0; i < a.length; i++) {
    if (!(Math.abs(a[i] - b[i]) <= SAME_WITHIN * Math.max(1, Math.abs(a[i])))) return false;
  }
  return true;
}

/** Views of the rows of a table. */
export function rowsOf(table: Float64Array, width: number): Float64Array[] {
  return Array.from({ length: table.length / width }, (_, row) => table.subarray(row * width, (row + 1) * width));
}
