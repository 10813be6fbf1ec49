// A standing correction of an agent: where its observation is within some bounds, one part of its action is changed.

import type { Choices } from "./actions.ts";

/** For one factor of a discrete action, the choice to take in place of each that is named. */
export interface Replacement {
  dimension: number;
  replace: Record<string, number>;
}

/** For one dimension of a continuous action: scale × action + offset, within its bounds. */
export interface Adjustment {
  dimension: number;
  scale: number;
  offset: number;
}

export type Correction = Replacement | Adjustment;

/** As plain data, so that a worker that runs the agent itself can apply it, without a message at each step. */
export interface Override {
  /** Each is on one element of one leaf, and includes its ends. */
  bounds: { leaf: number; index: number; low: number | null; high: number | null }[];
  correction: Correction;
}

/** What the corrected dimension becomes. A choice that the mask forbids is not taken. */
export function corrected(value: number, correction: Correction, choices: Choices, mask?: ArrayLike<number>): number {
  const { dimension } = correction;
  if ("replace" in correction) {
    const other = correction.replace[value] ?? value;
    if (!mask || !choices.factors) return other;
    const first = choices.factors.slice(0, dimension).reduce((sum, size) => sum + size, 0);
    return mask[first + other - choices.starts[dimension]] ? other : value;
  }
  const moved = correction.scale * value + correction.offset;
  return choices.factors ? value : Math.min(choices.high[dimension], Math.max(choices.low[dimension], moved));
}
