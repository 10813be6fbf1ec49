// Rows with a value far beyond all the usual ones, such as a blown-up critic or a sensor's glitch.
//
// One such value would squeeze all the others into a sliver of the range, and so decide odiff, the default goals and the
// model's scales by itself. Its row stays in the library, but counts towards no statistic and teaches nothing.

import type { RunSpec } from "@elsewise/client";
import type { Layout, NumericArray } from "@elsewise/gym";
import quickselect from "quickselect";
import { type DenseLeaf, type Frames, isSparse, type SparseLeaf } from "./frames.ts";
import { featuresOf, type Profile } from "./profile.ts";

/** The usual values are all but this share at either end. An outlier lies this many times their range beyond them. */
const [TAIL, FENCE] = [0.005, 20];
/** With fewer values nothing is usual. And what this share of the rows have in common is not unusual. */
const [FEWEST_VALUES, MOST_ROWS] = [100, 0.1];
/** A feature whose extremes lie within this many deviations of its mean can have no outlier, and is not looked at. */
const CALM = 6;

const AMOUNTS = ["value", "q", "mean", "std", "value_std", "ensemble"];

type Table = Record<string, Float64Array>;

/** Some values, each with its row. */
interface Series {
  values: ArrayLike<number>;
  rowOf(index: number): number;
}

/** Rising. Each of `columns` holds a number, or several, for every row. */
export function outliersIn(layout: Layout, frames: Frames, profile: Profile, columns: Float64Array[]): Uint32Array {
  const rows = new Set<number>();
  const mark = ({ values, rowOf }: Series): void => {
    const [low, high] = fenceOf(values);
    for (let i = 0; i < values.length; i++) {
      if (Number.isFinite(values[i]) && (values[i] < low || values[i] > high)) rows.add(rowOf(i));
    }
  };
  for (const values of columns) {
    const width = values.length / frames.count;
    for (let j = 0; j < width; j++) mark(columnOf(values, width, [j]));
  }
  layout.leaves.forEach((leaf, i) => {
    const features = featuresOf(layout, leaf);
    profile[i].forEach(({ low, high, mean, deviation }, feature) => {
      const calm = Math.max(high - mean, mean - low) <= CALM * deviation;
      // A byte has no room for an outlier.
      if (calm || leaf.features[feature].categorical || frames.leaves[i].values.BYTES_PER_ELEMENT === 1) return;
      mark(seriesOf(frames.leaves[i], features, feature));
    });
  });
  return rows.size <= MOST_ROWS * frames.count ? Uint32Array.from(rows).sort() : new Uint32Array(0);
}

/** The outputs and the user's own outcomes that are amounts. Logits may be as low as they like, and classes have no size. */
export function amountsIn({ outcomes }: RunSpec, outputs: Table, custom: Table): Float64Array[] {
  const isClass = (name: string): boolean => outcomes?.some((one) => one.name === name && one.categorical) ?? false;
  const own = Object.keys(custom).filter((name) => !isClass(name));
  return [...AMOUNTS.flatMap((name) => (name in outputs ? [outputs[name]] : [])), ...own.map((name) => custom[name])];
}

/** The named columns of `count` rows, without some of the rows. */
export function withoutRows(columns: Table, count: number, rows: Uint32Array): Table {
  if (rows.length === 0) return columns;
  const gone = new Set(rows);
  const rest = (values: Float64Array): Float64Array =>
    values.filter((_, i) => !gone.has(Math.floor((i * count) / values.length)));
  return Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, rest(values)]));
}

/** The bounds beyond which a value is an outlier. */
function fenceOf(values: ArrayLike<number>): [number, number] {
  const finite = kept(values, Number.isFinite);
  const median = ranked(finite, finite.length >> 1);
  // A feature that mostly rests, as a contact force does, is judged by the values that it has when it does not.
  const others = kept(finite, (value) => value !== median);
  if (others.length < FEWEST_VALUES) return [-Infinity, Infinity];
  const tail = Math.ceil(TAIL * others.length);
  const low = Math.min(median, ranked(others, tail));
  const high = Math.max(median, ranked(others, others.length - 1 - tail));
  return [low - FENCE * (high - low), high + FENCE * (high - low)];
}

/** As `filter`, which is many times slower on a typed array. */
function kept(values: ArrayLike<number>, keeps: (value: number) => boolean): Float64Array {
  const result = new Float64Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) if (keeps(values[i])) result[count++] = values[i];
  return result.subarray(0, count);
}

/** The value that would have this index if they were sorted. It reorders them. */
function ranked(values: Float64Array, index: number): number {
  if (values.length > 0) quickselect(values as unknown as number[], index);
  return values[index];
}

/** The values of one feature or layer. Of a sparse leaf, only those that differ from the background. */
function seriesOf(stored: DenseLeaf | SparseLeaf, features: Uint32Array, feature: number): Series {
  if (!isSparse(stored)) {
    const positions = [...features.keys()].filter((position) => features[position] === feature);
    return columnOf(stored.values, features.length, positions);
  }
  const [values, rows]: number[][] = [[], []];
  for (let row = 0; row + 1 < stored.starts.length; row++) {
    for (let j = stored.starts[row]; j < stored.starts[row + 1]; j++) {
      if (features[stored.positions[j]] !== feature) continue;
      values.push(stored.values[j]);
      rows.push(row);
    }
  }
  return { values, rowOf: (i) => rows[i] };
}

/** Some positions of each row of a table. */
function columnOf(table: NumericArray, width: number, positions: number[]): Series {
  const rowOf = (i: number): number => Math.floor(i / positions.length);
  const values = new Float64Array((table.length / width) * positions.length);
  for (let i = 0; i < values.length; i++) values[i] = table[rowOf(i) * width + positions[i % positions.length]];
  return { values, rowOf };
}
