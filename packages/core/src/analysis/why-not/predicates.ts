// Phrases that can be checked exactly: where each kind of thing is, and which features are high or low.

import type { Frame, Layout, Leaf } from "@elsewise/gym";
import { definite, figure, indefinite, pastOf } from "../../english/grammar.ts";
import { asDrawn, region } from "../../kinds/spatial/places.ts";
import { type Cell, centreOf, type SpatialLeaf, isSpatial } from "../../kinds/spatial/cells.ts";
import { playerIn, populationsOf } from "../../kinds/grid/things.ts";

export interface Phrase {
  /** "prey to its left". */
  text: string;
  /** "there is no prey to its left". */
  denial: string;
}

/** The phrases that are true of a frame. */
export type Describe = (frame: Frame) => Phrase[];

/** A thing in a scene, placed from the player where there is one. */
export interface Sighting {
  name: string;
  cell: Cell;
  offset?: Cell;
}

/** How many cells away a thing is still close. */
const CLOSE = 3;

/** `frames` show which layers are binary, and what counts as high and low: the outer thirds. */
export function describerOf(layout: Layout, frames: readonly Frame[]): Describe {
  const describers = layout.leaves.map((leaf) => (isSpatial(leaf) ? ofGrid(leaf, frames) : ofVector(leaf, frames)));
  return (frame) => describers.flatMap((describe) => describe(frame));
}

/** Lists every thing on a grid but the player. */
export function lookoutOf(leaf: SpatialLeaf, frames: readonly Frame[]): ((frame: Frame) => Sighting[]) | undefined {
  const populations = populationsOf(leaf, frames);
  if (populations.length === 0) return undefined;
  const { grid } = leaf;
  return (frame) => {
    const player = playerIn(leaf, populations, frame);
    const origin = player === undefined ? undefined : centreOf(grid, [player]);
    const sightings: Sighting[] = [];
    for (const { nameAt, isPlayerAt } of populations) {
      for (let at = 0; at < grid.height * grid.width; at++) {
        const name = nameAt(frame, at);
        if (name === undefined || (at === player && isPlayerAt(frame, at))) continue;
        const cell = centreOf(grid, [at]);
        sightings.push({ name, cell, offset: origin && [cell[0] - origin[0], cell[1] - origin[1]] });
      }
    }
    return sightings;
  };
}

function ofGrid(leaf: SpatialLeaf, frames: readonly Frame[]): Describe {
  const look = lookoutOf(leaf, frames);
  const drawn = asDrawn(leaf);
  const known = new Map<string, Phrase>();
  return (frame) => {
    const phrases = new Set<Phrase>();
    for (const { name, cell, offset } of look?.(frame) ?? []) {
      for (const place of offset ? bearings(drawn.cell(offset)) : [region(drawn.grid, drawn.cell(cell))]) {
        const key = `${name} ${place}`;
        const phrase = known.get(key) ?? { text: `${indefinite(name)} ${place}`, denial: `there is no ${key}` };
        known.set(key, phrase);
        phrases.add(phrase);
      }
    }
    return [...phrases];
  };
}

/** A thing is to the left when it is at least as far left as it is up or down. */
function bearings([down, right]: Cell): string[] {
  const [rows, columns] = [Math.abs(down), Math.abs(right)];
  const sides = [
    ...(columns > 0 && columns >= rows ? [right < 0 ? "to its left" : "to its right"] : []),
    ...(rows > 0 && rows >= columns ? [down < 0 ? "above it" : "below it"] : []),
  ];
  const ranges = [
    "",
    ...(Math.max(rows, columns) <= CLOSE ? ["close "] : []),
    ...(rows + columns === 1 ? ["just "] : []),
  ];
  return sides.flatMap((side) => ranges.map((range) => range + side));
}

function ofVector({ features, offset, dtype }: Leaf, frames: readonly Frame[]): Describe {
  const describers = features.map(({ name, categorical, labels }, i) => {
    const subject = `${definite(name)} ${pastOf(name) === "was" ? "is" : "are"}`;
    const phrase = (state: string): Phrase[] => [{ text: `${subject} ${state}`, denial: `${subject} not ${state}` }];
    if (categorical) return (id: number) => phrase(labels?.[id] ?? (dtype === "bool" ? (id ? "on" : "off") : `${id}`));
    const sorted = Float64Array.from(frames, (frame) => frame[offset + i]).sort();
    // The thresholds are the rounded figures that the phrases show, so that a reader can check them.
    const [lower, upper] = [1, 2].map((third) => sorted[Math.floor((third * sorted.length) / 3)]);
    const [low, high] = [Number(figure(lower, upper)), Number(figure(upper, lower))];
    const [under, over] = [phrase(`low (under ${low})`), phrase(`high (over ${high})`)];
    return (value: number) => (value < low ? under : value > high ? over : []);
  });
  return (frame) => describers.flatMap((describe, i) => describe(frame[offset + i]));
}
