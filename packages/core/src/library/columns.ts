// Lists of frames as the columns that an agent takes.

import { ARRAYS, type Columns, type Layout, type Leaf, type NumericArray } from "@elsewise/gym";
import type { FrameList } from "./batched.ts";

export function columnsFrom({ leaves }: Layout, lists: FrameList[]): Columns {
  const rows = lists.reduce((sum, { count }) => sum + count, 0);
  const columns = leaves.map(({ dtype, size }) => new ARRAYS[dtype](rows * size));
  let first = 0;
  for (const { count, frameAt, edited } of lists) {
    const own = leaves.map(({ size }, i) => columns[i].subarray(first * size, (first + count) * size));
    first += count;
    if (edited && count > 0) leaves.forEach((leaf, i) => writeEdits(own[i], leaf, edited));
    else {
      for (let row = 0; row < count; row++) {
        const frame = frameAt(row);
        leaves.forEach(({ offset, size }, i) => own[i].set(frame.subarray(offset, offset + size), row * size));
      }
    }
  }
  return columns;
}

function writeEdits(
  column: NumericArray,
  { offset, size }: Leaf,
  { origin, edits }: Required<FrameList>["edited"],
): void {
  column.set(origin.subarray(offset, offset + size));
  for (let filled = size; filled < column.length; filled *= 2) column.copyWithin(filled, 0, filled);
  edits.forEach(({ at, to }, row) => {
    for (let i = 0; i < at.length; i++) {
      if (at[i] >= offset && at[i] < offset + size) column[row * size + at[i] - offset] = to[i];
    }
  });
}
