// A sparse grid seen as things: what stands on it, where, and of what category.

import { cellIndex, type Frame, type Grid, type Leaf, regionsOf } from "@elsewise/gym";
import type { SparseLeaf } from "../../library/frames.ts";
import { mix } from "../../library/hash.ts";
import type { Library } from "../../library/library.ts";
import { type FeatureProfile, featuresOf } from "../../library/profile.ts";
import { spatial } from "../spatial/cells.ts";

/** Cells that are connected and alike, such as one unit of an army. */
export interface Thing {
  /** Rising. */
  cells: number[];
  layers: number[];
  /** For each cell, its value in each of `layers`. */
  values: number[];
  /** Equal for things of the same categories and outline, wherever they stand, if their amounts are even in the same places. */
  shape: number;
}

export class Board {
  /** The leaf's position in the layout. */
  readonly index: number;
  readonly leaf: Leaf;
  readonly stored: SparseLeaf;
  readonly grid: Grid;
  readonly cells: number;
  readonly profiles: FeatureProfile[];
  /** The layer and the cell of each element of the leaf. */
  readonly layerOf: Uint32Array;
  readonly cellOf: Uint32Array;
  /** A category is one level of a layer or, in a layer of amounts, being empty or not. */
  readonly categories: number = 0;
  /** The sets of layers that a thing spans: each alone if all are binary, else all together. */
  readonly stacks: number[][];
  private readonly categoriesByLayer: { first: number; levels?: Map<number, number> }[] = [];

  constructor(library: Library, index: number) {
    const { grid } = spatial(library.layout.leaves[index]);
    this.index = index;
    this.stored = library.cases.frames.leaves[index] as SparseLeaf;
    this.leaf = library.layout.leaves[index];
    this.grid = grid;
    this.cells = grid.height * grid.width;
    this.profiles = library.cases.profile[index];
    this.layerOf = featuresOf(library.layout, this.leaf);
    this.cellOf = this.layerOf.map((layer, i) => (i - grid.layerOffsets[layer]) / grid.cellStride);
    for (const { levels } of this.profiles) {
      this.categoriesByLayer.push({
        first: this.categories,
        levels: levels && new Map(levels.map((level, i) => [level, i])),
      });
      // The last category of a layer with levels stands for any other value.
      this.categories += levels ? levels.length + 1 : 2;
    }
    const layers = [...this.profiles.keys()];
    this.stacks = this.profiles.every(({ levels }) => levels && levels.length <= 2)
      ? layers.map((layer) => [layer])
      : [layers];
  }

  position(cell: number, layer: number): number {
    return cellIndex(this.leaf, this.grid, cell, layer);
  }

  empty(layer: number): number {
    return this.profiles[layer].empty ?? 0;
  }

  categoryOf(layer: number, value: number): number {
    const { first, levels } = this.categoriesByLayer[layer];
    return first + (levels ? (levels.get(value) ?? levels.size) : Number(value !== this.empty(layer)));
  }

  /** The things in the layers that ever vary. With `single`, each is one cell. */
  things(frame: Frame, varying: number[], single: boolean): Thing[] {
    const things: Thing[] = [];
    for (const stack of this.stacks) {
      const layers = stack.filter((layer) => varying.includes(layer));
      const looks = new Map<number, number>();
      for (const layer of layers) {
        const empty = this.empty(layer);
        for (let cell = 0, at = this.position(0, layer); cell < this.cells; cell++, at += this.grid.cellStride) {
          if (frame[at] !== empty) looks.set(cell, mix(looks.get(cell) ?? 0, this.categoryOf(layer, frame[at])));
        }
      }
      const regions = single
        ? [...looks.keys()].map((cell) => [cell])
        : regionsOf(this.grid, looks.keys(), "sides", (a, b) => looks.get(a) === looks.get(b));
      for (const cells of regions) {
        const look = looks.get(cells[0]) ?? 0;
        cells.sort((a, b) => a - b);
        const values = cells.flatMap((cell) => layers.map((layer) => frame[this.position(cell, layer)]));
        const outline = cells.reduce((hash, cell) => mix(hash, cell - cells[0]), look);
        const shape = values.reduce(
          (hash, value, i) => (value === values[i % layers.length] ? hash : mix(hash, i)),
          outline,
        );
        things.push({ cells, layers, values, shape });
      }
    }
    return things;
  }

  /** The thing with its first cell at `cell`, unless that would take it off the grid. */
  placed(thing: Thing, cell: number): Thing | undefined {
    const { width } = this.grid;
    const [shift, across] = [cell - thing.cells[0], (cell % width) - (thing.cells[0] % width)];
    const inside = (old: number): boolean =>
      old + shift >= 0 && old + shift < this.cells && (old % width) + across >= 0 && (old % width) + across < width;
    return thing.cells.every(inside) ? { ...thing, cells: thing.cells.map((old) => old + shift) } : undefined;
  }
}
