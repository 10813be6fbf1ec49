// The case library: recorded frames with their outcomes, searchable by odiff.

import type { Frame, Layout } from "@elsewise/gym";
import type { Acted } from "./acted.ts";
import { type Frames, isSparse, readFrame, rowsWithout } from "./frames.ts";
import { type Filter, type Index, type Limits, Nearest, type Neighbour } from "./nearest.ts";
import { apart, type Metric, metricOf } from "./odiff.ts";
import { type OutcomeSchema, readOutcome } from "./outcomes.ts";
import type { Profile } from "./profile.ts";

/** Plain data, as a snapshot stores it. */
export interface Cases {
  frames: Frames;
  /** The name of each leaf's kind of observation. */
  kinds: string[];
  /** Each row's step in the run, rising. */
  steps: Float64Array;
  /** Each row's episode or, where there are too few of those, its stretch of the recording. */
  groups: Uint32Array;
  /** The row of the step before each, in its episode, or -1. */
  previous?: Int32Array;
  /** The agent has memory, so that each row's outcomes belong to that row's own past. */
  remembers?: boolean;
  y: Float64Array;
  schema: OutcomeSchema;
  profile: Profile;
  /** The rows that hold an outlier, rising. The schema and the profile leave them out. */
  outliers?: Uint32Array;
  /** The legal actions of each row, if the agent has masks. */
  masks?: Uint8Array;
  /** What the masks follow, as `world/masks` learns it. Kept because it is slow to find. */
  maskRules?: unknown;
  /** The policy version that gave each row's outcomes. Absent when an agent from outside the run gave them. */
  policies?: Uint32Array;
  /** Who took each row's step. Absent in snapshots of the first release. */
  acted?: Acted;
  /** The order of the rows in the k-d tree, kept because it is slow to find. */
  order?: Uint32Array;
}

/** How to index the leaves of each kind. A search of whole frames is led by the first kind that gives an index. */
export type Indexers = Record<string, { index(library: Library, leaves: number[]): Index | undefined }>;

export class Library {
  readonly layout: Layout;
  readonly cases: Cases;
  readonly count: number;
  readonly steps: Float64Array;
  readonly schema: OutcomeSchema;
  readonly metric: Metric;
  /** The positions in a frame that belong to no grid. */
  readonly vector: number[];
  private readonly indexers: Indexers;
  private readonly indexes = new Map<string, Index | undefined>();
  private columns?: Float64Array[];

  constructor(layout: Layout, cases: Cases, indexers: Indexers) {
    this.layout = layout;
    this.cases = cases;
    this.count = cases.frames.count;
    this.steps = cases.steps;
    this.schema = cases.schema;
    this.metric = metricOf(layout, cases.profile);
    const flat = layout.leaves.filter((leaf) => !leaf.grid);
    this.vector = flat.flatMap(({ offset, size }) => Array.from({ length: size }, (_, i) => offset + i));
    this.indexers = indexers;
  }

  frame(row: number, into?: Frame): Frame {
    return readFrame(this.layout, this.cases.frames, row, into);
  }

  y(row: number): Float64Array {
    return this.cases.y.subarray(row * this.schema.width, (row + 1) * this.schema.width);
  }

  /** The same without what another policy version gave, or this one after another past than that of `step`. */
  recordedBy(policy: number | null, row: number, step?: number): Float64Array {
    const { policies, remembers } = this.cases;
    const isOwnPast = !remembers || step === this.steps[row];
    return isOwnPast && (!policies || policies[row] === policy) ? this.y(row) : this.withoutPolicy(this.y(row));
  }

  /** Rows of outcomes with only the user's own, and NaN for the agent's. */
  withoutPolicy(y: Float64Array): Float64Array {
    const own = y.slice();
    for (const { custom, column, classes } of this.schema.outcomes) {
      for (let at = column; !custom && at < y.length; at += this.schema.width)
        own.fill(NaN, at, at + (classes?.length ?? 1));
    }
    return own;
  }

  mask(row: number): Uint8Array | undefined {
    const { masks } = this.cases;
    return masks?.subarray((row * masks.length) / this.count, ((row + 1) * masks.length) / this.count);
  }

  /** All rows but those that hold an outlier: the ones to learn from. */
  usualRows(): number[] {
    return rowsWithout(this.count, this.cases.outliers);
  }

  /** Each outcome's value in every row. */
  get outcomes(): Float64Array[] {
    const { y, schema } = this.cases;
    return (this.columns ??= schema.outcomes.map((outcome) =>
      new Float64Array(this.count).map((_, row) => readOutcome(outcome, y, row * schema.width)),
    ));
  }

  /** The row of a step of the run, if the library holds it. */
  rowOf(step: number): number | undefined {
    let [low, high] = [0, this.count];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.steps[middle] < step) low = middle + 1;
      else high = middle;
    }
    return this.steps[low] === step ? low : undefined;
  }

  leavesOf(kind: string): number[] {
    return [...this.cases.kinds.keys()].filter((leaf) => this.cases.kinds[leaf] === kind);
  }

  /** The index over the leaves of one kind, built on first use. */
  indexOf(kind: string): Index | undefined {
    if (!this.indexes.has(kind)) {
      const leaves = this.leavesOf(kind);
      this.indexes.set(kind, leaves.length > 0 ? this.indexers[kind].index(this, leaves) : undefined);
    }
    return this.indexes.get(kind);
  }

  /** The `k` nearest rows that pass the filter, exactly. */
  nearest(frame: Frame, k: number, filter?: Filter, limits?: Limits): Neighbour[] {
    const lead = Object.keys(this.indexers).find((kind) => this.indexOf(kind));
    const index = (lead && this.indexOf(lead)) || scanOf(this.count);
    const rest = [...this.layout.leaves.keys()].filter((leaf) => !index.leaves.includes(leaf));
    const nearest = new Nearest(k, limits);
    const scratch = rest.some((leaf) => isSparse(this.cases.frames.leaves[leaf])) ? frame.slice() : undefined;
    const completing = {
      reach: nearest.reach,
      offer: (row: number, partial: number): void => {
        const distance = this.addDistance(frame, row, rest, partial, nearest.reach, scratch);
        if (distance <= nearest.reach) nearest.offer(row, distance);
        completing.reach = nearest.reach;
      },
    };
    index.search(frame, rest.length > 0 ? completing : nearest, filter);
    return nearest.found;
  }

  /** Stops early once the sum is past `reach`. Rows are unpacked into `scratch` if some of the leaves are sparse. */
  private addDistance(
    frame: Frame,
    row: number,
    leaves: number[],
    sum: number,
    reach: number,
    scratch?: Frame,
  ): number {
    const { metric, layout, cases } = this;
    const unpacked = scratch && this.frame(row, scratch);
    for (const leaf of leaves) {
      const { offset, size } = layout.leaves[leaf];
      const values = unpacked ?? cases.frames.leaves[leaf].values;
      const start = unpacked ? offset : row * size;
      for (let j = 0; j < size && sum <= reach; j++) {
        sum += apart(metric[offset + j], frame[offset + j], values[start + j]);
      }
    }
    return sum;
  }
}

/** The index over no leaf, which rules out no row. */
function scanOf(count: number): Index {
  return {
    leaves: [],
    search(_, nearest, filter) {
      for (let row = 0; row < count; row++) if (!filter || filter.row(row)) nearest.offer(row, 0);
    },
  };
}
