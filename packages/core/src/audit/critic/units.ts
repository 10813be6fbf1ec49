// Whether a critic's values are in the rewards' units, and if not, the line that takes them there.

import { medianOf } from "../intervals.ts";
import { errorAt, type Forecasts, type Line, lineOf } from "./forecasts.ts";

export const AS_THEY_ARE: Line = { scale: 1, shift: 0 };

/** The values are taken as they are, unless a line cuts their typical error to this share. */
const BETTER = 0.7;
const KEPT_SHARE = 0.7;

export function likeliestLine(forecasts: Forecasts, rows: readonly number[]): Line {
  const line = lineOf(forecasts, rows);
  if (!line) return AS_THEY_ARE;
  const typicalError = (one: Line): number => medianOf(rows.map((row) => Math.abs(errorAt(forecasts, one, row))));
  return typicalError(line) < BETTER * typicalError(AS_THEY_ARE) ? line : AS_THEY_ARE;
}

/**
 * Lines from which to look for a region in which the critic is wrong. One in which it is far off would bend the line
 * through all the rows, and mostly has the highest values, or the lowest.
 */
export function startingLines(forecasts: Forecasts, rows: readonly number[]): Line[] {
  const byValue = rows.toSorted((a, b) => forecasts.value[a] - forecasts.value[b]);
  const kept = Math.ceil(KEPT_SHARE * rows.length);
  const parts = [rows, byValue.slice(0, kept), byValue.slice(-kept)];
  return [...new Set(parts.map((part) => likeliestLine(forecasts, part)))];
}
