// Recorded frames near a frame, by the elements outside grids alone.

import type { Frame } from "@elsewise/gym";
import type { Library } from "../../library/library.ts";
import { type Filter, type Index, Nearest, type Neighbour } from "../../library/nearest.ts";
import { KdTree, type Points, treeOrder } from "./kd-tree.ts";

/** Makes any two category ids at least one apart, before the distance is capped at one. */
const CATEGORY_SCALE = 2 ** 24;
const MOST_GAP_SAMPLES = 16_000;
/** Bounds the work in many dimensions, where each search is close to a scan of the library. */
const GAP_WORK = 5e8;

export function vectorIndex({ layout, cases, count, vector, metric }: Library, leaves: number[]): Index {
  const d = vector.length;
  const scales = Float64Array.from(vector, (position) => metric[position] || CATEGORY_SCALE);
  const points: Points = {
    values: new Float64Array(count * d),
    caps: Float64Array.from(vector, (position) => (metric[position] === 0 ? 1 : Infinity)),
  };
  let dimension = 0;
  for (const leaf of leaves) {
    const { values } = cases.frames.leaves[leaf];
    const { size } = layout.leaves[leaf];
    for (let j = 0; j < size; j++, dimension++) {
      const scale = scales[dimension];
      for (let row = 0; row < count; row++) points.values[row * d + dimension] = scale * values[row * size + j];
    }
  }
  cases.order ??= treeOrder(points, count);
  const tree = new KdTree(points, cases.order, cases.y);
  const point = new Float64Array(d);
  return {
    leaves,
    search(frame, nearest, filter) {
      for (let j = 0; j < d; j++) point[j] = scales[j] * frame[vector[j]];
      tree.search(point, nearest, filter);
    },
  };
}

export function nearestByVector(library: Library, frame: Frame, k: number, filter?: Filter): Neighbour[] {
  const nearest = new Nearest(k);
  library.indexOf("vector")?.search(frame, nearest, filter);
  return nearest.found;
}

export function hasWithin(library: Library, frame: Frame, reach: number): boolean {
  // A negative reach ends the search.
  const any = { reach, offer: () => void (any.reach = -1) };
  library.indexOf("vector")?.search(frame, any);
  return any.reach < 0;
}

/** The odiff to the nearest row that passes, or zero if there is none or the observation holds no vector. */
export function gapOf(library: Library, frame: Frame, filter?: Filter): number {
  return nearestByVector(library, frame, 1, filter)[0]?.distance ?? 0;
}

/** How many frames can have their gap found in a fraction of a second. */
export function gapSamples({ count, vector }: Library): number {
  if (vector.length === 0) return 0;
  const visited = Math.min(count, 2 ** (vector.length / 2 + 5));
  return Math.ceil(Math.min(count, MOST_GAP_SAMPLES, Math.max(400, GAP_WORK / (visited * vector.length))));
}
