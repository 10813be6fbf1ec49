// A rule: a few bounds on named features, all of which must hold.

import type { When } from "@elsewise/client";
import { definite, listed, pastOf } from "../../english/grammar.ts";
import type { RuleFeature, Table } from "./features.ts";

/** It includes its ends, which may be infinite. */
export interface Condition {
  feature: number;
  low: number;
  high: number;
}

export type Rule = readonly Condition[];

export function holds(rule: Rule, table: Table, row: number): boolean {
  return rule.every(({ feature, low, high }) => table[feature][row] >= low && table[feature][row] <= high);
}

export function rowsWithin(rule: Rule, table: Table): number[] {
  const rows: number[] = [];
  for (let row = 0; row < (table[0]?.length ?? 0); row++) if (holds(rule, table, row)) rows.push(row);
  return rows;
}

/** The rows that two rising lists share, as a share of those in either. */
export function overlap(a: readonly number[], b: readonly number[]): number {
  let both = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) both++;
    if (a[i] <= b[j]) i++;
    else j++;
  }
  return both / Math.max(1, a.length + b.length - both);
}

export function whenOf(rule: Rule, features: readonly RuleFeature[]): When {
  const finite = (bound: number): number | null => (Number.isFinite(bound) ? bound : null);
  return Object.fromEntries(
    merged(rule).map(({ feature, low, high }) => [features[feature].name, [finite(low), finite(high)]]),
  );
}

/** Undefined if it names a feature that is not among these. */
export function ruleOf(when: When, features: readonly RuleFeature[]): Rule | undefined {
  const rule = Object.entries(when).map(([name, [low, high]]) => ({
    feature: features.findIndex((feature) => feature.name === name),
    low: low ?? -Infinity,
    high: high ?? Infinity,
  }));
  return rule.some(({ feature }) => feature < 0) ? undefined : rule;
}

/** "where the height is at most 0.2 and there is a wall to its left", or "everywhere". */
export function ruleText(rule: Rule, features: readonly RuleFeature[]): string {
  if (rule.length === 0) return "everywhere";
  return `where ${listed(merged(rule).map((condition) => conditionText(condition, features[condition.feature])))}`;
}

/** The number with the fewest digits that is above `low` and below `high`, or else `high`. */
export function roundBetween(low: number, high: number): number {
  if (low < 0 && high > 0) return 0;
  for (let digits = 1; digits < 17; digits++) {
    const rounded = Number(((low + high) / 2).toPrecision(digits));
    if (rounded > low && rounded < high) return rounded;
  }
  return high;
}

/**
 * The condition that keeps about the first `count` of the values, which are sorted in its direction: falling for a
 * lower bound. Up to `slack` values may fall on the other side, so that the bound can be a round number.
 */
export function conditionFor(
  feature: number,
  sorted: ArrayLike<number>,
  count: number,
  slack = 0,
): Condition | undefined {
  const inner = sorted[Math.max(0, count - 1 - slack)];
  let next = Math.min(sorted.length - 1, count + slack);
  while (next < sorted.length && sorted[next] === inner) next++;
  if (next >= sorted.length) return undefined;
  const outer = sorted[next];
  const isWhole = Number.isInteger(inner) && Math.abs(outer - inner) === 1;
  const bound = isWhole ? inner : roundBetween(Math.min(inner, outer), Math.max(inner, outer));
  return inner < outer ? { feature, low: -Infinity, high: bound } : { feature, low: bound, high: Infinity };
}

/** One condition for each feature. */
function merged(rule: Rule): Condition[] {
  const byFeature = new Map<number, Condition>();
  for (const { feature, low, high } of rule) {
    const other = byFeature.get(feature) ?? { low, high };
    byFeature.set(feature, { feature, low: Math.max(low, other.low), high: Math.min(high, other.high) });
  }
  return [...byFeature.values()].sort((a, b) => a.feature - b.feature);
}

function conditionText({ low, high }: Condition, { name, labels, phrase }: RuleFeature): string {
  if (phrase) return low > 0 ? `there is ${phrase.text}` : phrase.denial;
  const subject = `${definite(name)} ${pastOf(name) === "was" ? "is" : "are"}`;
  if (low === high) return `${subject} ${labels?.[low] ?? low}`;
  if (low === -Infinity) return `${subject} at most ${high}`;
  return high === Infinity ? `${subject} at least ${low}` : `${subject} between ${low} and ${high}`;
}
