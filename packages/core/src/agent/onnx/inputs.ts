// The ways in which an ONNX file's inputs could take a run's observations, the most likely first.

import type { Layout } from "@elsewise/gym";
import { refusal } from "./errors.ts";
import { classesOf } from "./feeds.ts";
import type { Input } from "./graph.ts";
import { type Feed, HOW_TO_MAP, type UserMap } from "./mapping.ts";

const FLOAT = 1;
const MASK_NAME = /(^|_)masks?$/i;
/** As RLlib, Godot RL, ML-Agents and rl_games name what is no observation. */
const SPARE_NAME =
  /^(state_ins?(_|\d|$)|recurrent_in|(hidden|out|rnn|lstm|cell)_state|seq_lens|prev_action|prev_reward)/;
/** Every order of six inputs with one shape. */
const MOST_WAYS = 720;

/** `choices` is the width of a mask, if the actions are discrete. */
export function waysToFeed(inputs: Input[], layout: Layout, choices: number | undefined, map: UserMap): Feed[][] {
  const roles = inputs.map((input) => roleOf(input, layout, map));
  const open = inputs.filter((_, i) => roles[i] === undefined || roles[i] === "observation");
  const others = inputs.flatMap((input, i) =>
    open.includes(input) ? [] : [fixedFeed(input, roles[i], layout, choices)],
  );
  const taken = new Set(others.flatMap((feeds) => feeds[0].leaves ?? []));
  const free = [...layout.leaves.keys()].filter((leaf) => !taken.has(leaf));

  const options = open.map((input, position) => {
    // Its namesake, then the leaf in its own position, then the rest.
    const rank = (leaf: number): number =>
      layout.leaves[leaf].name === input.name ? -2 : leaf === free[position] ? -1 : leaf;
    const leaves = free.toSorted((a, b) => rank(a) - rank(b));
    const feeds = [...leaves.flatMap((leaf) => leafFeeds(input, layout, leaf)), ...joinedFeeds(input, layout, free)];
    const spare = open.length > free.length && !Object.hasOwn(map, input.name);
    return spare ? [...feeds, ...maskFeeds(input, choices), zerosFeed(input)] : feeds;
  });
  const possible = options.every((feeds) => feeds.length > 0);
  const whole = possible ? [...limited(combinations([...others, ...options], []))] : [];
  const split = [...limited(splits(open, layout))].map((feeds) => [...others.map(([feed]) => feed), ...feeds]);
  const ways = [...whole, ...split].filter((feeds) => feeds.some(({ from }) => from === "observation"));
  if (ways.length === 0) {
    const wanted = layout.leaves.map(({ name, shape }) => `${name && `"${name}" `}(${["n", ...shape].join(", ")})`);
    throw refusal(`takes ${describeInputs(inputs)}, but the run's observations are ${wanted.join(", ")}`);
  }
  // A network may expect its pictures to have been divided by 255.
  const isPicture = ({ input, leaves = [] }: Feed): boolean =>
    leaves.length === 1 &&
    layout.leaves[leaves[0]].dtype === "uint8" &&
    inputs.some(({ name, type }) => name === input && type === FLOAT);
  const scaled = ways
    .filter((feeds) => feeds.some(isPicture))
    .map((feeds) => feeds.map((feed) => (isPicture(feed) ? { ...feed, scaled: true } : feed)));
  return [...ways, ...scaled];
}

export function describeInputs(inputs: Input[]): string {
  const lengths = ({ shape }: Input): string => shape?.map((length) => length ?? "n").join(", ") ?? "any shape";
  return inputs.map((input) => `"${input.name}" (${lengths(input)})`).join(", ") || "no input";
}

/** The role that the user or its name gives it. A leaf's name is only a guess, because exports often misplace them. */
function roleOf({ name }: Input, { leaves }: Layout, map: UserMap): string | undefined {
  if (Object.hasOwn(map, name)) return map[name];
  if (leaves.some((leaf) => leaf.name === name)) return undefined;
  return MASK_NAME.test(name) ? "mask" : SPARE_NAME.test(name) ? "zeros" : undefined;
}

function fixedFeed(input: Input, role: string | undefined, layout: Layout, choices: number | undefined): Feed[] {
  const leaf = layout.leaves.findIndex(({ name }) => name === role);
  if (leaf < 0 && role === "zeros") return [zerosFeed(input)];
  if (leaf < 0 && role !== "mask") {
    const roles = [...layout.leaves.flatMap(({ name }) => name || []), "observation", "mask", "zeros"];
    throw refusal(`cannot take "${role}" as its input "${input.name}": an input's role is one of ${roles.join(", ")}`);
  }
  const feeds = leaf < 0 ? maskFeeds(input, choices ?? widthOf(input)) : leafFeeds(input, layout, leaf);
  if (feeds.length > 0) return feeds;
  const size = leaf < 0 ? `a mask of ${choices} actions` : `"${role}" (${layout.leaves[leaf].shape.join(", ")})`;
  throw refusal(`takes ${describeInputs([input])}, which does not fit ${size}. Say what it is with ${HOW_TO_MAP}`);
}

