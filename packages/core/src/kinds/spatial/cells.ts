// The cells of a leaf that has rows and columns, be it a grid or an image.

import type { Frame, Grid, Leaf } from "@elsewise/gym";
import { differ } from "../../library/odiff.ts";

export type Cell = [row: number, column: number];
export type SpatialLeaf = Leaf & { grid: Grid };

export function isSpatial(leaf: Leaf): leaf is SpatialLeaf {
  return leaf.grid !== undefined;
}

/** For a leaf that has been recognised as a grid or an image. */
export function spatial(leaf: Leaf): SpatialLeaf {
  if (!isSpatial(leaf)) throw new RangeError(`"${leaf.name}" has no rows and columns`);
  return leaf;
}

export function valueAt({ offset, grid }: SpatialLeaf, frame: Frame, cell: number, layer: number): number {
  return frame[offset + grid.layerOffsets[layer] + cell * grid.cellStride];
}

/** Whether the space, and not the user, named this layer. */
export function isUnnamed(leaf: Leaf, layer: number): boolean {
  return /^layer \d+$|\[\d+\]$/.test(leaf.features[layer].name);
}

export function centreOf({ width }: Grid, cells: readonly number[]): Cell {
  let [rows, columns] = [0, 0];
  for (const cell of cells) {
    rows += Math.floor(cell / width);
    columns += cell % width;
  }
  return [Math.round(rows / cells.length), Math.round(columns / cells.length)];
}

/** Rising. */
export function changedCells({ offset, size, grid }: SpatialLeaf, before: Frame, after: Frame): number[] {
  const cells = new Set<number>();
  const { cellStride, height, width } = grid;
  for (let i = offset; i < offset + size; i++) {
    if (differ(before[i], after[i])) cells.add(Math.floor((i - offset) / cellStride) % (height * width));
  }
  return [...cells].sort((a, b) => a - b);
}
