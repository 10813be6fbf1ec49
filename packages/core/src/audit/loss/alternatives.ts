// The other ways to act that are tried, for each factor or dimension of the action.

import type { Choices } from "../../simulator/actions.ts";
import type { Adjustment, Correction } from "../../simulator/override.ts";

/** A fit gives each class of rows one option, or -1. */
export interface Alternatives {
  dimension: number;
  /** Each option, taken whatever the agent prefers. */
  options: Correction[];
  /** The class of a row in which the agent prefers this. */
  classOf(preferred: number): number;
  correctionOf(best: readonly number[]): Correction;
  /** Corrections that are a little different. */
  near(correction: Correction): Correction[];
}

/** Of more choices than this, those that the recording has most often are tried. */
const MOST_CHOICES = 18;
/** An adjustment moves an action by this share of the way from the middle of its range to an end. */
const NUDGE = 0.7;

/** `recorded` holds flat actions. */
export function alternativesOf(choices: Choices, recorded: Float64Array): Alternatives[] {
  return Array.from({ length: choices.size }, (_, dimension) => {
    const taken = recorded.filter((value, i) => i % choices.size === dimension && Number.isFinite(value));
    if (choices.factors) return replacements(dimension, choices.starts[dimension], choices.factors[dimension], taken);
    const [low, high] = [choices.low[dimension], choices.high[dimension]];
    if (high - low < 1e30) return adjustments(dimension, (low + high) / 2, (high - low) / 2);
    return adjustments(dimension, 0, taken.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1);
  });
}

function replacements(dimension: number, start: number, size: number, taken: Float64Array): Alternatives {
  const all = Array.from({ length: size }, (_, i) => start + i);
  const counts = new Float64Array(size);
  for (const choice of taken) counts[choice - start]++;
  const tried = all.toSorted((a, b) => counts[b - start] - counts[a - start]).slice(0, MOST_CHOICES);
  const of = (pairs: number[][]): Correction => ({
    dimension,
    replace: Object.fromEntries(pairs.filter(([own, other]) => other !== undefined && other !== own)),
  });
  return {
    dimension,
    options: tried.map((other) => of(all.map((own) => [own, other]))),
    // The rarer choices share a last class, which is never replaced.
    classOf: (preferred) => (tried.includes(preferred) ? tried.indexOf(preferred) : tried.length),
    correctionOf: (best) => of(tried.map((own, i) => [own, tried[best[i]]])),
    near(correction) {
      const replace = "replace" in correction ? correction.replace : {};
      const changed = (own: number, other: number): Correction =>
        of(tried.map((one) => [one, one === own ? other : replace[one]]));
      return tried.flatMap((own) =>
        tried.filter((other) => other !== (replace[own] ?? own)).map((other) => changed(own, other)),
      );
    },
  };
}

function adjustments(dimension: number, middle: number, reach: number): Alternatives {
  const round = (value: number): number => Number(value.toPrecision(3));
  /** Scaled about the middle of the range, then moved by a share of the reach. */
  const of = (scale: number, move: number): Adjustment => ({
    ...{ dimension, scale },
    offset: round((1 - scale) * middle + move * reach),
  });
  const options = [of(1, NUDGE), of(1, -NUDGE), of(-1, 0)];
  const others = [of(0, -1), of(0, 0), of(0, 1), ...[0.5, 2].flatMap((by) => [of(1, by * NUDGE), of(1, -by * NUDGE)])];
  return {
    dimension,
    options,
    classOf: () => 0,
    correctionOf: ([best]) => options[best],
    near: () => [...options, ...others],
  };
}
