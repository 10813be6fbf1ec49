// The two measures of Hendricks et al., on held-out episodes: phrase error, and what a phrase does to a text classifier.

import type { Layout } from "@elsewise/gym";
import { checkerOf, type CheckerName } from "./checkers.ts";
import { counterClassOf } from "./counter-class.ts";
import { type Corpus, type Described, missingPhrase, typicalPhrases } from "./evidence.ts";
import type { Describe } from "./predicates.ts";

export interface WhyNotMeasures {
  /** Whether the captions are the run's own, or were generated from predicates. */
  captions: "run" | "generated";
  /** How many held-out frames were asked about. */
  frames: number;
  /** How often a text classifier tells the action from the true description. */
  accuracy: number;
  checkers: {
    checker: CheckerName;
    /** The share of frames for which it named a phrase. */
    answered: number;
    /** The share of the phrases it called absent that are in the frame's caption. `null` when it named none. */
    phrase_error: number | null;
    /** The text classifier's accuracy once its phrase is added to the description. Lower is better. */
    accuracy: number;
  }[];
}

const MOST_ASKED = 1000;

/** About the first factor of the action. Undefined when no phrase is typical of any class. */
export async function measure(
  captions: WhyNotMeasures["captions"],
  names: readonly CheckerName[],
  layout: Layout,
  { phrases, examples }: Corpus,
  describe: Describe,
  seed: number,
): Promise<WhyNotMeasures | undefined> {
  // Ordering by episode keeps near-copies of a held-out frame out of training.
  const ordered = examples.toSorted((a, b) => a.episode - b.episode);
  const cut = ordered.length - Math.min(MOST_ASKED, Math.floor(ordered.length / 5));
  const border = ordered.findIndex(({ episode }) => episode === ordered[cut]?.episode);
  const training = { phrases, examples: ordered.slice(0, border > cut / 2 ? border : cut) };
  const classes = [...new Set(training.examples.map(({ actions }) => actions[0]))];
  const typical = new Map(classes.map((action) => [action, typicalPhrases(training, 0, action)]));
  const counterClass = counterClassOf(layout, training.examples);
  const asked = ordered.slice(cut).flatMap((example) => {
    const candidates = typical.get(counterClass(example.frame, 0, example.actions[0]) ?? NaN);
    return candidates?.length ? [{ ...example, candidates }] : [];
  });
  if (asked.length === 0) return undefined;

  const classify = textClassifier(training, classes);
  const isRight = ({ phrases: own, actions }: Described, added?: number): number =>
    Number(classify(new Set(added === undefined ? own : [...own, added])) === actions[0]);
  const checkers: WhyNotMeasures["checkers"] = [];
  for (const checker of names) {
    const { check, dispose } = await checkerOf(checker, layout, training, describe, seed);
    let [named, wrong, right] = [0, 0, 0];
    for (const example of asked) {
      const phrase = await missingPhrase(check, example.frame, example.candidates);
      named += Number(phrase !== undefined);
      wrong += Number(phrase !== undefined && example.phrases.includes(phrase));
      right += isRight(example, phrase);
    }
    await dispose();
    const [answered, accuracy] = [named / asked.length, right / asked.length];
    checkers.push({ checker, answered, phrase_error: named > 0 ? wrong / named : null, accuracy });
  }
  const accuracy = asked.reduce((sum, example) => sum + isRight(example), 0) / asked.length;
  return { captions, frames: asked.length, accuracy, checkers };
}

/** Naive Bayes over which phrases a description has. */
function textClassifier({ phrases, examples }: Corpus, classes: number[]): (description: Set<number>) => number {
  const models = classes.map((action) => {
    const own = examples.filter(({ actions }) => actions[0] === action);
    const uses = new Float64Array(phrases.length);
    for (const example of own) for (const id of example.phrases) uses[id]++;
    const chances = uses.map((count) => (count + 1) / (own.length + 2));
    const silent = chances.reduce((sum, chance) => sum + Math.log(1 - chance), Math.log(own.length));
    return { silent, odds: chances.map((chance) => Math.log(chance / (1 - chance))) };
  });
  return (description) => {
    const fits = models.map(({ silent, odds }) => [...description].reduce((sum, id) => sum + odds[id], silent));
    return classes[fits.indexOf(Math.max(...fits))];
  };
}
