// A miss: a region in which a critic's values stay above or below the rewards that followed.

import { type Estimate, medianOf } from "../intervals.ts";
import type { Recording } from "../recording.ts";
import type { Described } from "../rules/described.ts";
import { holds, type Rule } from "../rules/rule.ts";
import { errorAt, type Forecasts, type Line, lineOf } from "./forecasts.ts";
import { bestRule, FEWEST_UNITS, meanOver, type Split } from "./regions.ts";
import { AS_THEY_ARE, likeliestLine, startingLines } from "./units.ts";

export interface Suspicion {
  rule: Rule;
  /** 1 where it expects too much, and −1 where too little. */
  sign: number;
}

export interface Miss extends Suspicion {
  /** In the direction of the sign. */
  error: Estimate;
  /** What takes its values to the rewards' units outside the region. */
  line: Line;
  /** Entries of the `Described`. */
  inside: number[];
  outside: number[];
}

/** The region that best explains the errors of the fitted entries, of those in which they pass `material`. */
export function suspicionOf(
  described: Described,
  split: Split,
  forecasts: Forecasts,
  material: number,
): Suspicion | undefined {
  const errorOf = (entry: number, line: Line): number => errorAt(forecasts, line, described.rows[entry]);
  const missFrom = (line: Line, sign: number): Miss | undefined => {
    const rule = bestRule(described, split.fitted, (entry) => sign * errorOf(entry, line) - material);
    const miss = rule && measured(described, split, split.fitted, forecasts, { rule, sign });
    return miss && miss.error.value >= material ? miss : undefined;
  };
  const unexplained = ({ inside, outside, line, sign, error }: Miss): number =>
    inside.reduce((sum, entry) => sum + (sign * errorOf(entry, line) - error.value) ** 2, 0) +
    outside.reduce((sum, entry) => sum + errorOf(entry, line) ** 2, 0);
  const bestOf = (misses: (Miss | undefined)[]): Miss | undefined =>
    misses.filter((miss) => miss !== undefined).sort((a, b) => unexplained(a) - unexplained(b))[0];

  const rows = split.fitted.map((entry) => described.rows[entry]);
  const first = bestOf(startingLines(forecasts, rows).flatMap((line) => [missFrom(line, 1), missFrom(line, -1)]));
  // The line that is fitted outside the region is less bent by it, and so shows more of it.
  return first && first.line !== AS_THEY_ARE ? bestOf([first, missFrom(first.line, first.sign)]) : first;
}

/** Undefined unless enough held-out episodes show it, however the values are scaled, and the newest of them too. */
export function confirmed(
  { episodes }: Recording,
  described: Described,
  split: Split,
  forecasts: Forecasts,
  suspicion: Suspicion,
): Miss | undefined {
  const miss = measured(described, split, split.heldOut, forecasts, suspicion);
  if (!miss || miss.error.episodes < FEWEST_UNITS || miss.error.interval[0] <= 0) return undefined;
  const rowOf = (entry: number): number => described.rows[entry];
  // An error that is as large elsewhere is not the region's.
  const elsewhere = meanOver(split, miss.outside, (entry) => miss.sign * errorAt(forecasts, miss.line, rowOf(entry)));
  if (miss.error.interval[0] <= elsewhere.value) return undefined;
  // A line that is fitted outside the region may not reach into it, so the one through all the rows must agree.
  const overall = miss.line === AS_THEY_ARE ? miss.line : lineOf(forecasts, split.heldOut.map(rowOf));
  const error =
    overall && meanOver(split, miss.inside, (entry) => miss.sign * errorAt(forecasts, overall, rowOf(entry)));
  if (!error || error.interval[0] <= 0) return undefined;
  // In training, the critic may have learnt better since.
  const policies = split.heldOut.map((entry) => episodes[described.episodes[entry]].policy);
  const middle = medianOf(policies);
  const lately = measured(
    described,
    split,
    split.heldOut.filter((_, i) => policies[i] >= middle),
    forecasts,
    suspicion,
  );
  return lately && lately.error.value >= miss.error.value / 2 ? miss : undefined;
}

/** On these entries. Undefined if none of them is in the region. */
export function measured(
  { rows, table }: Described,
  split: Pick<Split, "units">,
  entries: readonly number[],
  forecasts: Forecasts,
  { rule, sign }: Suspicion,
): Miss | undefined {
  const inside = entries.filter((entry) => holds(rule, table, entry));
  const outside = entries.filter((entry) => !holds(rule, table, entry));
  if (inside.length === 0) return undefined;
  const lineFor = (some: readonly number[]): Line =>
    likeliestLine(
      forecasts,
      some.map((entry) => rows[entry]),
    );
  // Values that fit the whole run as they are need no rescaling, whatever might suit a part of it better.
  const overall = lineFor(entries);
  const line = overall === AS_THEY_ARE || outside.length < inside.length ? overall : lineFor(outside);
  const error = meanOver(split, inside, (entry) => sign * errorAt(forecasts, line, rows[entry]));
  return { rule, sign, error, line, inside, outside };
}
