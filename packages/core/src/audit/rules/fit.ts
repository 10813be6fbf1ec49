// Finds the rules of up to two conditions within which most is gained, by trying every pair on a grid of bounds.
//
//   score(rule) = Σ over classes of max(0, max over options of Σ gain) − price × rows within the rule

import type { RuleFeature, Table } from "./features.ts";
import { type Condition, conditionFor, type Rule } from "./rule.ts";

/** What each of several options would gain in each row. Rows of one class must take the same option, or none. */
export interface Gains {
  options: number;
  /** Rows × options. */
  values: Float64Array;
  /** Each row's, from 0. By default all rows are of one class. */
  classes?: Uint8Array;
}

export interface Fit {
  rule: Rule;
  score: number;
  /** For each class, its best option within the rule, or -1 if none gains. */
  best: number[];
}

/** Ever wider conditions on one feature. */
export interface Scale {
  conditions: Condition[];
  /** For each row, the first of them that holds, or their number if none does. */
  ranks: Uint8Array;
}

/** The shares of the rows at which a numeric feature is cut. */
const CUTS = [0.02, ...Array.from({ length: 19 }, (_, i) => (i + 1) / 20), 0.98];
const MOST_CATEGORIES = 32;
/** Of more scales than this, those that score best alone are paired. */
const MOST_SCALES = 40;

export function scalesOf(features: readonly RuleFeature[], table: Table): Scale[] {
  return table.flatMap((column, feature) => {
    const lists = features[feature].categorical ? categoriesOf(feature, column) : boundsOf(feature, column);
    return lists.map((conditions) => {
      const ranks = new Uint8Array(column.length);
      for (let row = 0; row < column.length; row++) {
        let rank = 0;
        while (
          rank < conditions.length &&
          !(column[row] >= conditions[rank].low && column[row] <= conditions[rank].high)
        )
          rank++;
        ranks[row] = rank;
      }
      return { conditions, ranks };
    });
  });
}

/** For each price, the best rule on each pair of scales that scores above 0, the best first. */
export function fitRules(scales: readonly Scale[], gains: Gains, prices: readonly number[]): Fit[][] {
  const rows = gains.values.length / gains.options;
  const unbounded = { conditions: [], ranks: new Uint8Array(rows) };
  const alone = scales.map((scale) => ({ scale, fits: fitPair(scale, unbounded, gains, [0, ...prices]) }));
  const paired = alone
    .map(({ scale, fits }) => ({ scale, score: fits.reduce((sum, { score }) => sum + score, 0) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_SCALES);
  const all = [
    ...alone.map(({ fits }) => fits.slice(1)),
    ...paired.flatMap((a, i) => paired.slice(i + 1).map((b) => fitPair(a.scale, b.scale, gains, prices))),
  ];
  return prices.map((_, i) =>
    all
      .map((fits) => fits[i])
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || a.rule.length - b.rule.length),
  );
}

function fitPair(a: Scale, b: Scale, { options, values, classes }: Gains, prices: readonly number[]): Fit[] {
  const classCount = classes ? 1 + classes.reduce((most, one) => Math.max(most, one), 0) : 1;
  // Each cell holds a sum for each class and option, and then the count of its rows.
  const [height, width, depth] = [a.conditions.length + 1, b.conditions.length + 1, classCount * options + 1];
  const sums = new Float64Array(height * width * depth);
  for (let row = 0; row < a.ranks.length; row++) {
    const cell = (a.ranks[row] * width + b.ranks[row]) * depth;
    const first = cell + (classes ? classes[row] * options : 0);
    for (let option = 0; option < options; option++) sums[first + option] += values[row * options + option];
    sums[cell + depth - 1]++;
  }
  for (let i = width * depth; i < sums.length; i++) sums[i] += sums[i - width * depth];
  for (let i = 0; i < sums.length; i++) if (i % (width * depth) >= depth) sums[i] += sums[i - depth];

  const bestOption = (cell: number, one: number): number => {
    let [best, most] = [-1, 0];
    for (let option = 0, at = cell * depth + one * options; option < options; option++, at++) {
      if (sums[at] > most) [best, most] = [option, sums[at]];
    }
    return best;
  };
  const totals = new Float64Array(height * width).map((_, cell) => {
    let total = 0;
    for (let one = 0; one < classCount; one++) {
      const option = bestOption(cell, one);
      if (option >= 0) total += sums[cell * depth + one * options + option];
    }
    return total;
  });
  return prices.map((price) => {
    const scoreOf = (cell: number): number => totals[cell] - price * sums[(cell + 1) * depth - 1];
    // From the widest, so that a condition that changes nothing is left out.
    let cell = totals.length - 1;
    for (let other = cell; other >= 0; other--) if (scoreOf(other) > scoreOf(cell)) cell = other;
    return {
      rule: [a.conditions[Math.floor(cell / width)] ?? [], b.conditions[cell % width] ?? []].flat(),
      score: scoreOf(cell),
      best: Array.from({ length: classCount }, (_, one) => bestOption(cell, one)),
    };
  });
}

function categoriesOf(feature: number, column: Float64Array): Condition[][] {
  const counts = new Map<number, number>();
  for (const id of column) counts.set(id, (counts.get(id) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).slice(0, MOST_CATEGORIES);
  return counts.size < 2 ? [] : commonest.map(([id]) => [{ feature, low: id, high: id }]);
}

function boundsOf(feature: number, column: Float64Array): Condition[][] {
  const rising = column.filter(Number.isFinite).sort();
  const slack = Math.floor(rising.length / 200);
  const lists = [rising, rising.toReversed()].map((sorted) => {
    const cuts = CUTS.flatMap((share) => conditionFor(feature, sorted, Math.ceil(share * sorted.length), slack) ?? []);
    return cuts.filter(({ low, high }, i) => i === 0 || low < cuts[i - 1].low || high > cuts[i - 1].high);
  });
  return lists.filter((conditions) => conditions.length > 0);
}
