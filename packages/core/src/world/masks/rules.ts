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
const TRACING_EXAMPLES = 4096;
/** A tree that is wrong about no more of each class than this share has found what the mask depends on. */
const NEARLY = 0.05;
/** Bounds on time and memory, in values read and values held. An action that they cut off may depend on anything. */
const [MOST_READS, MOST_HELD] = [2 ** 28, 2 ** 24];

/** Rows, or counts of rows, where an action is illegal and where it is legal. */
type ByClass<T> = [T, T];

interface Learner {
  choice: number;
  rows: ByClass<number[]>;
  totals: ByClass<number>;
  tree: Tree;
  wrong: ByClass<number>;
}

/** Undefined for a run with no masks. They are learned once, and then go wherever the library's cases go. */
export function maskRulesOf(library: Library): MaskRule[] | undefined {
  const { cases } = library;
  return cases.masks && ((cases.maskRules ??= learn(library, cases.masks)) as MaskRule[]);
}

function learn(library: Library, masks: Uint8Array): MaskRule[] {
  const width = masks.length / library.count;
  // One order for all actions, so that they share most of their examples.
  const order = createRandom(0).shuffle([...Array(library.count).keys()]);
  const firstRows = (choice: number, most: number): Pick<Learner, "rows" | "totals"> => {
    const rows: ByClass<number[]> = [[], []];
    const totals: ByClass<number> = [0, 0];
    for (const row of order) {
      const legal = masks[row * width + choice];
      if (totals[legal]++ < most) rows[legal].push(row);
    }
    return { rows, totals };
  };
  const learners = Array.from({ length: width }, (_, choice): Learner => {
    const { rows, totals } = firstRows(choice, EXAMPLES);
    return { choice, rows, totals, tree: { legal: totals[1] > 0 }, wrong: totals.includes(0) ? [0, 0] : [...totals] };
  });
  const isExact = ({ wrong }: Learner): boolean => wrong[0] + wrong[1] === 0;
  const grower = new Grower(library);

  let open = learners.filter((learner) => !isExact(learner));
  for (let round = 0; round < ROUNDS && open.length > 0; round++) {
    const grown = open.filter((learner) => grower.regrow(learner));
    const missed = test(library, grown, order);
    open = grown.filter((learner, i) => addExamples(learner, missed[i], library));
  }
  const rules = learners.map((learner): MaskRule => {
    const reads = positionsIn(learner.tree);
    return isExact(learner) ? { tree: learner.tree, reads } : { reads };
  });

  // A slanted or curved border takes many rows to trace, which is affordable on the few positions that were found.
  const traced = learners.filter((learner) => {
    const { tree, reads = [] } = rules[learner.choice];
    if (tree || reads.length === 0) return false;
    learner.rows = firstRows(learner.choice, TRACING_EXAMPLES).rows;
    return grower.regrow(learner, reads) && decides(reads, grower.examplesOf(learner));
  });
  test(library, traced, order);
  const nearly = new Set(
    traced.filter(({ wrong, totals }) => wrong.every((errors, i) => errors <= NEARLY * totals[i])),
  );
  return rules.map((rule, choice) => (rule.tree || nearly.has(learners[choice]) ? rule : {}));
}

/** Grows trees for as long as the bounds on time and memory allow. */
class Grower {
  private readonly library: Library;
  private readonly positions: Growth["positions"];
  private readonly frames = new Map<number, Frame>();
  private budget = MOST_READS;

  constructor(library: Library) {
    this.library = library;
    this.positions = varyingIn(library);
  }

  /** Replaces the learner's tree, perhaps with one on these positions alone. False if it could not. */
  regrow(learner: Learner, only?: number[]): boolean {
    const unread = learner.rows.flat().filter((row) => !this.frames.has(row));
    if (this.budget <= 0 || (this.frames.size + unread.length) * this.library.layout.size > MOST_HELD) return false;
    const positions = only ? this.positions.filter(({ position }) => only.includes(position)) : this.positions;
    const growth = { positions, budget: this.budget };
    const tree = grow(this.examplesOf(learner), growth);
    this.budget = growth.budget;
    if (this.budget >= 0) learner.tree = tree;
    return this.budget >= 0;
  }

  examplesOf({ rows }: Learner): Examples {
    const [illegal, legal] = rows.map((some) =>
      some.map((row) => {
        const frame = this.frames.get(row) ?? this.library.frame(row);
        this.frames.set(row, frame);
        return frame;
      }),
    );
    return { illegal, legal };
  }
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
