// An exact nearest-neighbour index under odiff for the vector elements of frames.
//
// Node `n` has children 2n and 2n + 1, which split its range of `order` in the middle. Each node knows the
// bounds of its rows' outcomes as well as of their coordinates, so a search skips whatever cannot meet its goals.

import quickselect from "quickselect";
import type { Collector, Filter } from "../../library/nearest.ts";

const LEAF_ROWS = 24;
/** Over the first so many dimensions, whether a distance has passed the reach is too hard to foresee to be worth asking. */
const FIRST_STRETCH = 8;
/** A box is widened by this share of its coordinates, so that rounding rules no row out. */
const ROUNDING = 2 ** -50;

/** Rows × dimensions. Along the first `plain` dimensions the distance is |a − b|, and along the rest 1 if a ≠ b. */
export interface Points {
  values: Float64Array;
  width: number;
  plain: number;
}

interface Bounds {
  low: Float64Array;
  high: Float64Array;
}

export class KdTree {
  private readonly order: Uint32Array;
  private readonly width: number;
  private readonly plain: number;
  /** The points in tree order, so that a leaf is one run of memory. */
  private readonly sorted: Float64Array;
  /** For each node and dimension, the middle of its rows and half of their span. */
  private readonly boxes: Float64Array;
  private readonly outcomeBoxes: Bounds;
  private readonly outcomeWidth: number;

  constructor({ values, width, plain }: Points, order: Uint32Array, y: Float64Array) {
    this.order = order;
    this.width = width;
    this.plain = plain;
    this.outcomeWidth = y.length / order.length;
    this.sorted = new Float64Array(values.length);
    for (let i = 0; i < order.length; i++)
      for (let j = 0; j < width; j++) this.sorted[i * width + j] = values[order[i] * width + j];
    const { low, high } = boundsOf(values, width, order);
    this.boxes = new Float64Array(2 * low.length);
    for (let i = 0; i < low.length; i++) {
      this.boxes[2 * i] = (low[i] + high[i]) / 2;
      this.boxes[2 * i + 1] = (high[i] - low[i]) / 2 + ROUNDING * (Math.abs(low[i]) + Math.abs(high[i]));
    }
    this.outcomeBoxes = boundsOf(y, this.outcomeWidth, order);
  }

