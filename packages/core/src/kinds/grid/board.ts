// A sparse grid seen as things: what stands on it, where, and of what kind.

import { cellIndex, type Frame, type Grid, type Leaf } from "@elsewise/gym";
import { mix } from "../../library/hash.ts";
import type { Library } from "../../library/library.ts";
import { type FeatureProfile, featuresOf } from "../../library/profile.ts";

/** Cells that are connected and alike, such as one unit of an army. */
export interface Thing {
  /** Rising. */
  cells: number[];
  layers: number[];
  /** For each cell, its value in each of `layers`. */
  values: number[];
  /** Equal for things of the same kinds and outline, wherever they stand, if their amounts are even in the same places. */
  shape: number;
}

export class Board {
  readonly leaf: Leaf;
  readonly grid: Grid;
  readonly cells: number;
  readonly profiles: FeatureProfile[];
  /** The layer and the cell of each element of the leaf. */
  readonly layerOf: Uint32Array;
  readonly cellOf: Uint32Array;
  /** A kind is one level of a layer or, in a layer of amounts, being empty or not. */
  readonly kinds: number = 0;
  /** The sets of layers that a thing spans: each alone if all are binary, else all together. */
  readonly stacks: number[][];
  private readonly kindsByLayer: { first: number; levels?: Map<number, number> }[] = [];

  constructor(library: Library, index: number, grid: Grid) {
    this.leaf = library.layout.leaves[index];
    this.grid = grid;
    this.cells = grid.height * grid.width;
    this.profiles = library.cases.profile[index];
    this.layerOf = featuresOf(library.layout, this.leaf);
    this.cellOf = this.layerOf.map((layer, i) => (i - grid.layerOffsets[layer]) / grid.cellStride);
    for (const { levels } of this.profiles) {
      this.kindsByLayer.push({ first: this.kinds, levels: levels && new Map(levels.map((level, i) => [level, i])) });
      // The last kind of a layer with levels stands for any other value.
      this.kinds += levels ? levels.length + 1 : 2;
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

  kindOf(layer: number, value: number): number {
    const { first, levels } = this.kindsByLayer[layer];
    return first + (levels ? (levels.get(value) ?? levels.size) : Number(value !== this.empty(layer)));
  }

  /** The things in the layers that ever vary. With `single`, each is one cell. */
  things(frame: Frame, varying: number[], single: boolean): Thing[] {
    const things: Thing[] = [];
    const { width } = this.grid;
    for (const stack of this.stacks) {
      const layers = stack.filter((layer) => varying.includes(layer));
      const looks = new Map<number, number>();
      for (const layer of layers) {
        const empty = this.empty(layer);
        for (let cell = 0, at = this.position(0, layer); cell < this.cells; cell++, at += this.grid.cellStride) {
          if (frame[at] !== empty) looks.set(cell, mix(looks.get(cell) ?? 0, this.kindOf(layer, frame[at])));
        }
      }
      for (const [start, look] of looks) {
        const cells = [start];
        looks.delete(start);
        for (let i = 0; i < cells.length && !single; i++) {
          const [cell, x] = [cells[i], cells[i] % width];
          for (const next of [cell - width, cell + width, x > 0 ? cell - 1 : -1, x < width - 1 ? cell + 1 : -1]) {
            if (looks.get(next) === look && looks.delete(next)) cells.push(next);
          }
        }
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
