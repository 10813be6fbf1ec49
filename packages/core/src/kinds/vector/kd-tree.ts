// An exact nearest-neighbour index under odiff for the vector elements of frames.
//
// Node `n` has children 2n and 2n + 1, which split its range of `order` in the middle. Each node knows the
// bounds of its rows' outcomes as well as of their coordinates, so a search skips whatever cannot meet its goals.

import quickselect from "quickselect";
import type { Filter, Nearest } from "../../library/nearest.ts";

const LEAF_ROWS = 24;
/** A distance is compared with the reach once in this many dimensions. */
const STRETCH = 12;

/** Rows × dimensions. The distance along dimension `j` is min(caps[j], |a − b|). */
export interface Points {
  values: Float64Array;
  caps: Float64Array;
}

interface Bounds {
  low: Float64Array;
  high: Float64Array;
}

export class KdTree {
  private readonly order: Uint32Array;
  private readonly caps: Float64Array;
  /** The points in tree order, so that a leaf is one run of memory. */
  private readonly sorted: Float64Array;
  private readonly boxes: Bounds;
  private readonly outcomeBoxes: Bounds;
  private readonly outcomeWidth: number;

  constructor({ values, caps }: Points, order: Uint32Array, y: Float64Array) {
    this.order = order;
    this.caps = caps;
    this.outcomeWidth = y.length / order.length;
    this.sorted = new Float64Array(values.length);
    const d = caps.length;
    for (let i = 0; i < order.length; i++)
      for (let j = 0; j < d; j++) this.sorted[i * d + j] = values[order[i] * d + j];
    this.boxes = boundsOf(values, d, order);
    this.outcomeBoxes = boundsOf(y, this.outcomeWidth, order);
  }

  /** Offers every row that passes the filter and may be within reach. A negative reach ends the search. */
  search(point: Float64Array, nearest: Pick<Nearest, "reach" | "offer">, filter?: Filter): void {
    const { order, caps, sorted, outcomeBoxes, outcomeWidth } = this;
    const d = caps.length;
    const visit = (node: number, start: number, end: number): void => {
      if (filter?.box && !filter.box(outcomeBoxes.high, outcomeBoxes.low, node * outcomeWidth)) return;
      if (end - start <= LEAF_ROWS) {
        for (let i = start; i < end; i++) {
          const distance = distanceWithin(sorted, i * d, point, caps, nearest.reach);
          if (distance <= nearest.reach && (!filter || filter.row(order[i]))) nearest.offer(order[i], distance);
        }
        return;
      }
      const middle = (start + end) >>> 1;
      const toLeft = this.distanceTo(2 * node, point);
      const toRight = this.distanceTo(2 * node + 1, point);
      if (toLeft <= toRight && toLeft <= nearest.reach) visit(2 * node, start, middle);
      if (toRight <= nearest.reach) visit(2 * node + 1, middle, end);
      if (toLeft > toRight && toLeft <= nearest.reach) visit(2 * node, start, middle);
    };
    visit(1, 0, order.length);
  }

  private distanceTo(node: number, point: Float64Array): number {
    const { caps, boxes } = this;
    let distance = 0;
    for (let j = 0, at = node * caps.length; j < caps.length; j++, at++) {
      const below = boxes.low[at] - point[j];
      const outside = below > 0 ? below : point[j] - boxes.high[at];
      if (outside > 0) distance += outside < caps[j] ? outside : caps[j];
    }
    return distance;
  }
}

/** From a point to the row that starts at `start`. It stops counting soon after it has passed `reach`. */
export function distanceWithin(
  rows: Float64Array,
  start: number,
  point: Float64Array,
  caps: Float64Array,
  reach: number,
): number {
  let distance = 0;
  for (let j = 0; j < caps.length && distance <= reach;) {
    for (const end = Math.min(caps.length, j + STRETCH); j < end; j++) {
      const along = Math.abs(rows[start + j] - point[j]);
      distance += along < caps[j] ? along : caps[j];
    }
  }
  return distance;
}

/** The order of rows in which every node's range is split across its widest dimension. */
export function treeOrder({ values, caps }: Points, rows: number): Uint32Array {
  const d = caps.length;
  const order = new Uint32Array(rows).map((_, i) => i);
  const [keys, ranked] = [new Float64Array(rows), new Float64Array(rows)];
  const unsplit = new Uint32Array(rows);
  const split = (start: number, end: number): void => {
    if (end - start <= LEAF_ROWS || d === 0) return;
    let [widest, width] = [0, -1];
    const stride = Math.ceil((end - start) / 64);
    for (let j = 0; j < d; j++) {
      let [low, high] = [Infinity, -Infinity];
      for (let i = start; i < end; i += stride) {
        low = Math.min(low, values[order[i] * d + j]);
        high = Math.max(high, values[order[i] * d + j]);
      }
      if (Math.min(caps[j], high - low) > width) [widest, width] = [j, Math.min(caps[j], high - low)];
    }
    const middle = (start + end) >>> 1;
    // Selecting among a run of plain numbers is much faster than among rows, whose values lie all over the memory.
    for (let i = start; i < end; i++) ranked[i] = keys[i] = values[(unsplit[i] = order[i]) * d + widest];
    quickselect(ranked as unknown as number[], middle, start, end - 1);
    let [below, above] = [start, end];
    for (let i = start; i < end; i++) {
      if (keys[i] < ranked[middle]) order[below++] = unsplit[i];
      else if (keys[i] > ranked[middle]) order[--above] = unsplit[i];
    }
    for (let i = start; below < above; i++) if (keys[i] === ranked[middle]) order[below++] = unsplit[i];
    split(start, middle);
    split(middle, end);
  };
  split(0, rows);
  return order;
}

function boundsOf(values: Float64Array, width: number, order: Uint32Array): Bounds {
  const nodes = 2 ** (Math.ceil(Math.log2(Math.max(1, order.length / LEAF_ROWS))) + 1);
  const low = new Float64Array(nodes * width).fill(Infinity);
  const high = new Float64Array(nodes * width).fill(-Infinity);
  const cover = (node: number, from: number, lows: Float64Array, highs: Float64Array): void => {
    for (let j = 0, at = node * width; j < width; j++, at++) {
      if (lows[from + j] < low[at]) low[at] = lows[from + j];
      if (highs[from + j] > high[at]) high[at] = highs[from + j];
    }
  };
  const visit = (node: number, start: number, end: number): void => {
    if (end - start <= LEAF_ROWS) for (let i = start; i < end; i++) cover(node, order[i] * width, values, values);
    else {
      visit(2 * node, start, (start + end) >>> 1);
      visit(2 * node + 1, (start + end) >>> 1, end);
    }
    if (node > 1) cover(node >>> 1, node * width, low, high);
  };
  visit(1, 0, order.length);
  return { low, high };
}
