// The pose of a body: the features whose change from step to step is another feature, their velocity.
//
// Floors and joints confine a pose, while a push can give it almost any velocity. Beside the velocities, which fill most
// of the odiff between real frames, a foot that has sunk into the floor would go unnoticed. So a pose has its own reach.

import type { Frame } from "@elsewise/gym";
import type { Library } from "../../library/library.ts";
import { apart } from "../../library/odiff.ts";
import type { Element } from "./elements.ts";
import { centred, dot } from "./polynomials.ts";

/** A frame, and the next of its episode. */
export type Step = [Frame, Frame];

const [SAMPLE_STEPS, FEWEST_STEPS] = [1000, 100];
/** How well a change must correlate with the velocity. Impacts between two steps keep that well below one. */
const LEAST_CORRELATION = 0.8;
/** Three features place one rigid thing in a plane, which has no joint. Among more elements, looking is too slow. */
const [FEWEST_FEATURES, MOST_ELEMENTS] = [4, 1024];

/** The positions of the pose in a frame, or none. */
export function poseOf(elements: Element[], steps: Step[]): number[] {
  const continuous = elements.filter(({ levels }) => !levels).map(({ position }) => position);
  if (steps.length < FEWEST_STEPS || continuous.length > MOST_ELEMENTS) return [];
  const directions = (of: (before: Frame, after: Frame) => number): Float64Array => {
    const column = centred(
      Float64Array.from(steps, ([before, after]) => of(before, after)),
      steps.length,
    );
    const length = Math.sqrt(dot(column, column));
    return column.map((value) => value / length);
  };
  const changes = continuous.map((at) => directions((before, after) => after[at] - before[at]));
  const means = continuous.map((at) => directions((before, after) => after[at] + before[at]));
  const pose = continuous.filter((_, i) => means.some((mean) => Math.abs(dot(changes[i], mean)) >= LEAST_CORRELATION));
  return pose.length >= FEWEST_FEATURES && pose.length < continuous.length ? pose : [];
}

/** The odiff at the positions that a share of the steps stay within. */
export function strideOf({ metric }: Library, positions: number[], steps: Step[], share: number): number {
  const strides = Float64Array.from(steps, ([before, after]) =>
    positions.reduce((sum, at) => sum + apart(metric[at], before[at], after[at]), 0),
  );
  return strides.sort()[Math.floor(share * strides.length)];
}

/** A sample, from among the rows. */
export function stepsIn(library: Library, rows: number[]): Step[] {
  const { groups } = library.cases;
  const latest = new Map<number, number>();
  const pairs: [number, number][] = [];
  for (const row of rows) {
    const before = latest.get(groups[row]);
    if (before !== undefined) pairs.push([before, row]);
    latest.set(groups[row], row);
  }
  const stride = Math.ceil(pairs.length / SAMPLE_STEPS);
  return pairs.filter((_, i) => i % stride === 0).map(([a, b]) => [library.frame(a), library.frame(b)]);
}
