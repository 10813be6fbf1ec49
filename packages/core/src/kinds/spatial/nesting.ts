// Cuts a grid into patches, and those into patches of patches, so that each convolution is one reshape and one product.

import type { Grid } from "@elsewise/gym";

interface Depth {
  /** The rows and columns of the depth below that one patch covers. */
  patch: [number, number];
  inputs: number;
  outputs: number;
}

export interface Nesting {
  depths: Depth[];
  /** How many patches the last depth has, and the first. */
  summits: number;
  patches: number;
  /** How many cells a patch of the first depth covers. */
  area: number;
  /** Each cell's place in nested patch order. Places past the edge of the grid stay empty. */
  places: Uint32Array;
}

/** Depths are added until no side has more patches than this. */
const TOP_SIDE = 5;

export function nestingOf(grid: Grid, channels: number): Nesting {
  const { depths, top } = depthsOf(grid, channels);
  const [area, ...deeper] = depths.map(({ patch }) => patch[0] * patch[1]);
  const summits = top[0] * top[1];
  const patches = deeper.reduce((a, b) => a * b, summits);
  return { depths, summits, patches, area, places: placesOf(grid, depths, top) };
}

function depthsOf({ height, width }: Grid, channels: number): { depths: Depth[]; top: number[] } {
  const depths: Depth[] = [];
  let top = [height, width];
  do {
    const side = depths.length > 0 || height * width <= 2 ** 10 ? 2 : height * width <= 2 ** 12 ? 4 : 8;
    const [rows, columns] = top.map((length) => (length > TOP_SIDE ? side : 1));
    const inputs = rows * columns * (depths.at(-1)?.outputs ?? channels);
    depths.push({ patch: [rows, columns], inputs, outputs: Math.min(64, 24 + 16 * depths.length) });
    top = [Math.ceil(top[0] / rows), Math.ceil(top[1] / columns)];
  } while (top.some((length) => length > TOP_SIDE));
  return { depths, top };
}

function placesOf({ height, width }: Grid, depths: Depth[], top: number[]): Uint32Array {
  return new Uint32Array(height * width).map((_, cell) => {
    let [y, x, place, stride] = [Math.floor(cell / width), cell % width, 0, 1];
    for (const [rows, columns] of [...depths.map(({ patch }) => patch), top]) {
      place += stride * ((y % rows) * columns + (x % columns));
      [y, x, stride] = [Math.floor(y / rows), Math.floor(x / columns), stride * rows * columns];
    }
    return place;
  });
}
