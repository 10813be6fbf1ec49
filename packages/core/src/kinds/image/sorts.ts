// Which things are the same thing at another time, such as "the ball", and which of those move by themselves.
//
// Looks do not settle it: a blurred ball has many, and the cars of two lanes have one. So a sprite in one patch of the
// screen starts as a sort of its own, and two sorts are joined when things often pass from one to the other.

import type { Grid } from "@elsewise/gym";
import { grouped } from "../../library/grouped.ts";
import { mix } from "../../library/hash.ts";
import { distanceBetween, gapBetween, type Thing } from "./things.ts";

/** The things of two successive frames. */
export type Transition = [before: Thing[], after: Thing[]];

export interface Sorting {
  /** The sort of each `sightingOf`, and the usual sort of each sprite. */
  byKey: Map<number, number>;
  sorts: Sort[];
}

export interface Sort {
  /** It moves, and not in step with others, as a formation does. Anything else is scenery, which no edit touches. */
  free: boolean;
  /** One in its commonest look. */
  example: Thing;
  /** Where it is on average. */
  y: number;
  x: number;
}

/** The screen has this many patches a side, and a thing crosses at most this share of it in a step. */
const [PATCHES, STRIDE] = [16, 1 / 8];
/** From one frame to the next, a thing's mass changes by less than this factor, unless the edge cuts it off. */
const MASS_CHANGE = 2;
/** Sorts are joined when this share of the rarer one's sightings pass to the other: the surest first. */
const JOINING_SHARES = [0.25, 0.05, 0.02, 0.005];
/** A free sort has made this many moves of its own, and one in this many sightings. */
const [FEWEST_MOVES, SIGHTINGS_A_MOVE] = [24, 20];
/** A sort is only two others that have run together if this share of its sightings began so. */
const MERGER_SHARE = 0.05;
/** Things belong to the usual sort of their sprite if their own has less than this share of its sightings. */
const STRAY_SHARE = 0.05;

/** The most pixels that a thing clears in one step. */
export function strideOf({ height, width }: Grid): number {
  return STRIDE * Math.max(height, width);
}

/** A sprite in one patch of the screen. */
export function sightingOf({ height, width }: Grid, { sprite, y, x }: Thing): number {
  return mix(sprite, 1 + Math.floor((PATCHES * y) / height) * PATCHES + Math.floor((PATCHES * x) / width));
}

/** The sightings that have been joined so far, as a disjoint-set forest. */
interface Node {
  parent?: Node;
  thing: Thing;
  /** Of itself, and with all that have joined it. */
  count: number;
  total: number;
  moves: number;
  movesInStep: number;
  /** Times that it came of two things running together. */
  mergers: number;
  passages: Map<Node, number>;
}

const UNSEEN = { count: 0, total: 0, moves: 0, movesInStep: 0, mergers: 0 };

export function sortThings(grid: Grid, transitions: Iterable<Transition>): Sorting {
  const nodes = new Map<number, Node>();
  const stride = strideOf(grid);
  const nodeOf = (thing: Thing): Node => {
    const key = sightingOf(grid, thing);
    const node = nodes.get(key) ?? { thing, ...UNSEEN, passages: new Map() };
    nodes.set(key, node);
    return node;
  };
  for (const [before, after] of transitions) {
    for (const node of after.map(nodeOf)) node.total = ++node.count;
    const links = linksOf(grid, before, after, stride);
    const [gone, come] = [changed(before, after), changed(after, before)].map((things, side) =>
      things.filter((thing) => !links.some((link) => link[side] === thing)),
    );
    for (const thing of come) if (isMerger(thing, gone, stride)) nodeOf(thing).mergers++;
    const moves = links.map(([a, b]) => mix(Math.round(2 * (b.y - a.y)), 0) + Math.round(2 * (b.x - a.x)));
    links.forEach(([a, b], i) => {
      const [from, to] = [nodeOf(a), nodeOf(b)];
      from.passages.set(to, (from.passages.get(to) ?? 0) + 1);
      if (distanceBetween(a, b) < 0.25) return;
      if (moves.indexOf(moves[i]) === moves.lastIndexOf(moves[i])) to.moves++;
      else to.movesInStep++;
    });
  }
  for (const share of JOINING_SHARES) while (join([...nodes.values()], share));
  return sortingOf(nodes);
}

