// Lays any space out as a flat frame: its leaves in order, each in its own row-major order.

import { type DType, isFloat } from "./dtype.ts";
import type { LeafSpace, Space } from "./space.ts";
import type { Feature } from "./vocabulary.ts";

/** One observation, flat. Doubles hold every supported element type exactly. */
export type Frame = Float64Array;

/** Layer `l` of the cell at (y, x) is element `layerOffsets[l] + (y * width + x) * cellStride` of its leaf. */
export interface Grid {
  height: number;
  width: number;
  layerOffsets: number[];
  cellStride: number;
}

export interface Leaf {
  /** The Dict keys and Tuple positions that lead here, joined by dots. Empty when the space is one array. */
  name: string;
  dtype: DType;
  shape: number[];
  size: number;
  /** Where the leaf starts in a frame. */
  offset: number;
  /** Present when the leaf is spatial. */
  grid?: Grid;
  /** One for each element of a vector or layer of a grid, with names that are unique in the layout. */
  features: (Feature & { categorical: boolean })[];
}

export interface Layout {
  space: Space;
  leaves: Leaf[];
  size: number;
}

export function layoutOf(space: Space): Layout {
  let size = 0;
  const leaves = leafSpaces(space).map(([path, leafSpace]) => {
    const leaf = leafOf(leafSpace, path.join("."), size);
    size += leaf.size;
    return leaf;
  });
  qualifyRepeatedNames(leaves);
  return { space, leaves, size };
}

/** The position in a frame of one layer of one cell, where `cell` is `y * width + x`. */
export function cellIndex(leaf: Leaf, grid: Grid, cell: number, layer: number): number {
  return leaf.offset + grid.layerOffsets[layer] + cell * grid.cellStride;
}

/** A grid this fine draws a thing over several cells, and its places are better told by region than by number. */
export function isFine({ height, width }: Grid): boolean {
  return height * width >= 1024;
}

/** What a position in a frame is: which of its leaf's features and, in a grid, which cell. */
export function locate(layout: Layout, index: number): { leaf: Leaf; feature: number; cell?: number } {
  const leaf = layout.leaves.find(({ offset, size }) => index < offset + size);
  if (!leaf) throw new RangeError(`position ${index} is outside a frame of ${layout.size} elements`);
  const local = index - leaf.offset;
  if (!leaf.grid) return { leaf, feature: local };
  const { height, width, cellStride } = leaf.grid;
  const block = height * width * cellStride;
  const feature = Math.floor(local / block) * cellStride + (local % cellStride);
  return { leaf, feature, cell: Math.floor((local % block) / cellStride) };
}

/** The arrays of a space in the order of its leaves, each with the keys that lead to it. */
export function leafSpaces(space: Space, path: string[] = []): [string[], LeafSpace][] {
  if (space.type === "Dict") return space.entries.flatMap(([key, inner]) => leafSpaces(inner, [...path, key]));
  if (space.type === "Tuple") return space.spaces.flatMap((inner, i) => leafSpaces(inner, [...path, String(i)]));
  return [[path, space]];
}

function leafOf(space: LeafSpace, name: string, offset: number): Leaf {
  const shape = shapeOf(space);
  const size = shape.reduce((product, length) => product * length, 1);
  const dtype = space.type === "Box" ? space.dtype : space.type === "MultiBinary" ? "bool" : "int64";
  const grid =
    space.type === "Discrete" ? undefined : gridOf(shape, dtype, space.channels ?? channelsOf(shape, space.features));
  const count = grid ? grid.layerOffsets.length : size;
  const noun = grid ? "layer" : "feature";
  if (space.features && space.features.length !== count) {
    const where = name ? `"${name}"` : "the space";
    throw new RangeError(`${where} has ${count} ${noun}s, but ${space.features.length} names were given`);
  }
  const features = Array.from({ length: count }, (_, i) => {
    const feature = space.features?.[i] ?? { name: !name ? `${noun} ${i}` : count === 1 ? name : `${name}[${i}]` };
    return { ...feature, categorical: space.type !== "Box" || dtype === "bool" || feature.categorical === true };
  });
  return { name, dtype, shape, size, offset, ...(grid && { grid }), features };
}

function shapeOf(space: LeafSpace): number[] {
  if (space.type === "Discrete") return [];
  return space.type === "MultiDiscrete" ? (space.shape ?? [space.nvec.length]) : space.shape;
}

/**
 * Three or more dimensions are spatial; any before the picture itself, such as a frame stack, count as layers.
 * Two are a one-layer board when they hold integers, and a stack of vectors when they hold floats.
 */
function gridOf(shape: number[], dtype: DType, channels: "first" | "last" | undefined): Grid | undefined {
  if (shape.length < 2 || (shape.length === 2 && isFloat(dtype) && !channels)) return undefined;
  const last = shape.length > 2 && channels !== "first";
  const cellStride = last ? shape[shape.length - 1] : 1;
  const picture = last ? shape.slice(0, -1) : shape;
  const [height, width] = picture.slice(-2);
  const blocks = picture.slice(0, -2).reduce((product, length) => product * length, 1);
  const layerOffsets = Array.from(
    { length: blocks * cellStride },
    (_, layer) => Math.floor(layer / cellStride) * height * width * cellStride + (layer % cellStride),
  );
  return { height, width, layerOffsets, cellStride };
}

/** Layers come last, unless the last two sizes are plainly a picture's, and the names given do not say otherwise. */
function channelsOf(shape: number[], features: Feature[] | undefined): "first" | undefined {
  if (shape.length < 3) return undefined;
  const [before, middle, after] = shape.slice(-3);
  const plain = (middle === after && before !== middle) || 4 * before <= Math.min(middle, after);
  const layers = shape.slice(0, -2).reduce((product, length) => product * length, 1);
  return plain && (features?.length ?? layers) === layers ? "first" : undefined;
}

function qualifyRepeatedNames(leaves: Leaf[]): void {
  const uses = new Map<string, number>();
  for (const { name } of leaves.flatMap((leaf) => leaf.features)) uses.set(name, (uses.get(name) ?? 0) + 1);
  for (const leaf of leaves) {
    leaf.features.forEach((feature, i) => {
      if (uses.get(feature.name) === 1) return;
      feature.name = `${leaf.name && leaf.name + "."}${feature.name}[${i}]`;
      while (uses.has(feature.name)) feature.name += "'";
      uses.set(feature.name, 0);
    });
  }
}
