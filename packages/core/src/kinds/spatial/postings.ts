// Exact distances from one frame to the rows of a library's sparse leaves, through an inverted index.
//
// With background g: d(q, r) = d(q, g) + d(g, r) − a gain at each position where both differ from g. So only the rows
// that share such a position with the query need work. The others can mostly be ruled out a block at a time.

import type { Frame, NumericArray } from "@elsewise/gym";
import { isSparse, type SparseLeaf } from "../../library/frames.ts";
import type { Library } from "../../library/library.ts";
import type { Filter, Index, Nearest } from "../../library/nearest.ts";
import { apart, type Metric, NEGLIGIBLE } from "../../library/odiff.ts";

/** Position `p` of a leaf differs in `rows[starts[p]]` up to `rows[starts[p + 1]]`, which hold `values` there. */
interface Inverted {
  offset: number;
  background: NumericArray;
  starts: Uint32Array;
  rows: Uint32Array;
  values: NumericArray;
}

/** A position at which the query differs from the background, and how far its rows have been read. */
interface Cursor extends Pick<Inverted, "rows" | "values"> {
  next: number;
  end: number;
  weight: number;
  here: number;
  empty: number;
}

/** Rows are searched this many at a time, so that their sums stay in the processor's cache. */
const BLOCK = 4096;

/** The index over those of the leaves that are kept sparse, if any is. */
export function postingsOf(library: Library, leaves: number[]): Index | undefined {
  const sparse = leaves.filter((leaf) => isSparse(library.cases.frames.leaves[leaf]));
  return sparse.length > 0 ? new Postings(library, sparse) : undefined;
}

class Postings implements Index {
  readonly leaves: number[];
  private readonly metric: Metric;
  private readonly inverted: Inverted[];
  /** Each row's distance from the background, and the least in each block. */
  private readonly norms: Float64Array;
  private readonly emptiest: Float64Array;
  /** All zero between blocks. */
  private readonly gains = new Float64Array(BLOCK);
  private readonly touched = new Uint16Array(BLOCK);

  constructor({ layout, cases, count, metric }: Library, leaves: number[]) {
    this.leaves = leaves;
    this.metric = metric;
    this.norms = new Float64Array(count);
    this.inverted = leaves.map((leaf) =>
      this.invert(cases.frames.leaves[leaf] as SparseLeaf, layout.leaves[leaf].offset),
    );
    this.emptiest = new Float64Array(Math.ceil(count / BLOCK)).map((_, block) =>
      this.norms.subarray(block * BLOCK, (block + 1) * BLOCK).reduce((a, b) => Math.min(a, b)),
    );
  }

  search(frame: Frame, nearest: Pick<Nearest, "reach" | "offer">, filter?: Filter): void {
    const { norms, emptiest, gains, touched } = this;
    const cursors = this.cursorsOf(frame);
    const own = cursors.reduce((sum, { weight, here, empty }) => sum + apart(weight, here, empty), 0);
    for (let first = 0; first < norms.length; first += BLOCK) {
      let count = 0;
      for (const cursor of cursors) count = this.gather(cursor, first, count);
      const least = own + emptiest[first / BLOCK];
      const every = least <= nearest.reach;
      for (let i = 0, end = every ? Math.min(BLOCK, norms.length - first) : count; i < end; i++) {
        const at = every ? i : touched[i];
        const gain = gains[at];
        gains[at] = 0;
        // The first test spares most rows the slow read of their norm.
        if (least - gain > nearest.reach || own + norms[first + at] - gain > nearest.reach) continue;
        if (!filter || filter.row(first + at)) nearest.offer(first + at, own + norms[first + at] - gain);
      }
    }
  }

  private cursorsOf(frame: Frame): Cursor[] {
    const cursors: Cursor[] = [];
    for (const { offset, background, starts, rows, values } of this.inverted) {
      for (let p = 0; p < background.length; p++) {
        const [here, empty] = [frame[offset + p], background[p]];
        if (here !== empty)
          cursors.push({
            rows,
            values,
            next: starts[p],
            end: starts[p + 1],
            weight: this.metric[offset + p],
            here,
            empty,
          });
      }
    }
    return cursors;
  }

  /** Adds one position's gains for the block that starts at row `first`. Returns how many of its rows have any. */
  private gather(cursor: Cursor, first: number, count: number): number {
    const { gains, touched } = this;
    const { rows, values, end, weight, here, empty } = cursor;
    const alone = apart(weight, here, empty);
    let j = cursor.next;
    for (; j < end && rows[j] < first + BLOCK; j++) {
      const gain =
        values[j] === here ? 2 * alone : alone + apart(weight, empty, values[j]) - apart(weight, here, values[j]);
      if (gain < NEGLIGIBLE) continue;
      if (gains[rows[j] - first] === 0) touched[count++] = rows[j] - first;
      gains[rows[j] - first] += gain;
    }
    cursor.next = j;
    return count;
  }

  private invert({ background, positions, starts, values }: SparseLeaf, offset: number): Inverted {
    const inverted = {
      offset,
      background,
      starts: new Uint32Array(background.length + 1),
      rows: new Uint32Array(values.length),
      values: values.slice(),
    };
    for (let j = 0; j < positions.length; j++) inverted.starts[positions[j] + 1]++;
    for (let p = 0; p < background.length; p++) inverted.starts[p + 1] += inverted.starts[p];
    const free = inverted.starts.slice();
    for (let row = 0; row < this.norms.length; row++) {
      for (let j = starts[row]; j < starts[row + 1]; j++) {
        const p = positions[j];
        this.norms[row] += apart(this.metric[offset + p], values[j], background[p]);
        inverted.rows[free[p]] = row;
        inverted.values[free[p]++] = values[j];
      }
    }
    return inverted;
  }
}
