// Whether a critic's values are in the rewards' units, and if not, the line that takes them there.

import { medianOf } from "../failure/failed.ts";
import { errorAt, type Forecasts, type Line, lineOf } from "./forecasts.ts";

export const AS_THEY_ARE: Line = { scale: 1, shift: 0 };

/** The values are taken as they are, unless a line cuts their typical error to this share. */
const BETTER = 0.7;
const TRIMMINGS = 6;
const KEPT_SHARE = 0.7;

export function likeliestLine(forecasts: Forecasts, rows: readonly number[]): Line {
  return preferred(forecasts, rows, lineOf(forecasts, rows));
}

/** The same for the rows that it fits best, so that a region in which the critic is far off does not bend it. */
export function robustLine(forecasts: Forecasts, rows: readonly number[]): Line {
  const byValue = rows.toSorted((a, b) => forecasts.value[a] - forecasts.value[b]);
  const kept = Math.ceil(KEPT_SHARE * rows.length);
  // Such a region mostly has the highest values, or the lowest.
  const lines = [rows, byValue.slice(0, kept), byValue.slice(-kept)].flatMap((first) => {
    let line = lineOf(forecasts, first);
    for (let i = 0; line && i < TRIMMINGS; i++) {
      const sizes = sizesOf(forecasts, line, rows);
      const most = Float64Array.from(sizes).sort()[kept - 1];
      line = lineOf(forecasts, rows.filter((_, at) => sizes[at] <= most));
    }
    return line ? [{ line, error: medianOf(sizesOf(forecasts, line, rows)) }] : [];
  });
  return preferred(forecasts, rows, lines.sort((a, b) => a.error - b.error)[0]?.line);
}

function preferred(forecasts: Forecasts, rows: readonly number[], line?: Line): Line {
  if (!line) return AS_THEY_ARE;
  const [rescaled, plain] = [line, AS_THEY_ARE].map((one) => medianOf(sizesOf(forecasts, one, rows)));
  return rescaled < BETTER * plain ? line : AS_THEY_ARE;
}

function sizesOf(forecasts: Forecasts, line: Line, rows: readonly number[]): number[] {
  return rows.map((row) => Math.abs(errorAt(forecasts, line, row)));
}