  /** Offers every row that passes the filter and may be within reach. A negative reach ends the search. */
  search(point: Float64Array, nearest: Collector, filter?: Filter): void {
    const { order, width, plain, sorted, outcomeBoxes, outcomeWidth } = this;
    let { effort = Infinity } = nearest;
    const visit = (node: number, start: number, end: number): void => {
      if (effort <= 0 && nearest.reach < Infinity) return;
      if (filter?.box && !filter.box(outcomeBoxes.high, outcomeBoxes.low, node * outcomeWidth)) return;
      if (end - start <= LEAF_ROWS) {
        let { reach } = nearest;
        effort -= end - start;
        for (let i = start; i < end; i++) {
          const distance = distanceWithin(sorted, i * width, point, plain, reach);
          if (distance > reach || (filter && !filter.row(order[i]))) continue;
          nearest.offer(order[i], distance);
          reach = nearest.reach;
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
    const { width, plain, boxes } = this;
    let twice = 0;
    for (let j = 0, at = 2 * node * width; j < width; j++, at += 2) {
      const outside = Math.abs(point[j] - boxes[at]) - boxes[at + 1];
      // A comparison here would be mispredicted half of the time.
      if (j < plain) twice += outside + Math.abs(outside);
      else if (outside > 0) twice += 2;
    }
    return twice / 2;
  }
}

/** From a point to the row that starts at `start`. It stops counting soon after it has passed `reach`. */
export function distanceWithin(
  rows: Float64Array,
  start: number,
  point: Float64Array,
  plain: number,
  reach: number,
): number {
  let distance = 0;
  let j = 0;
  for (; j + 3 < plain; j += 4) {
    const at = start + j;
    const first = Math.abs(rows[at] - point[j]) + Math.abs(rows[at + 1] - point[j + 1]);
    distance += first + (Math.abs(rows[at + 2] - point[j + 2]) + Math.abs(rows[at + 3] - point[j + 3]));
    if (j >= FIRST_STRETCH && distance > reach) return distance;
  }
  for (; j < plain; j++) distance += Math.abs(rows[start + j] - point[j]);
  for (; j < point.length; j++) distance += Number(rows[start + j] !== point[j]);
  return distance;
}

/** The order of rows in which every node's range is split across its widest dimension. */
export function treeOrder(points: Points, rows: number): Uint32Array {
  const order = new Uint32Array(rows).map((_, i) => i);
  const scratch = { keys: new Float64Array(rows), ranked: new Float64Array(rows), unsplit: new Uint32Array(rows) };
  const ranges = points.width > 0 ? [{ start: 0, end: rows }] : [];
  for (const { start, end } of ranges) {
    if (end - start <= LEAF_ROWS) continue;
    const middle = (start + end) >>> 1;
    const range = order.subarray(start, end);
    splitRows(points, widestOf(points, range), range, middle - start, scratch);
    ranges.push({ start, end: middle }, { start: middle, end });
  }
  return order;
}

/** The dimension along which a sample of the rows spreads furthest. */
function widestOf({ values, width, plain }: Points, rows: Uint32Array): number {
  const stride = Math.ceil(rows.length / 64);
  let widest = 0;
  let most = -1;
  for (let j = 0; j < width; j++) {
    let low = Infinity;
    let high = -Infinity;
    for (let i = 0; i < rows.length; i += stride) {
      low = Math.min(low, values[rows[i] * width + j]);
      high = Math.max(high, values[rows[i] * width + j]);
    }
    const span = j < plain ? high - low : Number(high > low);
    if (span > most) widest = j;
    most = Math.max(most, span);
  }
  return widest;
}

/** Reorders the rows so that none before `middle` lies further along the dimension than any from there on. */
function splitRows(
  { values, width }: Points,
  dimension: number,
  rows: Uint32Array,
  middle: number,
  { keys, ranked, unsplit }: { keys: Float64Array; ranked: Float64Array; unsplit: Uint32Array },
): void {
  unsplit.set(rows);
  // Selecting among a run of plain numbers is much faster than among rows, whose values lie all over the memory.
  for (let i = 0; i < rows.length; i++) ranked[i] = keys[i] = values[rows[i] * width + dimension];
  quickselect(ranked as unknown as number[], middle, 0, rows.length - 1);
  const median = ranked[middle];
  let below = 0;
  let above = rows.length;
  for (let i = 0; i < rows.length; i++) {
    if (keys[i] < median) rows[below++] = unsplit[i];
    else if (keys[i] > median) rows[--above] = unsplit[i];
  }
  for (let i = 0; below < above; i++) if (keys[i] === median) rows[below++] = unsplit[i];
}

function boundsOf(values: Float64Array, width: number, order: Uint32Array): Bounds {
  const nodes = 2 ** (Math.ceil(Math.log2(Math.max(1, order.length / LEAF_ROWS))) + 1);
  const low = new Float64Array(nodes * width).fill(Infinity);
  const high = new Float64Array(nodes * width).fill(-Infinity);
  const bounds = { low, high };
  const visit = (node: number, start: number, end: number): void => {
    if (end - start <= LEAF_ROWS) {
      for (let i = start; i < end; i++) cover(bounds, node * width, values, values, order[i] * width, width);
    } else {
      visit(2 * node, start, (start + end) >>> 1);
      visit(2 * node + 1, (start + end) >>> 1, end);
    }
    if (node > 1) cover(bounds, (node >>> 1) * width, low, high, node * width, width);
  };
  visit(1, 0, order.length);
  return bounds;
}

/** Widens the bounds that start at `at` to those that start at `from`. */
function cover(
  { low, high }: Bounds,
  at: number,
  lows: Float64Array,
  highs: Float64Array,
  from: number,
  width: number,
): void {
  for (let j = 0; j < width; j++) {
    if (lows[from + j] < low[at + j]) low[at + j] = lows[from + j];
    if (highs[from + j] > high[at + j]) high[at + j] = highs[from + j];
  }
}
