// Reads the things off a screen: each is a connected set of cells with one side, type and health.

import { cellIndex, type Frame, type Layout, layoutOf, type Leaf, regionsOf, type Space } from "@elsewise/gym";

export interface Thing {
  side: number;
  type: number;
  /** Each as `y * width + x`, in rising order. */
  cells: number[];
  /** From 0 to 255. Absent when the run lacks that layer. */
  health?: number;
  /** The middle of its bounds, in cells. */
  x: number;
  y: number;
  /** The longer side of its bounds. */
  span: number;
  /** It is one unit of a known kind, and its place and span are that unit's, however much of it is hidden. */
  whole?: boolean;
}

export interface Sight {
  width: number;
  height: number;
  things: Thing[];
  /** Unit names, by type. */
  names: Record<string, string>;
}

const layerOf = (leaf: Leaf, name: string): number => leaf.features.findIndex((feature) => feature.name === name);
const isScreen = (leaf: Leaf): boolean => leaf.grid !== undefined && layerOf(leaf, "player_relative") >= 0;

export function screenOf(space: Space): Leaf | undefined {
  return layoutOf(space).leaves.find(isScreen);
}

export function sightOf(layout: Layout, frame: Frame): Sight {
  const leaf = layout.leaves.find(isScreen);
  const grid = leaf?.grid;
  if (!grid) throw new RangeError('a StarCraft II scene needs the layer "player_relative"');
  const { width, height } = grid;
  const layers = ["player_relative", "unit_type", "unit_hit_points_ratio"].map((name) => layerOf(leaf, name));
  const [sideAt, typeAt, healthAt] = layers.map(
    (layer) => (cell: number) => (layer < 0 ? 0 : frame[cellIndex(leaf, grid, cell, layer)]),
  );
  const filled: number[] = [];
  for (let cell = 0; cell < width * height; cell++)
    if (sideAt(cell) || typeAt(cell) || healthAt(cell)) filled.push(cell);
  const alike = (a: number, b: number): boolean =>
    sideAt(a) === sideAt(b) && typeAt(a) === typeAt(b) && healthAt(a) === healthAt(b);
  const things = regionsOf(grid, filled, "sides", alike).map((cells): Thing => {
    cells.sort((a, b) => a - b);
    const [first, last] = [cells[0], cells[cells.length - 1]];
    const [top, bottom] = [Math.floor(first / width), Math.floor(last / width)];
    const left = cells.reduce((least, cell) => Math.min(least, cell % width), width);
    const right = cells.reduce((most, cell) => Math.max(most, cell % width), 0);
    const health = layers[2] < 0 ? undefined : healthAt(first);
    const span = Math.max(right - left, bottom - top) + 1;
    const [x, y] = [(left + right + 1) / 2, (top + bottom + 1) / 2];
    return { side: sideAt(first), type: typeAt(first), cells, health, x, y, span };
  });
  return { width, height, things, names: leaf.features[layers[1]]?.labels ?? {} };
}
