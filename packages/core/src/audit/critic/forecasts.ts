// A critic's values beside the discounted rewards that followed.
//
//   error = (a·V + b) − [ Σ γᵏ·r + γⁿ·(a·V_cut + b) ]
//
// The line a·V + b puts the value in the rewards' units, since training often rescales rewards. An episode that was
// cut off after n steps, or in which a Q-learner then explored, is completed with the critic's own value there. For a
// critic that is right the mean error is then zero in any region, which it would not be if such episodes were left out.

import { spreadOf } from "../../library/outcomes.ts";
import type { RecordedEpisode, Recording } from "../recording.ts";

export interface Forecasts {
  gamma: number;
  /** By row. */
  value: Float64Array;
  /** Σ γᵏ·r, γⁿ and V_cut. γⁿ is 0 where the episode terminated. */
  earned: Float64Array;
  left: Float64Array;
  atCut: Float64Array;
}

export interface Line {
  scale: number;
  shift: number;
}

export function forecastsOf(
  recording: Recording,
  value: Float64Array,
  gamma: number,
  explored?: Uint8Array,
): Forecasts {
  const { count, episodes, rewards } = recording;
  const [earned, left, atCut] = [new Float64Array(count), new Float64Array(count), new Float64Array(count)];
  for (const { first, end, ending } of episodes) {
    let [sum, weight, cut] = [0, 0, 0];
    for (let row = end - 1; row >= first; row--) {
      const isCut = explored?.[row] || (row === end - 1 && ending !== "terminated");
      if (isCut) [sum, weight, cut] = [0, 1, value[row]];
      else [sum, weight] = [(rewards?.[row] ?? NaN) + gamma * sum, gamma * weight];
      [earned[row], left[row], atCut[row]] = [sum, weight, cut];
    }
  }
  return { gamma, value, earned, left, atCut };
}

export function errorAt(forecasts: Forecasts, line: Line, row: number): number {
  return line.scale * forecasts.value[row] + line.shift - outcomeAt(forecasts, line, row);
}

/** The discounted return that followed. */
export function outcomeAt({ earned, left, atCut }: Forecasts, { scale, shift }: Line, row: number): number {
  return earned[row] + left[row] * (scale * atCut[row] + shift);
}

/** The rows of these episodes that have all that an error needs. */
export function rowsOf({ value, earned, atCut }: Forecasts, episodes: readonly RecordedEpisode[]): number[] {
  const rows: number[] = [];
  for (const { first, end } of episodes) {
    for (let row = first; row < end; row++) if (Number.isFinite(value[row] + earned[row] + atCut[row])) rows.push(row);
  }
  return rows;
}

/** The line under which these rows' errors sum to zero, and do not grow with the value. Undefined if they tell none. */
export function lineOf({ value, earned, left, atCut }: Forecasts, rows: readonly number[]): Line | undefined {
  const mean = rows.reduce((sum, row) => sum + value[row], 0) / rows.length;
  // Two equations in a and b: Σ w·(a·x + b·u − earned) = 0, for w = 1 and for w = V − mean V.
  const [plain, weighted] = [(): number => 1, (row: number): number => value[row] - mean].map((weightAt) => {
    const sums = { x: 0, u: 0, earned: 0 };
    for (const row of rows) {
      const weight = weightAt(row);
      sums.x += weight * (value[row] - left[row] * atCut[row]);
      sums.u += weight * (1 - left[row]);
      sums.earned += weight * earned[row];
    }
    return sums;
  });
  const varies = rows.some((row) => value[row] !== value[rows[0]]);
  const scale = varies
    ? (weighted.earned * plain.u - plain.earned * weighted.u) / (weighted.x * plain.u - plain.x * weighted.u)
    : 0;
  const shift = (plain.earned - scale * plain.x) / plain.u;
  return Number.isFinite(scale + shift) ? { scale, shift } : undefined;
}

/** The share of the variance of what followed that the values foretell, from the rows that saw most of it. */
export function explainedBy(forecasts: Forecasts, line: Line, rows: readonly number[]): number {
  const seen = rows.filter((row) => forecasts.left[row] <= 0.5);
  const deviation = deviationOf(forecasts, line, seen);
  const missed = seen.reduce((sum, row) => sum + errorAt(forecasts, line, row) ** 2, 0) / seen.length;
  return 1 - missed / deviation ** 2;
}

/** Of the discounted returns that followed. */
export function deviationOf(forecasts: Forecasts, line: Line, rows: readonly number[]): number {
  return spreadOf(Float64Array.from(rows, (row) => outcomeAt(forecasts, line, row)))?.deviation ?? NaN;
}
