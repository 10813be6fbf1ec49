// Moves a rule's bounds off the grid, to where most is gained, and adds or drops conditions by what they are worth.

import type { Table } from "./features.ts";
import type { Scale } from "./fit.ts";
import { type Condition, conditionFor, type Rule, rowsWithin } from "./rule.ts";

const MOST_CONDITIONS = 3;
/** A condition must add this share to the rule's gain, or it only makes the sentence longer. */
const WORTH = 0.03;
const ROUNDS = 3;

/** `gains` has one for each row of the table, less any price. */
export function sharpened(start: Rule, table: Table, scales: readonly Scale[], gains: Float64Array): Rule {
  const gainOf = (rule: Rule): number => rowsWithin(rule, table).reduce((sum, row) => sum + gains[row], 0);
  const settled = (rule: Rule): Rule => {
    for (let i = 0; i < ROUNDS * rule.length; i++) {
      const at = i % rule.length;
      const moved = rule.with(at, bestBound(rule[at], rowsWithin(rule.toSpliced(at, 1), table), table, gains));
      if (gainOf(moved) > gainOf(rule)) rule = moved;
    }
    return rule;
  };
  let rule = settled(start);
  while (rule.length < MOST_CONDITIONS) {
    const further = bestCondition(rowsWithin(rule, table), scales, gains);
    const longer = further && settled([...rule, further]);
    if (!longer || gainOf(longer) < (1 + WORTH) * gainOf(rule)) break;
    rule = longer;
  }
  for (let at = rule.length - 1; at >= 0; at--) {
    const shorter = settled(rule.toSpliced(at, 1));
    if ((1 + WORTH) * gainOf(shorter) > gainOf(rule)) rule = shorter;
  }
  return rule;
}

/** These rows by the feature of a one-sided condition, from the innermost outwards. */
export function outwards({ feature, low }: Condition, rows: readonly number[], table: Table): number[] {
  const [column, sign] = [table[feature], low === -Infinity ? 1 : -1];
  return rows.filter((row) => Number.isFinite(column[row])).sort((a, b) => sign * (column[a] - column[b]));
}

function bestBound(condition: Condition, rows: readonly number[], table: Table, gains: Float64Array): Condition {
  if (condition.low === condition.high) return condition;
  const order = outwards(condition, rows, table);
  const sorted = order.map((row) => table[condition.feature][row]);
  let [sum, most, count] = [0, -Infinity, 0];
  order.forEach((row, i) => {
    sum += gains[row];
    if (sum > most && sorted[i] !== sorted[i + 1]) [most, count] = [sum, i + 1];
  });
  return conditionFor(condition.feature, sorted, count, Math.floor(count / 400)) ?? condition;
}

function bestCondition(rows: readonly number[], scales: readonly Scale[], gains: Float64Array): Condition | undefined {
  let best: Condition | undefined;
  let most = 0;
  for (const { conditions, ranks } of scales) {
    const sums = new Float64Array(conditions.length + 1);
    for (const row of rows) sums[ranks[row]] += gains[row];
    let sum = 0;
    for (const [rank, condition] of conditions.entries()) {
      sum += sums[rank];
      if (sum > most) [best, most] = [condition, sum];
    }
  }
  return best;
}
