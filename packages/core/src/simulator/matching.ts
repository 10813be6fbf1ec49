// Whether a simulator is the one that the run was recorded in. Nothing is concluded from one that is not.

import { isDeepStrictEqual } from "node:util";
import { ElsewiseError, type RunSpec } from "@elsewise/client";
import { isFloat, type Layout, locate } from "@elsewise/gym";
import { choicesOf } from "./actions.ts";
import type { Copy } from "./copy.ts";
import type { Episode } from "./episodes.ts";
import type { Trajectory } from "./types.ts";

/** A recording may hold doubles as floats, or as text with six digits. */
const CLOSE_WITHIN = 1e-5;
/** Rewards that are within this share of the simulator's are the same, but for rounding. */
const SAME_REWARDS_WITHIN = 0.01;

export function checkSpaces(name: string, copy: Copy, layout: Layout, { action_space }: RunSpec): void {
  const refuse = (why: string): ElsewiseError =>
    new ElsewiseError("bad_input", `the simulator ${name} does not match the run: ${why}`);
  const sizesOf = (shapes: number[][]): string => shapes.map((shape) => shape.reduce((a, b) => a * b, 1)).join();
  const textOf = (shapes: number[][]): string => shapes.map((shape) => `(${shape.join(", ")})`).join(" and ");
  const recorded = layout.leaves.map(({ shape }) => shape);
  if (sizesOf(copy.shapes) !== sizesOf(recorded)) {
    throw refuse(`its observations have the shape ${textOf(copy.shapes)}, and the run's ${textOf(recorded)}`);
  }
  if (!action_space) throw new ElsewiseError("bad_input", "the run has no actions, so no simulator can play it again");
  const [has, needs] = [copy.actionSpace, action_space].map(choicesOf);
  if (has.size !== needs.size) throw refuse(`its actions have ${has.size} elements, and the run's ${needs.size}`);
  const [kind, recordedKind] = [has, needs].map(({ factors }) => (factors ? "discrete" : "continuous"));
  if (kind !== recordedKind) throw refuse(`its actions are ${kind}, and the run's ${recordedKind}`);
}

/** The first way in which a replay of the episode from that time, with all its observations, is not the recording. */
export async function departure(
  layout: Layout,
  episode: Episode,
  from: number,
  replay: Trajectory,
): Promise<string | undefined> {
  let row = 0;
  for await (const recorded of episode.rows(from, from + replay.observed)) {
    const [time, step] = [from + row, episode.steps[from + row]];
    for (const [index, { dtype, offset, size }] of layout.leaves.entries()) {
      const shown = replay.observations[index].subarray(row * size, (row + 1) * size);
      const stored = recorded.observations[index].subarray(recorded.row * size, (recorded.row + 1) * size);
      if (isDeepStrictEqual(shown, stored)) continue;
      const i = shown.findIndex((value, j) => value !== stored[j] && !(isFloat(dtype) && isClose(value, stored[j])));
      if (i < 0) continue;
      const { leaf, feature } = locate(layout, offset + i);
      return `at step ${step}, ${leaf.features[feature].name} is ${shown[i]}, and was ${stored[i]}`;
    }
    if (row === replay.rewards.length) break;
    const ends = row === replay.rewards.length - 1 && (replay.terminated || replay.truncated);
    if (ends && time < episode.steps.length - 1) return `it ends at step ${step}, where the recording goes on`;
    row++;
  }
  return undefined;
}

export function isSameTrajectory(a: Trajectory, b: Trajectory): boolean {
  const same = (x: ArrayLike<number>, y: ArrayLike<number>): boolean =>
    x.length === y.length && Array.prototype.every.call(x, (value, i) => Object.is(value, y[i]));
  return same(a.rewards, b.rewards) && a.observations.every((column, i) => same(column, b.observations[i]));
}

/** How many times as large the simulator's rewards are as the recorded ones, which training may have scaled. */
export function rewardScaleOf(simulated: Iterable<number>, recorded: Iterable<number>): number {
  const sizeOf = (rewards: Iterable<number>): number => [...rewards].reduce((sum, one) => sum + Math.abs(one), 0);
  const scale = sizeOf(simulated) / sizeOf(recorded);
  return scale > 0 && Number.isFinite(scale) && Math.abs(scale - 1) > SAME_REWARDS_WITHIN ? scale : 1;
}

export function isClose(a: number, b: number): boolean {
  return Object.is(a, b) || Math.abs(a - b) <= CLOSE_WITHIN * Math.max(1, Math.abs(b));
}
