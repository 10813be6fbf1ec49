// Whether a grid is small and empty enough for the model to read it as a set of things, and how.

import type { Library } from "../../library/library.ts";
import type { CellsDesign } from "./autoencoder.ts";
import type { Board } from "./board.ts";

/** Past these, a grid's embedding tables outgrow its convolutions. */
const MOST_SLOTS = 6144;
const MOST_THINGS = 64;
const MOST_PAIRED_THINGS = 12;
const MOST_OFFSETS = 8192;

export function cellsDesignOf(
  library: Library,
  { index, grid, profiles, layerOf, stored }: Board,
): CellsDesign | undefined {
  if (!profiles.every(({ levels }) => levels)) return undefined;
  const tallies = profiles.map(() => new Map<number, { rows: number; lastRow: number; repeats: number }>());
  let most = 0;
  for (let row = 0; row < library.count; row++) {
    most = Math.max(most, stored.starts[row + 1] - stored.starts[row]);
    for (let j = stored.starts[row]; j < stored.starts[row + 1]; j++) {
      const layer = tallies[layerOf[stored.positions[j]]];
      const tally = layer.get(stored.values[j]) ?? { rows: 0, lastRow: -1, repeats: 0 };
      if (tally.lastRow < 0) layer.set(stored.values[j], tally);
      tally[tally.lastRow === row ? "repeats" : "rows"]++;
      tally.lastRow = row;
    }
  }
  const found = tallies.flatMap((layer, i) =>
    [...layer].sort(([a], [b]) => a - b).map(([value, tally]) => ({ layer: i, value, ...tally })),
  );
  const single = found.filter(({ rows, repeats }) => repeats === 0 && rows >= 0.9 * library.count);
  const anchor = found.length > 1 ? single.toSorted((a, b) => b.rows - a.rows)[0] : undefined;
  const categories = (anchor ? [anchor, ...found.filter((category) => category !== anchor)] : found).map(
    ({ layer, value }) => ({
      layer,
      value,
    }),
  );
  // An edit may add a thing to the fullest frame.
  const things = most + 1;
  const cells = grid.height * grid.width;
  const slots = categories.length * cells;
  if (categories.length === 0 || slots > MOST_SLOTS || things > Math.min(MOST_THINGS, slots - cells || cells))
    return undefined;
  const pairable = things <= MOST_PAIRED_THINGS && 4 * slots * categories.length <= MOST_OFFSETS;
  const relativeTo = anchor ? "anchor" : pairable ? "each other" : "nothing";
  return {
    network: "cells",
    leaf: index,
    categories,
    relativeTo,
    things,
    background: Float64Array.from(stored.background),
  };
}
