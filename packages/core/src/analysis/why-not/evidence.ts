// Described frames: which phrases each one has, and which phrases are typical of each action.

import type { Frame } from "@elsewise/gym";
import type { Phrase } from "./predicates.ts";
import type { Example } from "./sample.ts";

export interface Described extends Example {
  /** Positions in the phrase list. */
  phrases: number[];
}

export interface Corpus {
  phrases: Phrase[];
  examples: Described[];
}

/** Whether each of the candidate phrases is in a frame: above zero when it is, and the lower the more clearly not. */
export type Checker = (frame: Frame, candidates: number[]) => Promise<number[]>;

const MOST_PHRASES = 2048;
const CANDIDATES = 5;

/** Keeps the commonest phrases. */
export function corpusOf(examples: readonly Example[], describe: (example: Example) => Phrase[]): Corpus {
  const tallies = new Map<string, { phrase: Phrase; uses: number; id?: number }>();
  const mentions = examples.map((example) => {
    const own = describe(example).map((phrase) => {
      const tally = tallies.get(phrase.text) ?? { phrase, uses: 0 };
      tallies.set(phrase.text, tally);
      tally.uses++;
      return tally;
    });
    return [...new Set(own)];
  });
  const kept = [...tallies.values()].sort((a, b) => b.uses - a.uses).slice(0, MOST_PHRASES);
  kept.forEach((tally, id) => (tally.id = id));
  return {
    phrases: kept.map(({ phrase }) => phrase),
    examples: examples.map((example, i) => ({ ...example, phrases: mentions[i].flatMap(({ id }) => id ?? []) })),
  };
}

/** The phrases that are most often true when the agent prefers this class and not otherwise, most typical first. */
export function typicalPhrases({ phrases, examples }: Corpus, factor: number, action: number): number[] {
  const [inside, outside] = [0, 1].map(() => ({ frames: 0, uses: new Float64Array(phrases.length) }));
  for (const example of examples) {
    const side = example.actions[factor] === action ? inside : outside;
    side.frames++;
    for (const id of example.phrases) side.uses[id]++;
  }
  const typical = phrases.flatMap((_, id) => {
    const lift = inside.uses[id] / inside.frames - outside.uses[id] / outside.frames;
    // A lift within three standard errors is chance, and would make up a reason.
    const share = (inside.uses[id] + outside.uses[id]) / examples.length;
    const error = Math.sqrt(share * (1 - share) * (1 / inside.frames + 1 / outside.frames));
    return lift > 3 * error ? [{ id, lift }] : [];
  });
  return typical
    .sort((a, b) => b.lift - a.lift)
    .slice(0, CANDIDATES)
    .map(({ id }) => id);
}

export function exactChecker({ phrases }: Corpus, describe: (frame: Frame) => Phrase[]): Checker {
  return async (frame, candidates) => {
    const present = new Set(describe(frame).map(({ text }) => text));
    return candidates.map((id) => (present.has(phrases[id].text) ? 1 : -1));
  };
}

/** The candidate that is most clearly absent and, among equals, most typical. None if all are present. */
export async function missingPhrase(check: Checker, frame: Frame, candidates: number[]): Promise<number | undefined> {
  const scores = candidates.length > 0 ? await check(frame, candidates) : [];
  const lowest = Math.min(...scores);
  return lowest < 0 ? candidates[scores.indexOf(lowest)] : undefined;
}