function leafFeeds(input: Input, layout: Layout, leaf: number): Feed[] {
  const { shape, size } = layout.leaves[leaf];
  const classes = flagsOf(layout, leaf);
  const [a, b, c] = shape;
  const forms: [number[], Partial<Feed>][] = [[shape, {}]];
  if (shape.length === 3) forms.push([[c, a, b], { channels: "first" }], [[b, c, a], { channels: "last" }]);
  if (shape.length !== 1) forms.push([[size], {}]);
  if (classes !== size) forms.push([[classes], { oneHot: true }]);
  const feeds = forms.flatMap(([form, traits]) => feedsOf(input, form, { leaves: [leaf], ...traits }));
  // With free lengths, several forms fit. The first of each kind is enough.
  return feeds.filter(
    (feed, i) => i === feeds.findIndex((f) => f.channels === feed.channels && f.oneHot === feed.oneHot),
  );
}

/** A Dict or Tuple that was flattened into one vector. */
function joinedFeeds(input: Input, layout: Layout, leaves: number[]): Feed[] {
  if (leaves.length < 2 || widthOf(input) === undefined) return [];
  const flags = leaves.reduce((sum, leaf) => sum + flagsOf(layout, leaf), 0);
  const size = leaves.reduce((sum, leaf) => sum + layout.leaves[leaf].size, 0);
  const [feed] = [...feedsOf(input, [size], {}), ...feedsOf(input, [flags], { oneHot: true })];
  if (!feed) return [];
  // Gymnasium and RLlib sort the keys.
  const sorted = leaves.toSorted((a, b) => (layout.leaves[a].name < layout.leaves[b].name ? -1 : 1));
  const others = [...limited(orders(leaves))].filter((order) => String(order) !== String(sorted));
  return [sorted, ...others].map((order) => ({ ...feed, leaves: order }));
}

/** One recorded vector that is several inputs side by side, as ML-Agents has one for each sensor. */
function* splits(inputs: Input[], { leaves, size }: Layout): Generator<Feed[]> {
  const total = inputs.reduce((sum, input) => sum + (widthOf(input) ?? NaN), 0);
  if (leaves.length > 1 || inputs.length < 2 || total !== size) return;
  for (const order of orders(inputs)) {
    let end = 0;
    yield order.map((input) => {
      const columns: [number, number] = [end, (end += widthOf(input) ?? 0)];
      return { input: input.name, shape: batchShapeOf(input), from: "observation", leaves: [0], columns };
    });
  }
}

function maskFeeds(input: Input, choices: number | undefined): Feed[] {
  return choices === undefined ? [] : feedsOf(input, [choices], { from: "mask" });
}

function zerosFeed(input: Input): Feed {
  return { input: input.name, shape: batchShapeOf(input), from: "zeros" };
}

/** The input's shape, with its first free length, or else a leading 1, as the number of rows. */
function batchShapeOf({ shape = [null] }: Input): Feed["shape"] {
  const batch = shape.includes(null) ? shape.indexOf(null) : shape[0] === 1 ? 0 : -1;
  return shape.map((length, i) => (i === batch ? null : (length ?? 1)));
}

/** The feed, if the input takes rows of that shape. Axes of length one do not matter, and it may lack the batch's. */
function feedsOf(input: Input, row: number[], traits: Partial<Feed>): Feed[] {
  const { name, shape: declared = [null, ...row] } = input;
  const feed = (shape: Feed["shape"]): Feed[] => [{ input: name, shape, from: "observation", ...traits }];
  const squeezed = (lengths: (number | null)[]): string => String(lengths.filter((length) => length !== 1));
  const rest = declared.slice(1);
  const fits = rest.length === row.length && rest.every((length, i) => length === null || length === row[i]);
  if (declared.length > 0 && fits) return feed([null, ...row]);
  if (declared.length > 0 && !rest.includes(null) && squeezed(rest) === squeezed(row)) return feed([null, ...rest]);
  return String(declared) === String(row) ? feed(declared) : [];
}

function widthOf({ shape }: Input): number | undefined {
  const rest = shape?.slice(1);
  return !rest || rest.includes(null) ? undefined : rest.reduce<number>((product, n) => product * (n ?? 1), 1);
}

/** The leaf's size once its categories are one-hot. */
function flagsOf(layout: Layout, leaf: number): number {
  return classesOf(layout, leaf).reduce((sum, { count }) => sum + count, 0) || layout.leaves[leaf].size;
}

/** One option for each input, with no leaf and no mask taken twice. */
function* combinations(options: Feed[][], chosen: Feed[]): Generator<Feed[]> {
  if (chosen.length === options.length) return yield chosen;
  const clash = (a: Feed, b: Feed): boolean =>
    (a.from === "mask" && b.from === "mask") || (a.leaves ?? []).some((leaf) => b.leaves?.includes(leaf));
  for (const feed of options[chosen.length]) {
    if (!chosen.some((other) => clash(feed, other))) yield* combinations(options, [...chosen, feed]);
  }
}

function* orders<T>(items: T[]): Generator<T[]> {
  if (items.length <= 1) return yield items;
  for (const [i, item] of items.entries()) for (const rest of orders(items.toSpliced(i, 1))) yield [item, ...rest];
}

function* limited<T>(items: Iterable<T>): Generator<T> {
  let left = MOST_WAYS;
  for (const item of items) {
    if (left-- === 0) return;
    yield item;
  }
}
