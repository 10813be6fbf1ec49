// Recorded frames near a frame, by the elements outside grids alone.

import type { Frame } from "@elsewise/gym";
import type { Library } from "../../library/library.ts";
import { type Filter, type Index, type Limits, Nearest, type Neighbour } from "../../library/nearest.ts";
import { NEGLIGIBLE } from "../../library/odiff.ts";
import { distanceWithin, KdTree, type Points, treeOrder } from "./kd-tree.ts";
import { SKETCH_SIZE, sketchOf } from "./sketch.ts";

const MOST_GAP_SAMPLES = 16_000;
/** Bounds the work in many dimensions, where each search is close to a scan of the library. */
const GAP_WORK = 5e8;
/** More elements than this are searched by their sketch, which is chosen from this many rows. */
const [WIDE, SKETCH_ROWS] = [2 * SKETCH_SIZE, 400];

interface Searcher {
  search: Index["search"];
  order: Uint32Array;
}

export function vectorIndex(library: Library, leaves: number[]): Index {
  const { search, order } = searchOver(library, library.vector, library.cases.order);
  library.cases.order = order;
  return { leaves, search };
}

/** A search by the odiff of some of the elements alone. `known` is its order of rows, which is slow to find. */
export function searchOver(library: Library, given: number[], known?: Uint32Array): Searcher {
  const { metric, count } = library;
  const numeric = given.filter((position) => metric[position] > 0);
  const positions = [...numeric, ...given.filter((position) => metric[position] === 0)];
  const scales = Float64Array.from(positions, (position) => metric[position] || 1);
  const points = { values: scaledRows(library, positions, scales), width: positions.length, plain: numeric.length };
  const searcher = positions.length > WIDE ? sketchedSearcher : treeSearcher;
  const { search, order } = searcher(points, count, library.cases.y, known);
  const point = new Float64Array(positions.length);
  return {
    order,
    search(frame, nearest, filter) {
      for (let j = 0; j < point.length; j++) point[j] = scales[j] * frame[positions[j]];
      search(point, nearest, filter);
    },
  };
}

function scaledRows({ layout, cases, count }: Library, positions: number[], scales: Float64Array): Float64Array {
  const d = positions.length;
  const rows = new Float64Array(count * d);
  layout.leaves.forEach(({ offset, size }, leaf) => {
    const { values } = cases.frames.leaves[leaf];
    const own = Int32Array.from(positions.keys()).filter((j) => positions[j] >= offset && positions[j] < offset + size);
    const sources = own.map((j) => positions[j] - offset);
    for (let row = 0; row < count; row++) {
      for (let i = 0; i < own.length; i++) rows[row * d + own[i]] = scales[own[i]] * values[row * size + sources[i]];
    }
  });
  return rows;
}

function treeSearcher(points: Points, count: number, y: Float64Array, order = treeOrder(points, count)): Searcher {
  const tree = new KdTree(points, order, y);
  return { order, search: (point, nearest, filter) => tree.search(point, nearest, filter) };
}

/** The tree is over sketches, and only the rows that it cannot rule out are measured in full. */
function sketchedSearcher(
  { values, width: d, plain }: Points,
  count: number,
  y: Float64Array,
  known?: Uint32Array,
): Searcher {
  const sampled = Math.min(count, SKETCH_ROWS);
  const { sums, signs } = sketchOf(
    Array.from({ length: d }, (_, j) =>
      // A category has no sign, and is left out of the sums.
      new Float64Array(sampled).map((_, i) => (j >= plain ? 0 : values[Math.floor((i * count) / sampled) * d + j])),
    ),
  );
  const write = (from: Float64Array, start: number, into: Float64Array, at: number): void => {
    for (let j = 0; j < d; j++) into[at + sums[j]] += signs[j] * from[start + j];
  };
  const sketches = {
    values: new Float64Array(count * SKETCH_SIZE),
    width: SKETCH_SIZE,
    plain: SKETCH_SIZE,
  };
  for (let row = 0; row < count; row++) write(values, row * d, sketches.values, row * SKETCH_SIZE);
  const { search, order } = treeSearcher(sketches, count, y, known);
  const sketch = new Float64Array(SKETCH_SIZE);
  return {
    order,
    search(point, nearest, filter) {
      write(point, 0, sketch.fill(0), 0);
      const measuring = {
        reach: nearest.reach + NEGLIGIBLE,
        effort: nearest.effort,
        offer(row: number): void {
          const distance = distanceWithin(values, row * d, point, plain, nearest.reach);
          if (distance <= nearest.reach) nearest.offer(row, distance);
          measuring.reach = nearest.reach + NEGLIGIBLE;
        },
      };
      search(sketch, measuring, filter);
    },
  };
}

/** The search by all the elements outside grids. Its index is built on first use. */
export function vectorSearch(library: Library): Index["search"] {
  return (frame, nearest, filter) => library.indexOf("vector")?.search(frame, nearest, filter);
}

export function nearestByVector(
  library: Library,
  frame: Frame,
  k: number,
  filter?: Filter,
  limits?: Limits,
): Neighbour[] {
  const nearest = new Nearest(k, limits);
  library.indexOf("vector")?.search(frame, nearest, filter);
  return nearest.found;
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
