// A frame as a set of regions that a phrase could refer to: things on a grid, patches of a picture, single features.

import type { Frame, Layout, Leaf } from "@elsewise/gym";
import { type SpatialLeaf, isSpatial, valueAt } from "../../kinds/spatial/cells.ts";
import { lookoutOf } from "./predicates.ts";

/** How many numbers say where a region is and how much it holds. */
export const TRAITS = 8;

export interface Region {
  /** What it is, as a name. */
  kind: string;
  traits: number[];
}

/** Of each kind of thing only the nearest few count, so that walls do not crowd out the rest. */
const MOST_ALIKE = 12;
const PATCHES = 6;

export function regionsOf(layout: Layout, frames: readonly Frame[]): (frame: Frame) => Region[] {
  const readers = layout.leaves.map((leaf) =>
    isSpatial(leaf) ? (ofThings(leaf, frames) ?? ofPatches(leaf, frames)) : ofVector(leaf, frames),
  );
  return (frame) => readers.flatMap((read) => read(frame));
}

function ofThings(leaf: SpatialLeaf, frames: readonly Frame[]): ((frame: Frame) => Region[]) | undefined {
  const look = lookoutOf(leaf, frames);
  const { height, width } = leaf.grid;
  if (!look) return undefined;
  return (frame) => {
    const placed = look(frame).map(({ name, cell, offset }) => {
      const [y, x] = offset ?? [(8 * (cell[0] + 0.5)) / height - 4, (8 * (cell[1] + 0.5)) / width - 4];
      return { name, y, x, far: Math.hypot(y, x), relative: offset !== undefined };
    });
    const byName = new Map<string, typeof placed>();
    for (const thing of placed) if (!byName.get(thing.name)?.push(thing)) byName.set(thing.name, [thing]);
    return [...byName].flatMap(([name, things]) => {
      // Without a player no place is nearer than another, so the kept ones are spread evenly.
      const kept = things[0].relative
        ? things.sort((a, b) => a.far - b.far).slice(0, MOST_ALIKE)
        : things.filter((_, i) => i % Math.ceil(things.length / MOST_ALIKE) === 0);
      return kept.map(({ y, x, far }) => {
        const length = Math.max(1, far);
        const traits = [y / 4, x / 4, (2 * y) / length, (2 * x) / length, 2 / length, Math.log(length) - 1];
        return { kind: `${leaf.name} ${name}`, traits };
      });
    });
  };
}

function ofPatches(leaf: SpatialLeaf, frames: readonly Frame[]): (frame: Frame) => Region[] {
  const { height, width, layerOffsets } = leaf.grid;
  const [rows, columns] = [Math.min(PATCHES, height), Math.min(PATCHES, width)];
  const layers = Math.min(TRAITS - 2, layerOffsets.length);
  const means = (frame: Frame): Float64Array => {
    const sums = new Float64Array(rows * columns * layers);
    for (let cell = 0; cell < height * width; cell++) {
      const row = Math.floor((Math.floor(cell / width) * rows) / height);
      const patch = row * columns + Math.floor(((cell % width) * columns) / width);
      layerOffsets.forEach(
        (_, layer) => (sums[patch * layers + (layer % layers)] += valueAt(leaf, frame, cell, layer)),
      );
    }
    return sums;
  };
  const sample = frames.filter((_, i) => i % Math.ceil(frames.length / 200) === 0).map(means);
  const scalers = Array.from({ length: layers }, (_, layer) =>
    scalerOf(sample.flatMap((sums) => [...sums.filter((_, i) => i % layers === layer)])),
  );
  return (frame) => {
    const sums = means(frame);
    return Array.from({ length: rows * columns }, (_, patch) => {
      const place = [
        (4 * (Math.floor(patch / columns) + 0.5)) / rows - 2,
        (4 * ((patch % columns) + 0.5)) / columns - 2,
      ];
      return { kind: leaf.name, traits: [...place, ...scalers.map((scale, l) => scale(sums[patch * layers + l]))] };
    });
  };
}

function ofVector({ features, offset }: Leaf, frames: readonly Frame[]): (frame: Frame) => Region[] {
  const scalers = features.map((_, i) => scalerOf(frames.map((frame) => frame[offset + i])));
  return (frame) =>
    features.map(({ name, categorical }, i) => {
      const value = frame[offset + i];
      if (categorical) return { kind: `${name} ${value}`, traits: [] };
      return { kind: name, traits: [scalers[i](value), Math.tanh(3 * scalers[i](value))] };
    });
}

/** To standard scores, kept within ±4. */
function scalerOf(values: number[]): (value: number) => number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length) || 1;
  return (value) => Math.max(-4, Math.min(4, (value - mean) / deviation)) || 0;
}
