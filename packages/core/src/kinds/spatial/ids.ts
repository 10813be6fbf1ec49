// Tells a grid of category ids from one of amounts, and from a screen.

import type { Succession } from "../sequence/stack.ts";
import type { SpatialLeaf } from "./cells.ts";

/** Ids are counted from zero, while the shades of a screen reach much further. */
const ID_LIMIT = 48;
/** Fewer values than this cannot show that they are ordered. */
const FEWEST_ORDERED = 4;

/** For each layer, whether it holds ids. Layers that are all flags hold none: those are as good as amounts. */
export function idLayersOf(leaf: SpatialLeaf, successions: readonly Succession[]): boolean[] | undefined {
  const counts = leaf.grid.layerOffsets.map((offset) => transitionsIn(leaf, offset, successions));
  if (!counts.every((layer) => layer !== undefined)) return undefined;
  const levels = counts.map((layer) => IDS.filter((from) => IDS.some((to) => layer[from * ID_LIMIT + to] > 0)));
  const ids = counts.map((layer, i) => !isOrdered(layer, levels[i]));
  return ids.some((isId, i) => isId && levels[i].some((level) => level > 1)) ? ids : undefined;
}

const IDS = [...Array(ID_LIMIT).keys()];

/** How often a cell went between each two values, either way. Undefined if some value could be no id. */
function transitionsIn(
  { grid }: SpatialLeaf,
  offset: number,
  successions: readonly Succession[],
): Uint32Array | undefined {
  const counts = new Uint32Array(ID_LIMIT * ID_LIMIT);
  const end = offset + grid.height * grid.width * grid.cellStride;
  for (const [before, after] of successions) {
    for (let at = offset; at < end; at += grid.cellStride) {
      if (!couldBeId(before[at]) || !couldBeId(after[at])) return undefined;
      counts[before[at] * ID_LIMIT + after[at]]++;
      counts[after[at] * ID_LIMIT + before[at]]++;
    }
  }
  return counts;
}

function couldBeId(value: number): boolean {
  return value >= 0 && value < ID_LIMIT && Number.isInteger(value);
}

/** An amount, such as a countdown, mostly changes to a neighbouring value, whatever it was. Zero is an empty cell. */
function isOrdered(counts: Uint32Array, levels: number[]): boolean {
  const filled = levels.filter((level) => level > 0);
  const total = (from: number, ends: number[]): number =>
    ends.reduce((sum, to) => sum + counts[from * ID_LIMIT + to], 0);
  const stepping = filled.filter((from) => {
    const [near, far] = [(gap: number) => gap === 1, (gap: number) => gap > 1].map((holds) =>
      filled.filter((to) => holds(Math.abs(to - from))),
    );
    return total(from, near) > total(from, far);
  });
  return levels.length >= FEWEST_ORDERED && stepping.length > 0.8 * filled.length;
}