/** The things that have plainly become another, having moved or changed. */
function linksOf({ height, width }: Grid, before: Thing[], after: Thing[], stride: number): [Thing, Thing][] {
  const [gone, come] = [changed(before, after), changed(after, before)];
  const isCut = ({ top, left, bottom, right }: Thing): boolean =>
    top === 0 || left === 0 || bottom === height - 1 || right === width - 1;
  const likeliest = (thing: Thing, among: Thing[]): Thing | undefined => {
    let best: Thing | undefined;
    for (const other of among) {
      const [lighter, heavier] = thing.mass < other.mass ? [thing, other] : [other, thing];
      const alike = heavier.mass < MASS_CHANGE * lighter.mass || isCut(lighter);
      if (!alike || gapBetween(thing, other) > stride) continue;
      if (!best || distanceBetween(thing, other) < distanceBetween(thing, best)) best = other;
    }
    return best;
  };
  return gone.flatMap((a): [Thing, Thing][] => {
    const b = likeliest(a, come);
    if (!b || likeliest(b, gone) !== a) return [];
    // Where their neighbours differ in number, two things have run together or come apart.
    const isNear = (other: Thing): boolean => Math.min(gapBetween(a, other), gapBetween(b, other)) <= stride / 2;
    return before.filter(isNear).length === after.filter(isNear).length ? [[a, b]] : [];
  });
}

function changed(things: Thing[], others: Thing[]): Thing[] {
  return things.filter(({ key }) => !others.some((other) => other.key === key));
}

function isMerger(thing: Thing, gone: Thing[], stride: number): boolean {
  const parts = gone.filter((part) => gapBetween(part, thing) <= stride / 2);
  return parts.length > 1 && parts.every(({ mass }) => mass < thing.mass);
}

function rootOf(node: Node): Node {
  return node.parent ? (node.parent = rootOf(node.parent)) : node;
}

/** One pass. Returns whether it joined any. */
function join(nodes: Node[], share: number): boolean {
  const between = new Map<Node, Map<Node, number>>();
  for (const node of nodes) {
    for (const [other, count] of node.passages) {
      const [rarer, commoner] = [rootOf(node), rootOf(other)].sort((a, b) => a.total - b.total);
      if (rarer === commoner) node.passages.delete(other);
      else {
        const counts = between.get(rarer) ?? new Map<Node, number>();
        between.set(rarer, counts.set(commoner, (counts.get(commoner) ?? 0) + count));
      }
    }
  }
  let joined = false;
  for (const [node, counts] of between) {
    const [other, count] = [...counts].reduce((a, b) => (b[1] > a[1] ? b : a));
    const [rarer, commoner] = [rootOf(node), rootOf(other)].sort((a, b) => a.total - b.total);
    if (rarer === commoner || count < share * rarer.total) continue;
    rarer.parent = commoner;
    commoner.total += rarer.total;
    joined = true;
  }
  return joined;
}

function sortingOf(nodes: Map<number, Node>): Sorting {
  const families = [...grouped(nodes.values(), rootOf)].sort(([a], [b]) => b.total - a.total);
  const sorts = families.map(([, members]) => sortOf(members));
  const numbers = new Map(families.map(([root], sort) => [root, sort]));
  const byKey = new Map<number, number>();
  // The commonest sort that has a sprite claims it.
  families.forEach(([, members], sort) => {
    for (const { thing } of members) if (!byKey.has(thing.sprite)) byKey.set(thing.sprite, sort);
  });
  for (const [key, node] of nodes) {
    const root = rootOf(node);
    const [own = 0, usual = 0] = [numbers.get(root), byKey.get(node.thing.sprite)];
    // Its trail was lost, as a ball's is behind a bat.
    const stray = sorts[usual].free && root.total < STRAY_SHARE * families[usual][0].total;
    byKey.set(key, stray ? usual : own);
  }
  return { byKey, sorts };
}

function sortOf(members: Node[]): Sort {
  const sum = (nodes: Node[], of: (node: Node) => number): number => nodes.reduce((total, n) => total + of(n), 0);
  const sightings = (nodes: Node[]): number => sum(nodes, ({ count }) => count);
  const [count, moves] = [sightings(members), sum(members, (node) => node.moves)];
  const looks = [...grouped(members, ({ thing }) => thing.sprite).values()];
  const [inStep, mergers] = [sum(members, (node) => node.movesInStep), sum(members, (node) => node.mergers)];
  return {
    free: moves >= Math.max(FEWEST_MOVES, count / SIGHTINGS_A_MOVE, inStep) && mergers < MERGER_SHARE * count,
    example: looks.map((look) => [sightings(look), look] as const).reduce((a, b) => (b[0] > a[0] ? b : a))[1][0].thing,
    y: sum(members, (node) => node.count * node.thing.y) / (count || 1),
    x: sum(members, (node) => node.count * node.thing.x) / (count || 1),
  };
}
