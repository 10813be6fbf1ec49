// The patches that the probes suggest, from wide rules to narrow ones.

import { rowsOfTable, type Table } from "../rules/features.ts";
import type { Described } from "../rules/described.ts";
import { fitRules, type Gains, scalesOf } from "../rules/fit.ts";
import type { Patch } from "../rules/player.ts";
import { overlap, rowsWithin } from "../rules/rule.ts";
import { sharpened } from "../rules/sharpen.ts";
import type { Alternatives } from "./alternatives.ts";
import type { Probes } from "./probes.ts";

/** What a step must gain to be worth a place in a rule, in tempered units. A low price gives wide rules. */
const PRICES = [0.35, 0.5, 0.25, 0.1, 0.9];
/** The best rules at the first so many prices are the favourites. */
const FAVOURITES = 3;
/** Two rules that share more of their steps than this are as one. */
const ALIKE = 0.75;

export interface Suggestions {
  /** The best at each of a few middle prices, with their bounds off the grid. */
  favourites: Patch[];
  /** The likeliest first, from each price in turn. */
  others: Patch[];
}

export function suggested(
  { features, table: whole }: Described,
  alternatives: readonly Alternatives[],
  probes: Probes,
): Suggestions {
  const table = rowsOfTable(whole, probes.entries);
  const scales = scalesOf(features.list, table);
  const fits = alternatives.map((_, i) => fitRules(scales, probes.gains[i], PRICES));
  const byPrice = PRICES.map((_, price) =>
    alternatives
      .flatMap(({ correctionOf }, i) =>
        fits[i][price].map((fit) => ({ ...fit, gains: probes.gains[i], correction: correctionOf(fit.best) })),
      )
      .sort((a, b) => b.score - a.score),
  );
  const favourites = byPrice.slice(0, FAVOURITES).flatMap((list, price) =>
    list.slice(0, 1).map(({ rule, best, gains, correction }) => ({
      rule: sharpened(rule, table, [], gainsBy(best, gains, PRICES[price])),
      correction,
    })),
  );
  const others = byPrice
    .flatMap((list) => list.map(({ rule, correction }, place) => ({ patch: { rule, correction }, place })))
    .sort((a, b) => a.place - b.place)
    .map(({ patch }) => patch);
  return { favourites, others };
}

/** The first `most` that are not like an earlier one. */
export function distinct(patches: readonly Patch[], table: Table, most: number, alike = ALIKE): Patch[] {
  const kept: { patch: Patch; rows: number[] }[] = [];
  for (const patch of patches) {
    if (kept.length === most) break;
    const rows = rowsWithin(patch.rule, table);
    const isLike = (other: (typeof kept)[number]): boolean =>
      other.patch.correction.dimension === patch.correction.dimension && overlap(other.rows, rows) > alike;
    if (!kept.some(isLike)) kept.push({ patch, rows });
  }
  return kept.map(({ patch }) => patch);
}

export function unique(patches: readonly Patch[]): Patch[] {
  const keys = patches.map((patch) => JSON.stringify(patch));
  return patches.filter((_, i) => keys.indexOf(keys[i]) === i);
}

/** What each row gains by the option that is `best` for its class, less the price. */
function gainsBy(best: readonly number[], { options, values, classes }: Gains, price: number): Float64Array {
  return new Float64Array(values.length / options).map((_, row) => {
    const option = best[classes?.[row] ?? 0];
    return (option < 0 ? 0 : values[row * options + option]) - price;
  });
}
