// The patches that the probes suggest, from wide rules to narrow ones.

import { rowsOfTable, type Table } from "../rules/features.ts";
import type { Described } from "../rules/described.ts";
import { fitRules, scalesOf } from "../rules/fit.ts";
import type { Patch } from "../rules/player.ts";
import { holds, overlap, rowsWithin } from "../rules/rule.ts";
import type { Alternatives } from "./alternatives.ts";
import type { Probes } from "./probes.ts";

/** What a step must gain to be worth a place in a rule, in tempered units. A low price gives wide rules. */
const PRICES = [0.1, 0.25, 0.5, 0.9];
const MIDDLE_PRICE = 0.3;
/** Two rules that share more of their steps than this are as one. */
const ALIKE = 0.75;

/** The likeliest first, from each price in turn. */
export function suggested(
  { features, table }: Described,
  alternatives: readonly Alternatives[],
  probes: Probes,
): Patch[] {
  const scales = scalesOf(features.list, rowsOfTable(table, probes.entries));
  const fits = alternatives.map((_, i) => fitRules(scales, probes.gains[i], PRICES));
  const byPrice = PRICES.map((_, price) =>
    alternatives
      .flatMap(({ correctionOf }, i) => fits[i][price].map((fit) => ({ ...fit, correction: correctionOf(fit.best) })))
      .sort((a, b) => b.score - a.score)
      .map(({ rule, correction }, place) => ({ patch: { rule, correction }, place })),
  );
  return byPrice
    .flat()
    .sort((a, b) => a.place - b.place)
    .map(({ patch }) => patch);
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
  return [...new Map(patches.map((patch) => [JSON.stringify(patch), patch])).values()];
}

/** How a patch's rule scores on the probes at a middle price, with the best option for each class. */
export function supportOf({ rule, correction }: Patch, { table }: Described, { entries, gains }: Probes): number {
  const { options, values, classes } = gains[correction.dimension];
  const within = [...entries.keys()].filter((probe) => holds(rule, table, entries[probe]));
  const sums = new Map<number, number[]>();
  for (const probe of within) {
    const sum = sums.get(classes?.[probe] ?? 0) ?? Array<number>(options).fill(0);
    sums.set(
      classes?.[probe] ?? 0,
      sum.map((total, option) => total + values[probe * options + option]),
    );
  }
  return [...sums.values()].reduce((score, sum) => score + Math.max(0, ...sum), -MIDDLE_PRICE * within.length);
}
