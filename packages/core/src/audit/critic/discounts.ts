// The discounts that a critic may have been trained with, for a run that does not say.

import type { Recording } from "../recording.ts";
import type { Beliefs } from "./beliefs.ts";
import { explainedBy, type Forecasts, forecastsOf, lineOf, rowsOf } from "./forecasts.ts";
import { AS_THEY_ARE, likeliestLine } from "./units.ts";

const DISCOUNTS = [0.5, 0.9, 0.95, 0.98, 0.99, 0.995, 0.998, 0.999, 1];
const USUAL_DISCOUNT = 0.99;
/** A discount is plausible if the values foretell nearly as much of the variance under it as under the best. */
const NEARLY_AS_WELL = 0.1;
/** So many rows tell the discounts apart. */
const MOST_ROWS = 10_000;

/** Under the run's discount or, if it has none, under each that is plausible, the likeliest first. */
export function plausibleForecasts(recording: Recording, { value, explored }: Beliefs, gamma?: number): Forecasts[] {
  if (!value || !recording.rewards) return [];
  if (gamma !== undefined) return [forecastsOf(recording, value, gamma, explored)];
  const stride = Math.ceil(recording.count / MOST_ROWS);
  const fits = DISCOUNTS.flatMap((discount) => {
    const forecasts = forecastsOf(recording, value, discount, explored);
    const rows = rowsOf(forecasts, recording.episodes).filter((_, i) => i % stride === 0);
    const line = lineOf(forecasts, rows);
    const explained = line && line.scale > 0 ? explainedBy(forecasts, line, rows) : NaN;
    if (!Number.isFinite(explained)) return [];
    return [{ forecasts, explained, inUnits: likeliestLine(forecasts, rows) === AS_THEY_ARE }];
  }).sort((a, b) => b.explained - a.explained);
  const bestOf = (some: typeof fits): Forecasts[] =>
    some.filter((fit) => fit.explained >= some[0].explained - NEARLY_AS_WELL).map((fit) => fit.forecasts);
  const inUnits = fits.filter((fit) => fit.inUnits);
  if (inUnits.length > 0) return bestOf(inUnits);
  // The near future is always the easier to foretell, so with the scale unknown too, the best fit cannot be trusted alone.
  const others = bestOf(fits).filter((forecasts) => forecasts.gamma !== USUAL_DISCOUNT);
  return [forecastsOf(recording, value, USUAL_DISCOUNT, explored), ...others];
}
