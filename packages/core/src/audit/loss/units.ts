// Puts a critic's values in the units of the rewards. A flaw parts the two, so only a gross mismatch is corrected.

import type { Examination } from "../examiner.ts";
import type { Recording } from "../recording.ts";

const USUAL_GAMMA = 0.99;
/** Values that are this many times smaller or larger than the returns were learned from scaled rewards. */
const OTHER_UNITS = 4;

export function gammaOf({ spec }: Examination): number {
  return spec.gamma ?? USUAL_GAMMA;
}

/** For each row, the discounted sum of the rewards from there to the end of its episode's recording. */
export function returnsOf({ count, episodes, rewards }: Recording, gamma: number): Float64Array {
  const returns = new Float64Array(count);
  for (const { first, end } of episodes) {
    for (let row = end - 1, sum = 0; row >= first; row--) returns[row] = sum = (rewards?.[row] ?? NaN) + gamma * sum;
  }
  return returns;
}

/** What these values must be multiplied by to be returns like those. NaN if they never vary, and so say nothing. */
export function unitOf(values: ArrayLike<number>, returns: ArrayLike<number>): number {
  const size = (all: ArrayLike<number>): number =>
    Math.sqrt(Array.from(all).reduce((sum, one) => sum + (one * one || 0), 0) / all.length);
  if (Array.from(values).every((value) => value === values[0] || Number.isNaN(value))) return NaN;
  const ratio = size(returns) / size(values);
  return ratio > 0 && (ratio > OTHER_UNITS || ratio < 1 / OTHER_UNITS) ? ratio : 1;
}
