// The centre and the natural size of each column of outcomes.

import type { Library } from "./library.ts";
import { widthOf } from "./outcomes.ts";

/** An outcome is `centre + scale ×` what the model gives for its column. */
export interface OutcomeScales {
  centres: number[];
  scales: number[];
}

/** Numeric outcomes go to [−1, 1]. The scores of one outcome's classes share a scale, so that they stay comparable. */
export function outcomeScalesOf(library: Library): OutcomeScales {
  const { y, schema } = library.cases;
  const rows = library.usualRows();
  const scales: OutcomeScales = { centres: [], scales: [] };
  for (const outcome of schema.outcomes) {
    let [centre, scale] = [(outcome.low + outcome.high) / 2, (outcome.high - outcome.low) / 2];
    if (outcome.classes) {
      let [squares, count] = [0, 0];
      for (const row of rows) {
        const at = row * schema.width + outcome.column;
        for (let i = at; i < at + widthOf(outcome) && !Number.isNaN(y[i]); i++, count++) squares += y[i] ** 2;
      }
      [centre, scale] = [0, Math.sqrt(squares / count)];
    }
    scales.centres.push(...Array<number>(widthOf(outcome)).fill(centre));
    scales.scales.push(...Array<number>(widthOf(outcome)).fill(scale || 1));
  }
  return scales;
}
