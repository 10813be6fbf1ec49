// A stack of frames: each observation repeats all but the oldest frame of the one before.

import type { Leaf, NumericArray } from "@elsewise/gym";

/** One leaf's values at two successive steps of an episode. */
export type Succession = [before: NumericArray, after: NumericArray];

/** With fewer steps at which anything changed, a repetition could be chance. */
const FEWEST_CHANGES = 8;
/** Not all of them, since some wrappers refill the stack when a life is lost. */
const REPEATING_SHARE = 0.9;

/** Each feature's or layer's age in steps, if the leaf is a stack. The newest frame may come last or first. */
export function agesOf(leaf: Leaf, successions: readonly Succession[]): number[] | undefined {
  const changing = successions.filter(([before, after]) => before.some((value, i) => value !== after[i]));
  if (changing.length < FEWEST_CHANGES) return undefined;
  const count = leaf.features.length;
  for (let each = 1; each <= count / 2; each++) {
    if (count % each !== 0) continue;
    const frameOf = (feature: number): number => Math.floor(feature / each);
    const repeats = (pairs: readonly Succession[]): boolean =>
      pairs.filter(([a, b]) => isShifted(leaf, a, b, each)).length >= REPEATING_SHARE * pairs.length;
    if (repeats(changing)) return leaf.features.map((_, feature) => frameOf(count - 1 - feature));
    if (repeats(changing.map(([a, b]) => [b, a]))) return leaf.features.map((_, feature) => frameOf(feature));
  }
  return undefined;
}

/** The features or layers of each frame, oldest frame first. A leaf that is no stack has one frame. */
export function framesIn({ features }: Leaf): number[][] {
  const ages = features.map(({ age = 0 }) => age);
  return [...new Set(ages)].sort((a, b) => b - a).map((age) => [...ages.keys()].filter((i) => ages[i] === age));
}

/** Whether each feature of `b` is the one that `a` has `by` features further on. */
function isShifted({ grid, features }: Leaf, a: NumericArray, b: NumericArray, by: number): boolean {
  const [stride, end] = grid ? [grid.cellStride, grid.height * grid.width * grid.cellStride] : [1, 1];
  for (let feature = 0; feature + by < features.length; feature++) {
    const from = grid ? grid.layerOffsets[feature + by] : feature + by;
    const to = grid ? grid.layerOffsets[feature] : feature;
    for (let at = 0; at < end; at += stride) if (a[from + at] !== b[to + at]) return false;
  }
  return true;
}
