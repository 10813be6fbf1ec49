// One kind of thing in place of another, wherever a grid showed it: a green key for the red one.

import type { Frame, Leaf } from "@elsewise/gym";
import { amend, type Edit, NO_EDIT } from "../../library/edit.ts";
import { mixFloat } from "../../library/hash.ts";

/** By a hash of them: the values that a cell has in each layer. */
type Things = Map<number, number[]>;

/** With more pairs than this, the cells hold amounts rather than things. */
const MOST_PAIRS = 64;

/**
 * For each thing that only the `own` frames have, and each that only one of the `others` has: the edit of every own frame
 * that puts the second in place of the first.
 */
export function substitutesIn(leaf: Leaf, own: Frame[], others: Frame[][]): Edit[][] {
  const cells = cellsOf(leaf);
  const hashOf = (frame: Frame, cell: number[]): number => cell.reduce((hash, at) => mixFloat(hash, frame[at]), 1);
  const thingsIn = (frames: Frame[]): Things => {
    const things: Things = new Map();
    for (const frame of frames) {
      for (const cell of cells) {
        const hash = hashOf(frame, cell);
        if (!things.has(hash))
          things.set(
            hash,
            cell.map((at) => frame[at]),
          );
      }
    }
    return things;
  };

  const mine = thingsIn(own);
  const pairs = new Map<string, [gone: number, come: number[]]>();
  for (const theirs of others.map(thingsIn)) {
    const gone = [...mine.keys()].filter((hash) => !theirs.has(hash));
    const come = [...theirs].filter(([hash]) => !mine.has(hash));
    if (pairs.size + gone.length * come.length > MOST_PAIRS) continue;
    for (const old of gone) for (const [hash, values] of come) pairs.set(`${old} ${hash}`, [old, values]);
  }
  return [...pairs.values()].map(([old, values]) =>
    own.map((frame) =>
      cells.reduce((edit, cell) => (hashOf(frame, cell) === old ? amend(frame, edit, cell, values) : edit), NO_EDIT),
    ),
  );
}

/** The positions of each cell's layers, rising. None outside a grid. */
function cellsOf({ grid, offset }: Leaf): number[][] {
  if (!grid) return [];
  return Array.from({ length: grid.height * grid.width }, (_, cell) =>
    Array.from(grid.layerOffsets, (layer) => offset + layer + cell * grid.cellStride),
  );
}
