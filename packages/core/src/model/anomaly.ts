// The anomaly score: how surprising a scene would be in a new episode, in nats. It knows no environment's rules.
//
// A grid or an image is read as several families of patterns. A scene with a pattern that training never saw scores
// −ln p for that family, where p is the share of frames that have a pattern which no other episode has (Good–Turing).
// So a new board means nothing in a game of countless boards, and much in one that has a few hundred.
// Vectors add their distance to the nearest training frame, over the mean distance from one episode to the others.

import { createRandom, type Frame, type Random } from "@elsewise/gym";
import { gapOf } from "../kinds/vector/neighbours.ts";
import type { Library } from "../library/library.ts";
import { type Split, split } from "./holdout.ts";
import { FAMILIES, patternReader, type Patterns } from "./patterns.ts";

/** Plain data, as a snapshot stores it. */
export interface Familiarity {
  /** For each grid or image, the families in which a new pattern is rare, with their patterns in rising order. */
  leaves: { leaf: number; families: { name: keyof Patterns; seen: Int32Array; surprise: number }[] }[];
  usualGap: number;
  /** The episodes that it has not learned from. */
  heldOutGroups: Uint32Array;
}

/** It learns from frames until they hold this many values, or this many cells that differ from the background. */
const [MOST_VALUES, MOST_CELLS] = [2 ** 24, 2 ** 19];
const LEAST_SURPRISE = 1;
const GAP_SAMPLES = 64;
/** In place of an episode: a pattern that several have. */
const SHARED = -1;

export function learnFamiliarity(library: Library, { training, heldOut }: Split, random: Random): Familiarity {
  const { layout, cases } = library;
  const { groups } = cases;
  const rows = random.shuffle([...training]).slice(0, Math.ceil(MOST_VALUES / layout.size));
  const grids = [...layout.leaves.keys()].filter((leaf) => layout.leaves[leaf].grid);
  const gaps = rows
    .slice(0, GAP_SAMPLES)
    .map((row) => gapOf(library, library.frame(row), { row: (other) => groups[other] !== groups[row] }));
  return {
    leaves: grids.map((leaf) => ({ leaf, families: familiesOf(library, leaf, rows) })),
    usualGap: gaps.reduce((a, b) => a + b) / gaps.length,
    heldOutGroups: Uint32Array.from(new Set(heldOut.map((row) => groups[row]))),
  };
}

/** The snapshot's own or, where it has none, what its library teaches. */
export function familiarityOf(library: Library, stored: Familiarity | undefined): Familiarity {
  const random = createRandom(0);
  return stored ?? learnFamiliarity(library, split(library, 0, random), random);
}

function familiesOf(library: Library, leaf: number, rows: number[]): Familiarity["leaves"][number]["families"] {
  const [read, frame] = [patternReader(library, leaf), library.frame(0)];
  const frames: Patterns[] = [];
  for (let cells = 0; frames.length < rows.length && cells < MOST_CELLS;) {
    const patterns = read(library.frame(rows[frames.length], frame));
    frames.push(patterns);
    cells += patterns.places.length;
  }
  return FAMILIES.flatMap((name) => {
    const episodes = new Map<number, number>();
    frames.forEach((patterns, i) => {
      const group = library.cases.groups[rows[i]];
      for (const pattern of patterns[name]) {
        const known = episodes.get(pattern);
        if (known !== group && known !== SHARED) episodes.set(pattern, known === undefined ? group : SHARED);
      }
    });
    const novel = frames.filter((patterns) => patterns[name].some((pattern) => episodes.get(pattern) !== SHARED));
    const surprise = -Math.log((novel.length + 1) / (frames.length + 1));
    return surprise < LEAST_SURPRISE ? [] : [{ name, surprise, seen: Int32Array.from(episodes.keys()).sort() }];
  });
}

export function anomalyScore(library: Library, familiarity: Familiarity): (frame: Frame) => number {
  const { leaves, usualGap, heldOutGroups } = familiarity;
  const readers = leaves.map(({ leaf }) => patternReader(library, leaf));
  const heldOut = new Set(heldOutGroups);
  const training = { row: (row: number) => !heldOut.has(library.cases.groups[row]) };
  return (frame) => {
    // Where episodes repeat each other exactly, a gap counts in odiff.
    let score = gapOf(library, frame, training) / (usualGap || 1);
    leaves.forEach(({ families }, i) => {
      const patterns = readers[i](frame);
      for (const { name, seen, surprise } of families) {
        if (!patterns[name].every((pattern) => holds(seen, pattern))) score += surprise;
      }
    });
    return score;
  };
}

function holds(rising: Int32Array, value: number): boolean {
  let [low, high] = [0, rising.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (rising[middle] < value) low = middle + 1;
    else high = middle;
  }
  return rising[low] === value;
}
