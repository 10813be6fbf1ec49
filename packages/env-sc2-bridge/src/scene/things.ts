// Reads the units off a screen: each is a connected set of cells with one side and type.

import { cellIndex, type Frame, type Layout, layoutOf, type Leaf, type Space } from "@elsewise/gym";

export interface Thing {
  side: number;
  type: number;
  /** Each as `y * width + x`, in rising order. */
  cells: number[];
  /** From 0 to 255, for each cell. Absent when the run lacks that layer. */
  health?: number[];
  /** The middle of its bounds, in cells. */
  x: number;
  y: number;
  /** The longer side of its bounds. */
  span: number;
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
  const taken = new Uint8Array(width * height);
  const isFree = (cell: number): boolean => !taken[cell] && Boolean(sideAt(cell) || typeAt(cell) || healthAt(cell));
  const things: Thing[] = [];
  for (let first = 0; first < taken.length; first++) {
    if (!isFree(first)) continue;
    const [side, type, cells] = [sideAt(first), typeAt(first), [first]];
    let [left, right, bottom] = [width, 0, 0];
    taken[first] = 1;
    for (const cell of cells) {
      const [x, y] = [cell % width, Math.floor(cell / width)];
      [left, right, bottom] = [Math.min(left, x), Math.max(right, x), Math.max(bottom, y)];
      for (const next of [
        x > 0 && cell - 1,
        x < width - 1 && cell + 1,
        y > 0 && cell - width,
        y < height - 1 && cell + width,
      ]) {
        if (next === false || !isFree(next) || sideAt(next) !== side || typeAt(next) !== type) continue;
        taken[next] = 1;
        cells.push(next);
      }
    }
    cells.sort((a, b) => a - b);
    const top = Math.floor(first / width);
    const health = layers[2] < 0 ? undefined : cells.map(healthAt);
    const span = Math.max(right - left, bottom - top) + 1;
    things.push({ side, type, cells, health, x: (left + right + 1) / 2, y: (top + bottom + 1) / 2, span });
  }
  return { width, height, things, names: leaf.features[layers[1]]?.labels ?? {} };
}
