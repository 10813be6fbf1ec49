// What a grid or an image holds where nothing stands.

import { ARRAYS, type NumericArray } from "@elsewise/gym";
import { shareDiffering } from "../../library/frames.ts";
import type { SpatialLeaf } from "./cells.ts";

/** Above this share of differing elements, there is no background to speak of. */
const SPARSE_SHARE = 0.2;
/** A cell that holds one value this often, such as a wall, has it as its own background. */
const STEADY_SHARE = 0.98;

/** Each layer's most usual value, but for the cells that nearly always hold another. */
export function backgroundOf({ grid, size, dtype }: SpatialLeaf, sample: NumericArray): NumericArray {
  const background = new ARRAYS[dtype](size);
  const [rows, cells] = [sample.length / size, grid.height * grid.width];
  for (const offset of grid.layerOffsets) {
    const votes = new Map<number, number>();
    const steady = new Map<number, number>();
    for (let cell = 0, at = offset; cell < cells; cell++, at += grid.cellStride) {
      // Boyer–Moore: the only value that can hold a majority.
      let [leader, lead, count] = [0, 0, 0];
      for (let j = at; j < sample.length; j += size) {
        if (lead === 0) leader = sample[j];
        lead += sample[j] === leader ? 1 : -1;
      }
      for (let j = at; j < sample.length; j += size) if (sample[j] === leader) count++;
      votes.set(leader, (votes.get(leader) ?? 0) + count);
      if (count >= STEADY_SHARE * rows) steady.set(at, leader);
    }
    const [usual] = [...votes].reduce((best, vote) => (vote[1] > best[1] ? vote : best));
    for (let cell = 0, at = offset; cell < cells; cell++, at += grid.cellStride)
      background[at] = steady.get(at) ?? usual;
  }
  return background;
}

export function isMostlyBackground(sample: NumericArray, background: NumericArray): boolean {
  return shareDiffering(sample, background) <= SPARSE_SHARE;
}
