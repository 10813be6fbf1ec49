// The four evidence checkers, by name.

import { createRandom, type Layout } from "@elsewise/gym";
import { type Corpus, exactChecker } from "./evidence.ts";
import type { LearnedChecker } from "./learned.ts";
import type { Describe } from "./predicates.ts";

export const CHECKERS = ["exact", "classifier", "critic", "random"] as const;
export type CheckerName = (typeof CHECKERS)[number];

/** Only the learned ones load the engine. */
export async function checkerOf(
  name: CheckerName,
  layout: Layout,
  corpus: Corpus,
  describe: Describe,
  seed: number,
): Promise<LearnedChecker> {
  const dispose = async (): Promise<void> => {};
  if (name === "exact") return { check: exactChecker(corpus, describe), dispose };
  if (name !== "random") return (await import("./learned.ts")).learnChecker(name, layout, corpus, seed);
  const random = createRandom(seed, 13);
  return { check: async (_, candidates) => candidates.map(() => -1 - random.uniform()), dispose };
}
