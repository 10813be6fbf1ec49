// What values each feature of a vector, or layer of a grid, takes in the recording.

import { cast, type DType, type Layout, type Leaf, locate } from "@elsewise/gym";
import { type DenseLeaf, FEW_LEVELS, type Frames, isSparse, rowsWithout, type SparseLeaf } from "./frames.ts";

export interface FeatureProfile {
  low: number;
  high: number;
  mean: number;
  deviation: number;
  /** Every value is a whole number. */
  whole: boolean;
  /** All its values, in order, when it is categorical or takes only a few. */
  levels?: number[];
  /** For a layer of a sparse grid: the value of an empty cell. */
  empty?: number;
}

/** By leaf, then by feature. */
export type Profile = FeatureProfile[][];

/** Further categories of a feature are kept in frames, but never proposed, and the model cannot tell them apart. */
const MOST_CATEGORIES = 256;

class Tally {
  private low = Infinity;
  private high = -Infinity;
  private count = 0;
  private sum = 0;
  private squares = 0;
  private pivot = NaN;
  private whole = true;
  private counts: Map<number, number> | undefined = new Map();
  private readonly categorical: boolean;

  constructor(categorical: boolean) {
    this.categorical = categorical;
  }

  add(value: number, times: number): void {
    if (times === 0) return;
    // Summing distances from the first value keeps the variance exact when the mean is large.
    if (this.count === 0) this.pivot = value;
    if (value < this.low) this.low = value;
    if (value > this.high) this.high = value;
    this.count += times;
    this.sum += times * (value - this.pivot);
    this.squares += times * (value - this.pivot) ** 2;
    this.whole &&= Number.isInteger(value);
    this.counts?.set(value, (this.counts.get(value) ?? 0) + times);
    if (this.counts && !this.categorical && this.counts.size > FEW_LEVELS) this.counts = undefined;
  }

  profile(): FeatureProfile {
    const { low, high, whole } = this;
    const shift = this.sum / this.count;
    const deviation = Math.sqrt(Math.max(0, this.squares / this.count - shift ** 2));
    const usual = this.counts && [...this.counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_CATEGORIES);
    const levels = usual?.map(([value]) => value).sort((a, b) => a - b);
    return { low, high, mean: this.pivot + shift, deviation, whole, ...(levels && { levels }) };
  }
}

/** Of all the rows but those that are left out. */
export function profileOf(layout: Layout, frames: Frames, leftOut?: Iterable<number>): Profile {
  const rows = rowsWithout(frames.count, leftOut);
  return layout.leaves.map((leaf, i) => profileLeaf(leaf, featuresOf(layout, leaf), frames.leaves[i], rows));
}

/** Which of its leaf's features each element belongs to. */
export function featuresOf(layout: Layout, leaf: Leaf): Uint32Array {
  return Uint32Array.from({ length: leaf.size }, (_, i) => locate(layout, leaf.offset + i).feature);
}

function profileLeaf(
  leaf: Leaf,
  features: Uint32Array,
  stored: DenseLeaf | SparseLeaf,
  rows: number[],
): FeatureProfile[] {
  const tallies = leaf.features.map(({ categorical }) => new Tally(categorical));
  const { values } = stored;
  if (!isSparse(stored)) {
    for (const row of rows) {
      for (let j = 0; j < leaf.size; j++) tallies[features[j]].add(values[row * leaf.size + j], 1);
    }
    return tallies.map((tally) => tally.profile());
  }
  const covered = new Uint32Array(leaf.size);
  for (const row of rows) {
    for (let j = stored.starts[row]; j < stored.starts[row + 1]; j++) {
      covered[stored.positions[j]]++;
      tallies[features[stored.positions[j]]].add(values[j], 1);
    }
  }
  const votes = tallies.map(() => new Map<number, number>());
  stored.background.forEach((value, j) => {
    tallies[features[j]].add(value, rows.length - covered[j]);
    votes[features[j]].set(value, (votes[features[j]].get(value) ?? 0) + 1);
  });
  return tallies.map((tally, i) => ({ ...tally.profile(), empty: [...votes[i]].sort((a, b) => b[1] - a[1])[0][0] }));
}

/** The nearest value that a feature takes. */
export function snap({ levels, whole, low, high }: FeatureProfile, dtype: DType, value: number): number {
  if (levels) return levels.reduce((best, level) => (Math.abs(level - value) < Math.abs(best - value) ? level : best));
  const inside = value < low ? low : value > high ? high : value;
  return dtype === "float32" && !whole ? Math.fround(inside) : cast(dtype, whole ? Math.round(inside) : inside);
}
