// The case library: recorded frames with their outcomes, searchable by odiff.

import type { Frame, Layout } from "@elsewise/gym";
import { type Frames, isSparse, readFrame } from "./frames.ts";
import { KdTree, type Points, treeOrder } from "../kinds/vector/kd-tree.ts";
import { type LabelSchema, readLabel } from "./labels.ts";
import { type Filter, Nearest, type Neighbour } from "./nearest.ts";
import { apart, type Metric, metricOf } from "./odiff.ts";
import { Postings } from "../kinds/spatial/postings.ts";
import type { Profile } from "./profile.ts";

/** Plain data, as a snapshot stores it. */
export interface Cases {
  frames: Frames;
  /** Each row's step in the run, rising. */
  steps: Float64Array;
  /** Each row's episode or, where there are too few of those, its stretch of the recording. */
  groups: Uint32Array;
  labels: Float64Array;
  schema: LabelSchema;
  profile: Profile;
  /** The legal actions of each row, if the agent has masks. */
  masks?: Uint8Array;
  /** The policy version that gave each row's labels. Absent when an agent from outside the run gave them. */
  policies?: Uint32Array;
  /** The order of the rows in the k-d tree, kept because it is slow to find. */
  order?: Uint32Array;
}

/** Makes any two category ids at least one apart, before the distance is capped at one. */
const CATEGORY_SCALE = 2 ** 24;

export class Library {
  readonly layout: Layout;
  readonly cases: Cases;
  readonly count: number;
  readonly steps: Float64Array;
  readonly schema: LabelSchema;
  readonly metric: Metric;
  /** The positions in a frame that belong to no grid. */
  readonly vector: number[];
  private readonly point: Float64Array;
  private tree?: KdTree;
  private postings?: Postings;
  private columns?: Float64Array[];

  constructor(layout: Layout, cases: Cases) {
    this.layout = layout;
    this.cases = cases;
    this.count = cases.frames.count;
    this.steps = cases.steps;
    this.schema = cases.schema;
    this.metric = metricOf(layout, cases.profile);
    const flat = layout.leaves.filter((leaf) => !leaf.grid);
    this.vector = flat.flatMap(({ offset, size }) => Array.from({ length: size }, (_, i) => offset + i));
    this.point = new Float64Array(this.vector.length);
  }

  frame(row: number, into?: Frame): Frame {
    return readFrame(this.layout, this.cases.frames, row, into);
  }

  labels(row: number): Float64Array {
    return this.cases.labels.subarray(row * this.schema.width, (row + 1) * this.schema.width);
  }

  mask(row: number): Uint8Array | undefined {
    const { masks } = this.cases;
    return masks?.subarray((row * masks.length) / this.count, ((row + 1) * masks.length) / this.count);
  }

  /** Each outcome's value in every row. */
  get outcomes(): Float64Array[] {
    const { labels, schema } = this.cases;
    return (this.columns ??= schema.outcomes.map((label) =>
      new Float64Array(this.count).map((_, row) => readLabel(label, labels, row * schema.width)),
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

  /** The `k` nearest rows that pass the filter, exactly. */
  nearest(frame: Frame, k: number, filter?: Filter): Neighbour[] {
    if (this.vector.length === this.layout.size) return this.nearestByVector(frame, k, filter);
    const nearest = new Nearest(k);
    this.postings ??= new Postings(this.layout, this.cases.frames, this.metric);
    this.postings.search(frame, nearest, (row, sparse) => {
      if (filter && !filter.row(row)) return;
      const distance = this.addDenseDistance(frame, row, sparse, nearest.reach);
      if (distance <= nearest.reach) nearest.offer(row, distance);
    });
    return nearest.found;
  }

  /** The same, by the elements outside grids alone. */
  nearestByVector(frame: Frame, k: number, filter?: Filter): Neighbour[] {
    const nearest = new Nearest(k);
    this.index().search(this.pointOf(frame, this.point), nearest, filter);
    return nearest.found;
  }

  /** Whether some row is within `reach`, by the elements outside grids. */
  hasWithin(frame: Frame, reach: number): boolean {
    const any = { reach, offer: () => void (any.reach = -1) };
    this.index().search(this.pointOf(frame, this.point), any);
    return any.reach < 0;
  }

  private index(): KdTree {
    if (this.tree) return this.tree;
    const d = this.vector.length;
    const points: Points = {
      values: new Float64Array(this.count * d),
      caps: Float64Array.from(this.vector, (position) => (this.metric[position] === 0 ? 1 : Infinity)),
    };
    let dimension = 0;
    this.layout.leaves.forEach(({ grid, offset, size }, leaf) => {
      const { values } = this.cases.frames.leaves[leaf];
      for (let j = 0; !grid && j < size; j++, dimension++) {
        const scale = this.metric[offset + j] || CATEGORY_SCALE;
        for (let row = 0; row < this.count; row++) points.values[row * d + dimension] = scale * values[row * size + j];
      }
    });
    this.cases.order ??= treeOrder(points, this.count);
    return (this.tree = new KdTree(points, this.cases.order, this.cases.labels));
  }

  private pointOf(frame: Frame, point: Float64Array): Float64Array {
    const { vector, metric } = this;
    for (let j = 0; j < vector.length; j++) point[j] = (metric[vector[j]] || CATEGORY_SCALE) * frame[vector[j]];
    return point;
  }

  /** Stops early once the sum is past `reach`. */
  private addDenseDistance(frame: Frame, row: number, sum: number, reach: number): number {
    const { metric, layout, cases } = this;
    for (let leaf = 0; leaf < layout.leaves.length; leaf++) {
      const stored = cases.frames.leaves[leaf];
      if (isSparse(stored)) continue;
      const { offset, size } = layout.leaves[leaf];
      for (let j = 0; j < size && sum <= reach; j++) {
        sum += apart(metric[offset + j], frame[offset + j], stored.values[row * size + j]);
      }
    }
    return sum;
  }
}
