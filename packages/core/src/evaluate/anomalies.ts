// Tests the anomaly score on as many real scenes as impossible ones, none of which the model has learned from.

import { createRandom, type Frame, type Layout, locate, type Random } from "@elsewise/gym";
import type { Library } from "../library/library.ts";
import { anomalyScore, type Familiarity } from "../model/anomaly.ts";
import { type LabelledScene, type Threshold, thresholdOf } from "./threshold.ts";

export interface AnomalyTest extends Threshold {
  /** Who says that a scene is impossible: the environment's rules or, where there are none, its being corrupted. */
  labels: "rules" | "corruption";
}

export interface Suspects {
  /** Absent when the environment's rules are not known. */
  breaksRules?(frame: Frame): boolean;
  /** Answers of the published methods that break a rule. They make up as much as half of the impossible scenes. */
  generated: Frame[];
}

/** At most this many real scenes, which hold at most this many values. */
const [MOST_SCENES, MOST_VALUES] = [1000, 2 ** 23];
/** A frame is corrupted afresh this many times at most, until the result is impossible. */
const TRIES = 20;

/** Half of the held-out episodes tune the threshold, and the others test it. */
export function anomalyTestOf(
  library: Library,
  familiarity: Familiarity,
  { breaksRules, generated }: Suspects,
  seed: number,
): AnomalyTest | undefined {
  const { layout, cases } = library;
  const random = createRandom(seed);
  const score = anomalyScore(library, familiarity);
  const sides = new Map(Array.from(familiarity.heldOutGroups, (group, i) => [group, i % 2]));
  const heldOut = [...cases.groups.keys()].filter((row) => sides.has(cases.groups[row]));
  const rows = random.shuffle(heldOut).slice(0, Math.min(MOST_SCENES, Math.ceil(MOST_VALUES / layout.size)));
  const isImpossible = breaksRules ?? ((frame: Frame) => library.nearest(frame, 1)[0].distance > 0);
  const spare = random.shuffle([...generated]);
  const halves: LabelledScene[][] = [[], []];

  rows.forEach((row, i) => {
    const real = library.frame(row);
    let impossible = i % 2 === 0 ? spare.pop() : undefined;
    for (let tries = 0; !impossible && tries < TRIES; tries++) {
      const frame = corrupted(layout, real, library.frame(random.pick(rows)), random);
      if (isImpossible(frame)) impossible = frame;
    }
    if (!impossible) return;
    halves[sides.get(cases.groups[row]) ?? 0].push(
      { anomaly: score(real), impossible: false },
      { anomaly: score(impossible), impossible: true },
    );
  });
  const threshold = thresholdOf(halves[0], halves[1]);
  return threshold && { ...threshold, labels: breaksRules ? "rules" : "corruption" };
}

/** The frame with an element, a cell or a stretch of another frame, or with one of that frame's cells put elsewhere. */
function corrupted(layout: Layout, real: Frame, other: Frame, random: Random): Frame {
  const frame = real.slice();
  const differing = [...real.keys()].filter((position) => real[position] !== other[position]);
  if (differing.length === 0) return frame;
  const position = random.pick(differing);
  const { leaf, feature } = locate(layout, position);
  const { offset, size, grid } = leaf;
  const way = random.pick(grid ? ["element", "stretch", "cell", "cell elsewhere"] : ["element", "stretch"]);
  if (way === "element") frame[position] = other[position];
  else if (way === "stretch" || !grid) frame.set(other.subarray(position, offset + size), position);
  else {
    const from = position - grid.layerOffsets[feature];
    const to = way === "cell" ? from : offset + random.integer(grid.height * grid.width) * grid.cellStride;
    for (const layer of grid.layerOffsets) frame[to + layer] = other[from + layer];
  }
  return frame;
}
