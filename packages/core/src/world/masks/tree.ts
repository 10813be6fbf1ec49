// A decision tree for whether one action is legal. It makes only the splits that chance would not explain, and says
// "unknown" wherever the examples leave room for doubt.

import type { Frame } from "@elsewise/gym";

export type Tree = { legal: boolean } | Split;

interface Split {
  /** Each of these parts the examples in the same way, so any of them may be the true one. */
  tests: Test[];
  yes: Tree;
  no: Tree;
}

/** It holds for one value, or else up to `below`, and fails from `above`. No example lay between those two. */
type Test = { position: number; negated?: boolean } & ({ equals: number } | { below: number; above: number });

export interface Examples {
  legal: Frame[];
  illegal: Frame[];
}

export interface Growth {
  /** The positions that vary, and whether each takes only a few values. */
  positions: { position: number; few: boolean }[];
  /** How many more values may be read. Growing lowers it. */
  budget: number;
}

const MOST_DEPTH = 10;
/** A split's G statistic must exceed 2·ln(positions) by this much. */
const SIGNIFICANT = 14;

export function grow(examples: Examples, growth: Growth, depth = 0): Tree {
  const { legal, illegal } = examples;
  const leaf = { legal: legal.length >= illegal.length };
  if (legal.length === 0 || illegal.length === 0 || depth === MOST_DEPTH) return leaf;
  growth.budget -= (legal.length + illegal.length) * growth.positions.length;
  if (growth.budget < 0) return leaf;

  const columns = [new Float64Array(legal.length), new Float64Array(illegal.length)];
  const found = growth.positions.flatMap(({ position, few }) => {
    [legal, illegal].forEach((frames, side) => frames.forEach((frame, i) => (columns[side][i] = frame[position])));
    return bestTest(columns[0], columns[1], position, few) ?? [];
  });
  const gain = found.reduce((most, each) => Math.max(most, each.gain), 0);
  if (found.length === 0 || gain < 2 * Math.log(growth.positions.length) + SIGNIFICANT) return leaf;

  const all = [...legal, ...illegal];
  const [best, ...ties] = found.filter((each) => each.gain > gain - 1e-9).map(({ test }) => test);
  const oriented = ties.map((test) =>
    holds(test, all[0]) === holds(best, all[0]) ? test : { ...test, negated: true },
  );
  const alike = oriented.filter((test) => all.every((frame) => holds(test, frame) === holds(best, frame)));
  const [yes, no] = [true, false].map((side) => {
    const part = (frames: Frame[]): Frame[] => frames.filter((frame) => holds(best, frame) === side);
    return grow({ legal: part(legal), illegal: part(illegal) }, growth, depth + 1);
  });
  return { tests: [best, ...alike], yes, no };
}

/** Undefined where the tests are in doubt, and it matters. */
export function isLegalBy(tree: Tree, frame: Frame): boolean | undefined {
  if ("legal" in tree) return tree.legal;
  const side = holds(tree.tests[0], frame);
  if (side !== undefined && tree.tests.every((test) => holds(test, frame) === side)) {
    return isLegalBy(side ? tree.yes : tree.no, frame);
  }
  const legal = isLegalBy(tree.yes, frame);
  return legal === isLegalBy(tree.no, frame) ? legal : undefined;
}

export function positionsIn(tree: Tree): number[] {
  if ("legal" in tree) return [];
  return [
    ...new Set([...tree.tests.map(({ position }) => position), ...positionsIn(tree.yes), ...positionsIn(tree.no)]),
  ];
}

function holds(test: Test, frame: Frame): boolean | undefined {
  const value = frame[test.position];
  if (!("equals" in test) && value > test.below && value < test.above) return undefined;
  return ("equals" in test ? value === test.equals : value <= test.below) !== Boolean(test.negated);
}

/** Walks up through the values of one position in the legal and the illegal examples. It may reorder them. */
function bestTest(
  legal: Float64Array,
  illegal: Float64Array,
  position: number,
  few: boolean,
): { test: Test; gain: number } | undefined {
  const sort = few ? sortFew : (values: Float64Array) => values.sort();
  sort(legal);
  sort(illegal);
  const whole = impurity(legal.length, illegal.length);
  const gainOf = (a: number, b: number): number =>
    2 * (whole - impurity(a, b) - impurity(legal.length - a, illegal.length - b));
  const valueAt = (i: number, j: number): number =>
    Math.min(i < legal.length ? legal[i] : Infinity, j < illegal.length ? illegal[j] : Infinity);

  let best: { test: Test; gain: number } | undefined;
  for (let i = 0, j = 0, value = valueAt(0, 0); value < Infinity; value = valueAt(i, j)) {
    const [firstLegal, firstIllegal] = [i, j];
    while (i < legal.length && legal[i] === value) i++;
    while (j < illegal.length && illegal[j] === value) j++;
    const above = valueAt(i, j);
    const upTo = above < Infinity ? gainOf(i, j) : 0;
    if (upTo > (best?.gain ?? 0) + 1e-9) best = { test: { position, below: value, above }, gain: upTo };
    const alone = few ? gainOf(i - firstLegal, j - firstIllegal) : 0;
    if (alone > (best?.gain ?? 0) + 1e-9) best = { test: { position, equals: value }, gain: alone };
  }
  return best;
}

/** Most cells of a board take one of two values, and counting those is far quicker than a sort. */
function sortFew(values: Float64Array): void {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  let [lows, highs] = [0, 0];
  for (const value of values) {
    if (value === low) lows++;
    else if (value === high) highs++;
  }
  if (lows + highs === values.length) values.fill(low, 0, lows).fill(high, lows);
  else values.sort();
}

/** n·H, in nats, of a group with these two counts. */
function impurity(a: number, b: number): number {
  return a === 0 || b === 0 ? 0 : (a + b) * Math.log(a + b) - a * Math.log(a) - b * Math.log(b);
}
