// What the recording teaches about each action's legality: a rule that holds in every row, or else what it may depend on.

import { createRandom, type Frame } from "@elsewise/gym";
import type { Library } from "../../library/library.ts";
import { featuresOf } from "../../library/profile.ts";
import { type Examples, grow, type Growth, isLegalBy, positionsIn, type Tree } from "./tree.ts";

/** For one choice of the mask. Plain data, as a snapshot stores it. */
export interface MaskRule {
  /** Present if it is right about every recorded row. */
  tree?: Tree;
  /** The positions in a frame that it may depend on. Absent if that could be any. */
  reads?: number[];
}

/** A tree is grown on so many rows of each class, and then again with as many of those that it did not get right. */
const EXAMPLES = 192;
const ROUNDS = 4;
/** A tree that is wrong about no more of each class than this share has found what the mask depends on. */
const NEARLY = 0.05;
/** Bounds on time and memory, in values read and values held. An action that they cut off may depend on anything. */
const [MOST_READS, MOST_HELD] = [2 ** 28, 2 ** 24];

interface Learner {
  choice: number;
  /** Its examples, by whether the action is illegal or legal there. */
  rows: [number[], number[]];
  totals: [number, number];
  tree: Tree;
  wrong: [number, number];
}

/** Undefined for a run with no masks. They are learned once, and then go wherever the library's cases go. */
export function maskRulesOf(library: Library): MaskRule[] | undefined {
  const { cases } = library;
  return cases.masks && ((cases.maskRules ??= learn(library, cases.masks)) as MaskRule[]);
}

function learn(library: Library, masks: Uint8Array): MaskRule[] {
  const { count, layout } = library;
  const width = masks.length / count;
  // One order for all actions, so that they share most of their examples.
  const order = createRandom(0).shuffle([...Array(count).keys()]);
  const learners = Array.from({ length: width }, (_, choice): Learner => {
    const [rows, totals]: [Learner["rows"], Learner["totals"]] = [
      [[], []],
      [0, 0],
    ];
    for (const row of order)
      if (totals[masks[row * width + choice]]++ < EXAMPLES) rows[masks[row * width + choice]].push(row);
    return { choice, rows, totals, tree: { legal: totals[1] > 0 }, wrong: totals.includes(0) ? [0, 0] : [...totals] };
  });

  const held = new Map<number, Frame>();
  const frameAt = (row: number): Frame => held.get(row) ?? (held.set(row, library.frame(row)), frameAt(row));
  const examplesOf = ({ rows }: Learner): Examples => ({ illegal: rows[0].map(frameAt), legal: rows[1].map(frameAt) });
  const growth: Growth = { positions: varyingIn(library), budget: MOST_READS };
  const grown = new Set<Learner>();
  let open = learners.filter(({ totals }) => !totals.includes(0));
  for (let round = 0; round < ROUNDS && open.length > 0; round++) {
    const regrown = open.filter((learner) => {
      const size = (held.size + learner.rows.flat().filter((row) => !held.has(row)).length) * layout.size;
      const tree = growth.budget > 0 && size <= MOST_HELD ? grow(examplesOf(learner), growth) : undefined;
      if (!tree || growth.budget < 0) return false;
      learner.tree = tree;
      return grown.add(learner);
    });
    const missed = test(library, regrown, order);
    open = regrown.filter((learner, i) => round + 1 < ROUNDS && addExamples(learner, missed[i], library));
  }

  return learners.map((learner) => {
    const { tree, wrong, totals } = learner;
    const reads = positionsIn(tree);
    if (wrong[0] + wrong[1] === 0) return { tree, reads };
    const nearly = grown.has(learner) && wrong.every((errors, side) => errors <= NEARLY * totals[side]);
    return nearly && decides(reads, examplesOf(learner)) ? { reads } : {};
  });
}

/** Counts each tree's errors over all rows, and gives some of the rows that it got wrong or could not tell. */
function test(library: Library, learners: Learner[], order: number[]): number[][] {
  const missed = learners.map((): number[] => []);
  const frame = library.frame(0);
  for (const learner of learners) learner.wrong = [0, 0];
  for (const row of learners.length > 0 ? order : []) {
    library.frame(row, frame);
    const mask = library.mask(row) ?? [];
    learners.forEach(({ tree, choice, wrong }, i) => {
      const legal = isLegalBy(tree, frame);
      if (legal === (mask[choice] === 1)) return;
      if (legal !== undefined) wrong[mask[choice]]++;
      if (missed[i].length < EXAMPLES) missed[i].push(row);
    });
  }
  return missed;
}

/** False if none of the rows is new to it. */
function addExamples({ rows, choice }: Learner, missed: number[], library: Library): boolean {
  const known = new Set(rows.flat());
  const fresh = missed.filter((row) => !known.has(row));
  for (const row of fresh) rows[library.mask(row)?.[choice] ?? 0].push(row);
  return fresh.length > 0;
}

/** False if two examples that are the same at these positions differ in the mask. */
function decides(positions: number[], { legal, illegal }: Examples): boolean {
  const keyOf = (frame: Frame): string => positions.map((position) => frame[position]).join();
  const keys = new Set(legal.map(keyOf));
  return !illegal.some((frame) => keys.has(keyOf(frame)));
}

function varyingIn({ layout, cases }: Library): Growth["positions"] {
  return layout.leaves.flatMap((leaf, i) =>
    Array.from(featuresOf(layout, leaf)).flatMap((feature, j) => {
      const { low, high, levels } = cases.profile[i][feature];
      return low < high ? [{ position: leaf.offset + j, few: levels !== undefined }] : [];
    }),
  );
}
