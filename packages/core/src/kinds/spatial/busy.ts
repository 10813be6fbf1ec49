// The busy patches of a grid or an image: those that differ from its background.

import type { Frame } from "@elsewise/gym";
import type { SparseLeaf } from "../../library/frames.ts";
import { mix } from "../../library/hash.ts";
import type { SpatialLeaf } from "./cells.ts";
import { nestingOf } from "./nesting.ts";

export interface Busy {
  /** How many patches of a frame the model reads. It takes any further busy ones for background. */
  most: number;
  background: Float64Array;
}

/** There is room for the busy patches of this share of the frames, and for this many more, which an edit may add. */
const [COVERED, SPARE] = [0.99, 8];
/** With more than this share of the patches, choosing them saves nothing. */
const LARGEST_SHARE = 0.5;

export function busyOf(leaf: SpatialLeaf, { background, starts, positions }: SparseLeaf): Busy | undefined {
  const { patches, patchOf } = patchesOf(leaf);
  const lastRows = new Int32Array(patches).fill(-1);
  const counts = new Uint32Array(starts.length - 1);
  for (let row = 0; row < counts.length; row++) {
    for (let j = starts[row]; j < starts[row + 1]; j++) {
      const patch = patchOf[positions[j]];
      if (lastRows[patch] < row) counts[row]++;
      lastRows[patch] = row;
    }
  }
  const most = counts.sort()[Math.floor(COVERED * counts.length)] + SPARE;
  return most <= LARGEST_SHARE * patches ? { most, background: Float64Array.from(background) } : undefined;
}

/** Gives a frame's busy patches, and fills the room that is left with quiet ones that vary, so that all get trained. */
export function patchChooser(leaf: SpatialLeaf, { most, background }: Busy): (frame: Frame) => number[] {
  const { patches, patchOf } = patchesOf(leaf);
  const isChosen = new Uint8Array(patches);
  return (frame) => {
    const chosen: number[] = [];
    const add = (patch: number): void => {
      if (!isChosen[patch] && chosen.length < most) chosen.push(patch);
      isChosen[patch] = 1;
    };
    isChosen.fill(0);
    for (let i = 0, at = leaf.offset; i < background.length; i++, at++)
      if (frame[at] !== background[i]) add(patchOf[i]);
    for (let next = chosen.reduce(mix, 0) >>> 0; chosen.length < most; next++) add(next % patches);
    return chosen;
  };
}

/** The patch of each element of the leaf. */
function patchesOf({ grid, size }: SpatialLeaf): { patches: number; patchOf: Uint32Array } {
  const { patches, area, places } = nestingOf(grid, 1);
  const cellOf = (i: number): number => Math.floor(i / grid.cellStride) % places.length;
  return { patches, patchOf: new Uint32Array(size).map((_, i) => Math.floor(places[cellOf(i)] / area)) };
}
