// Splits a library into the rows that the model learns from and those that measure it.

import type { Random } from "@elsewise/gym";
import { gapOf, gapSamples } from "../kinds/vector/neighbours.ts";
import { mix } from "../library/hash.ts";
import type { Library } from "../library/library.ts";
import type { Examples } from "./fit.ts";

export interface Split {
  training: number[];
  heldOut: number[];
  /** For a position in `heldOut`: the odiff to the nearest training row outside grids, or NaN if it was not sampled. */
  gapOf(index: number): number;
}

const HELD_OUT_SHARE = 0.05;
/** Error is measured on at most this many frames, and this many observation values. */
const [MOST_FRAMES, MOST_VALUES] = [8192, 2 ** 23];

/** Whole episodes are held out, since neighbouring steps are nearly the same. */
export function split(library: Library, seed: number, random: Random): Split {
  const { groups } = library.cases;
  // Ranked by a hash, so that an episode stays on its side from one round to the next.
  const rank = (group: number): number => mix(mix(seed, group), 0);
  const ranked = [...new Set(groups)].sort((a, b) => rank(a) - rank(b));
  const held = new Set(ranked.slice(0, Math.ceil(HELD_OUT_SHARE * ranked.length)));
  const isTraining = (row: number): boolean => !held.has(groups[row]);

  const rows = library.usualRows();
  const training = rows.filter(isTraining);
  const most = Math.min(MOST_FRAMES, Math.ceil(MOST_VALUES / library.layout.size));
  const heldOut = random.shuffle(rows.filter((row) => !isTraining(row))).slice(0, most);
  const sampled = gapSamples(library);
  return {
    training: training.length > 0 ? training : heldOut,
    heldOut,
    gapOf: (i) => (i < sampled ? gapOf(library, library.frame(heldOut[i]), { row: isTraining }) : NaN),
  };
}

export function examplesOf(library: Library, rows: number[]): Examples {
  const frame = library.frame(0);
  return { count: rows.length, frame: (i) => library.frame(rows[i], frame), yOf: (i) => library.y(rows[i]) };
}
