// Many frames in little memory. A leaf that is mostly background keeps only where it differs from that.

import { ARRAYS, type Columns, type Frame, type Layout, type NumericArray } from "@elsewise/gym";

export interface DenseLeaf {
  values: NumericArray;
}

/** Row `r` differs from the background at `positions[starts[r]]` up to `positions[starts[r + 1]]`. */
export interface SparseLeaf {
  values: NumericArray;
  background: NumericArray;
  starts: Uint32Array;
  positions: Uint16Array | Uint32Array;
}

export interface Frames {
  count: number;
  leaves: (DenseLeaf | SparseLeaf)[];
}

/** A numeric feature with no more values than this takes only those. */
export const FEW_LEVELS = 16;

export function isSparse(leaf: DenseLeaf | SparseLeaf): leaf is SparseLeaf {
  return "starts" in leaf;
}

export function readFrame(
  layout: Layout,
  frames: Frames,
  row: number,
  frame: Frame = new Float64Array(layout.size),
): Frame {
  for (let i = 0; i < frames.leaves.length; i++) {
    const stored = frames.leaves[i];
    const { offset, size } = layout.leaves[i];
    if (isSparse(stored)) {
      frame.set(stored.background, offset);
      for (let j = stored.starts[row]; j < stored.starts[row + 1]; j++) {
        frame[offset + stored.positions[j]] = stored.values[j];
      }
    } else for (let j = 0; j < size; j++) frame[offset + j] = stored.values[row * size + j];
  }
  return frame;
}

/** Collects frames. A leaf that has a background is kept sparse. */
export class FramesBuilder {
  /** About how much memory a frame will take. */
  readonly bytesPerFrame: number = 0;
  private count = 0;
  private readonly leaves: (DenseLeaf | SparseLeaf)[];
  private readonly layout: Layout;

  constructor(layout: Layout, sample: Columns, backgrounds: (NumericArray | undefined)[]) {
    this.layout = layout;
    let bytes = 0;
    this.leaves = layout.leaves.map((leaf, i) => {
      const values = new ARRAYS[leaf.dtype](0);
      const background = backgrounds[i];
      if (!background) {
        bytes += leaf.size * values.BYTES_PER_ELEMENT;
        return { values };
      }
      const differing = shareDiffering(sample[i], background);
      const positions = leaf.size <= 2 ** 16 ? new Uint16Array(0) : new Uint32Array(0);
      // The inverted index holds each value again, with its row.
      bytes += 4 + differing * leaf.size * (2 * values.BYTES_PER_ELEMENT + positions.BYTES_PER_ELEMENT + 4);
      return { values, background, positions, starts: new Uint32Array(1) };
    });
    this.bytesPerFrame = bytes;
  }

  add(columns: Columns, rows: number[]): void {
    this.leaves.forEach((stored, i) => {
      const [column, { size }] = [columns[i], this.layout.leaves[i]];
      if (isSparse(stored)) return addSparse(stored, this.count, column, rows);
      const values = (stored.values = grown(stored.values, (this.count + rows.length) * size));
      if (rows.length * size === column.length) return values.set(column, this.count * size);
      rows.forEach((row, i) => values.set(column.subarray(row * size, (row + 1) * size), (this.count + i) * size));
    });
    this.count += rows.length;
  }

  build(): Frames {
    const { count } = this;
    const leaves = this.leaves.map((stored, i) => {
      if (!isSparse(stored)) return { values: stored.values.subarray(0, count * this.layout.leaves[i].size) };
      const [starts, end] = [stored.starts.subarray(0, count + 1), stored.starts[count]];
      return {
        ...stored,
        starts,
        values: stored.values.subarray(0, end),
        positions: stored.positions.subarray(0, end),
      };
    });
    return { count, leaves };
  }
}

function addSparse(stored: SparseLeaf, count: number, column: NumericArray, rows: number[]): void {
  const { background } = stored;
  const size = background.length;
  const starts = (stored.starts = grown(stored.starts, count + rows.length + 1));
  let at = starts[count];
  for (const row of rows) {
    const values = (stored.values = grown(stored.values, at + size));
    const positions = (stored.positions = grown(stored.positions, at + size));
    const frame = column.subarray(row * size, (row + 1) * size);
    // Most of a screen is background, which is passed over four bytes at a time.
    const [own, usual] = [wordsOf(frame), wordsOf(background)];
    const comparable = own.length > 0 && usual.length > 0 && frame.constructor === background.constructor;
    const stride = comparable ? size / own.length : size;
    for (let word = 0, start = 0; start < size; word++, start += stride) {
      if (comparable && own[word] === usual[word]) continue;
      for (let j = start; j < start + stride; j++) {
        if (frame[j] === background[j]) continue;
        positions[at] = j;
        values[at++] = frame[j];
      }
    }
    starts[++count] = at;
  }
}

/** The same memory as 32-bit words. Empty unless each word holds whole elements. */
function wordsOf({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT }: NumericArray): Int32Array {
  const fits = BYTES_PER_ELEMENT <= 4 && byteOffset % 4 === 0 && byteLength % 4 === 0;
  return fits ? new Int32Array(buffer, byteOffset, byteLength / 4) : new Int32Array(0);
}

export function grown<T extends NumericArray>(array: T, length: number): T {
  if (array.length >= length) return array;
  const larger = new (array.constructor as new (length: number) => T)(Math.ceil(1.5 * length));
  larger.set(array);
  return larger;
}

export function shareDiffering(sample: NumericArray, background: NumericArray): number {
  let differing = 0;
  for (let start = 0; start < sample.length; start += background.length) {
    for (let j = 0; j < background.length; j++) if (sample[start + j] !== background[j]) differing++;
  }
  return differing / Math.max(1, sample.length);
}

export function rowsWithout(count: number, leftOut: Iterable<number> = []): number[] {
  const gone = new Set(leftOut);
  const rows: number[] = [];
  for (let row = 0; row < count; row++) if (gone.size === 0 || !gone.has(row)) rows.push(row);
  return rows;
}
