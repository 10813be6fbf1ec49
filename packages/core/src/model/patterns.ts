// What a grid or an image is made of, as hashes: from the whole scene down to single cells.

import type { Frame } from "@elsewise/gym";
import { spatial } from "../kinds/spatial/cells.ts";
import { isSparse } from "../library/frames.ts";
import { mix } from "../library/hash.ts";
import type { Library } from "../library/library.ts";
import { featuresOf } from "../library/profile.ts";

/** A cell's look is its category in every layer. An amount has two: empty or not. */
export const FAMILIES = [
  /** Every cell's look. */
  "scene",
  /** How many cells have each look, all together and one by one, and which looks there are. */
  "census",
  "counts",
  "cast",
  /** For each cell that differs from the background: its look, alone, with its place, and with its eight neighbours. */
  "looks",
  "places",
  "surroundings",
] as const;

export type Patterns = Record<(typeof FAMILIES)[number], number[]>;

/** The category of a value that its layer never takes, and the look of what lies past the edge. */
const [UNKNOWN, OUTSIDE] = [-1, 0];

export function patternReader(library: Library, index: number): (frame: Frame) => Patterns {
  const { layout, cases } = library;
  const leaf = spatial(layout.leaves[index]);
  const { offset, grid } = leaf;
  const { height, width, layerOffsets, cellStride } = grid;
  const cellOf = featuresOf(layout, leaf).map((layer, i) => (i - layerOffsets[layer]) / cellStride);
  const lookOf = (frame: Frame, cell: number): number => {
    let look = 1;
    for (let layer = 0; layer < layerOffsets.length; layer++) {
      const { levels, empty, low, high } = cases.profile[index][layer];
      const value = frame[offset + layerOffsets[layer] + cell * cellStride];
      const inRange = value >= low && value <= high;
      look = mix(look, levels?.indexOf(value) ?? (inRange ? Number(value !== empty) : UNKNOWN));
    }
    return look;
  };
  const [background, stored] = [library.frame(0), cases.frames.leaves[index]];
  if (isSparse(stored)) background.set(stored.background, offset);
  const usual = new Int32Array(height * width).map((_, cell) => lookOf(background, cell));
  const looks = usual.slice();

  const surroundingsOf = (cell: number): number => {
    const [row, column] = [Math.floor(cell / width), cell % width];
    let hash = 0;
    for (let y = row - 1; y <= row + 1; y++) {
      for (let x = column - 1; x <= column + 1; x++) {
        hash = mix(hash, y < 0 || y >= height || x < 0 || x >= width ? OUTSIDE : looks[y * width + x]);
      }
    }
    return hash;
  };

  return (frame) => {
    const cells: number[] = [];
    const gains = new Map<number, number>();
    for (let i = 0; i < cellOf.length; i++) {
      const cell = cellOf[i];
      if (frame[offset + i] === background[offset + i] || looks[cell] !== usual[cell]) continue;
      looks[cell] = lookOf(frame, cell);
      if (looks[cell] === usual[cell]) continue;
      cells.push(cell);
      gains.set(looks[cell], (gains.get(looks[cell]) ?? 0) + 1);
    }
    const places = cells.map((cell) => mix(looks[cell], cell));
    const counts = [...gains].map(([look, count]) => mix(look, count));
    const present = [...gains.keys()];
    const patterns = {
      scene: [sum(places)],
      census: [sum(counts)],
      counts,
      cast: [sum(present)],
      looks: present,
      places,
      surroundings: cells.map(surroundingsOf),
    };
    for (const cell of cells) looks[cell] = usual[cell];
    return patterns;
  };
}

function sum(hashes: number[]): number {
  return hashes.reduce((a, b) => (a + b) | 0, 0);
}
