// Where two policies prefer different actions, as a few short rules.

import type { Choices } from "../../simulator/actions.ts";
import { type Estimate, meanOf } from "../intervals.ts";
import { type Described, isHeldOut, sumsByGroup } from "../rules/described.ts";
import { actionAt } from "../rules/examples.ts";
import { rowsOfTable } from "../rules/features.ts";
import { fitRules, scalesOf } from "../rules/fit.ts";
import { type Rule, rowsWithin } from "../rules/rule.ts";
import { sharpened } from "../rules/sharpen.ts";

/** Two policies' flat actions at each described step. */
export interface Preferences {
  choices: Choices;
  actions: [Float64Array, Float64Array];
  /** How far apart they are, from 0 to about 1. */
  gaps: Float64Array;
  /** Whether that counts as acting differently. */
  differs: Uint8Array;
  /** Whether it also stands out from their usual gap. Rules are about these steps. */
  standsOut: Uint8Array;
  /** The same measure for any two flat actions. */
  gapBetween(a: ArrayLike<number>, b: ArrayLike<number>): number;
}

export interface Region {
  rule: Rule;
  /** The described steps within it at which the two differ, and that no earlier region has. */
  entries: number[];
  /** Of all steps, the share within it. */
  share: number;
  /** In the episodes that were not used to find its rule: the share of its steps at which the two differ. */
  differing: Estimate;
}

/** Continuous actions differ if one dimension does by this share of its range. */
export const APART = 0.025;
/** A gap stands out from this many times the median, and always from this share of the range. */
const STANDS_OUT = { medians: 2, share: 0.25 };
const MOST_REGIONS = 3;
/** A further region must hold this share of all the steps at which the two differ. */
const WORTH_TELLING = 0.1;
/** Of the way from the usual rate of differing to always: a step is worth a place in a rule if it is this likely to. */
const PRICES = [0.4, 0.2, 0.1];

export function preferencesOf(choices: Choices, actions: Preferences["actions"]): Preferences {
  const { size } = choices;
  const ranges = Array.from({ length: size }, (_, i) => {
    if (choices.factors) return 1;
    if (choices.high[i] - choices.low[i] < 1e30) return choices.high[i] - choices.low[i] || 1;
    return (
      2 * actions[0].reduce((most, value, at) => (at % size === i ? Math.max(most, Math.abs(value)) : most), 0) || 1
    );
  });
  const gapBetween: Preferences["gapBetween"] = (a, b) =>
    ranges.reduce((most, range, i) => Math.max(most, Math.min(1, Math.abs(a[i] - b[i]) / range)), 0);
  const gaps = new Float64Array(actions[0].length / size).map((_, entry) =>
    gapBetween(actionAt(actions[0], size, entry), actionAt(actions[1], size, entry)),
  );
  const median = gaps.toSorted()[gaps.length >> 1];
  const over = (least: number): Uint8Array => Uint8Array.from(gaps, (gap) => Number(gap > least));
  const differs = over(choices.factors ? 0 : APART);
  const unusual = Math.min(STANDS_OUT.share, Math.max(APART, STANDS_OUT.medians * median));
  return { choices, actions, gaps, gapBetween, differs, standsOut: choices.factors ? differs : over(unusual) };
}

/** If the two differ and no rule says where, there is one region that holds everywhere. */
export function regionsOf(described: Described, { differs, standsOut }: Preferences): Region[] {
  const regions = regionsWithRules(described, standsOut);
  const all = [...differs.keys()];
  const entries = all.filter((entry) => differs[entry]);
  if (regions.length > 0 || entries.length === 0) return regions;
  return [{ rule: [], entries, share: 1, differing: rateOf(described, differs, all, () => true) }];
}

/** Each is found among the steps that the earlier ones leave. */
function regionsWithRules(described: Described, differs: Uint8Array): Region[] {
  const all = [...differs.keys()];
  const total = all.filter((entry) => differs[entry]).length;
  const regions: Region[] = [];
  for (let left = all; regions.length < MOST_REGIONS;) {
    const rule = ruleIn(
      described,
      differs,
      left.filter((entry) => !isHeldOut(described.groups[entry])),
    );
    if (!rule) break;
    const region = regionOf(described, differs, rule, left);
    const within = new Set(rowsWithin(rule, described.table));
    left = left.filter((entry) => !within.has(entry));
    const elsewhere = rateOf(described, differs, left);
    const isClear = region.differing.interval[0] > (left.length > 0 ? elsewhere.interval[1] : 1);
    if (!isClear || (regions.length > 0 && region.entries.length < WORTH_TELLING * total)) break;
    regions.push(region);
  }
  return regions;
}

function regionOf(described: Described, differs: Uint8Array, rule: Rule, left: number[]): Region {
  const within = new Set(rowsWithin(rule, described.table));
  const own = left.filter((entry) => within.has(entry));
  const entries = own.filter((entry) => differs[entry]);
  return { rule, entries, share: within.size / differs.length, differing: rateOf(described, differs, own) };
}

function ruleIn({ features, table: whole }: Described, differs: Uint8Array, entries: number[]): Rule | undefined {
  const usual = entries.filter((entry) => differs[entry]).length / entries.length;
  if (!(usual > 0)) return undefined;
  const table = rowsOfTable(whole, entries);
  const scales = scalesOf(features.list, table);
  const prices = PRICES.map((share) => usual + share * (1 - usual));
  const values = Float64Array.from(entries, (entry) => differs[entry]);
  const fits = fitRules(scales, { options: 1, values }, prices);
  // The highest price that finds a good part of the differences gives the purest rule.
  const rules = prices.flatMap((price, i) =>
    fits[i].slice(0, 1).map(({ rule }) =>
      sharpened(
        rule,
        table,
        scales,
        values.map((value) => value - price),
      ),
    ),
  );
  const found = (rule: Rule): number => rowsWithin(rule, table).filter((row) => values[row]).length;
  return rules.find((rule) => found(rule) >= WORTH_TELLING * usual * entries.length) ?? rules.at(-1);
}

/** The share of these entries that differ, in the wanted groups. Its interval is that of a ratio of two sums. */
function rateOf(described: Described, differs: Uint8Array, entries: number[], wanted = isHeldOut): Estimate {
  const counts = sumsByGroup(described, wanted, entries, () => 1);
  const hits = sumsByGroup(described, wanted, entries, (entry) => differs[entry]);
  const size = meanOf(counts).value;
  if (size === 0) return { value: 0, interval: [0, 1], episodes: counts.length };
  const value = meanOf(hits).value / size;
  const { interval, episodes } = meanOf(hits.map((hit, i) => value + (hit - value * counts[i]) / size));
  return { value, interval: [Math.max(0, interval[0]), Math.min(1, interval[1])], episodes };
}
