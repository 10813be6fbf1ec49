// A counterfactual as one English sentence, in the forms that Celar and Byrne compared.

import type { Change, Evidence, Goal, OutcomeInfo, OutcomeValues, Question } from "@elsewise/client";
import { columnsOf, type Frame, type Layout } from "@elsewise/gym";
import { counted, listed } from "../english/grammar.ts";
import { byKind, kindsOf } from "../kinds/index.ts";
import type { ClauseContext } from "../kinds/kind.ts";
import { isReason } from "./changes.ts";
import { improves, verdict } from "./verdicts.ts";

export interface SentenceInput extends Omit<ClauseContext, "causal"> {
  layout: Layout;
  counterfactual: Frame;
  changes: readonly Change[];
  goals: readonly Goal[];
  before: OutcomeValues;
  after: OutcomeValues;
  outcomes: readonly OutcomeInfo[];
  evidence: Evidence;
  style?: Question["style"];
  /** The kind of each leaf. Without them, each is recognised from the two frames. */
  kinds?: readonly string[];
  /** When the changes are, if not now: "20 steps earlier". */
  when?: string;
  /** An agent with memory came to the counterfactual by a past of its own, which may be all that matters. */
  otherPast?: boolean;
}

/** The most clauses that a sentence can carry; the rest are counted. */
const MOST_CLAUSES = 6;
const FRAME = /^(there (?:had been|was|were) (?!not ))?(.*?)( had not been there| had been different)?$/s;

/** Incidental changes are no part of the reason, and are left out. */
export function sentence(given: SentenceInput): string {
  const input = { ...given, changes: given.changes.filter(isReason) };
  const { goals, before, after, outcomes, evidence, style, changes } = input;
  if (changes.length === 0 && !input.otherPast) {
    return evidence === "model"
      ? "Nothing was changed; only the model predicts that the goal is met."
      : "This state meets the goal as it is.";
  }

  // Naming the bad outcome helps most: as a cause when it came about, as a counterfactual when it was escaped.
  const leanings = goals.map(improves);
  const wentBadly = leanings.includes(true) && !leanings.includes(false);
  const moving = goals.filter(({ direction }) => direction !== "steady");
  const causal = moving.length > 0 && (style === "causal" || (style === "adaptive" && wentBadly));

  const told = causal ? moving : [...moving, ...goals.filter((goal) => !moving.includes(goal))];
  const infoOf = (goal: Goal): OutcomeInfo | undefined => outcomes.find(({ name }) => name === goal.outcome);
  const verdicts = listed([...new Set(told.map((goal) => verdict(goal, infoOf(goal), before, after, causal)))]);
  const past = input.otherPast ? [causal ? "it came by the way that it did" : "it had come by another way"] : [];
  const clauses = listed([...merged(clausesOf(input, causal)), ...past]);
  const when = input.when ? `, ${input.when},` : "";
  if (causal) return `The agent ${verdicts}${evidence === "model" ? ", probably" : ""} because${when} ${clauses}.`;
  return `The agent would ${evidence === "model" ? "probably " : ""}have ${verdicts} if${when} ${clauses}.`;
}

function clausesOf(input: SentenceInput, causal: boolean): string[] {
  const { layout, changes, original, counterfactual } = input;
  const kinds = input.kinds ?? kindsOf(layout, columnsOf(layout, [original, counterfactual]));
  const clauses = byKind(kinds).flatMap(({ kind, leaves }) =>
    kind.clauses(
      leaves.map((leaf) => layout.leaves[leaf]),
      changes,
      { ...input, causal },
    ),
  );
  const told = clauses.reduce((sum, { count }) => sum + count, 0);
  if (told < changes.length)
    throw new RangeError(`${changes.length - told} of the changes name no part of the observation`);

  if (clauses.length <= MOST_CLAUSES) return clauses.flatMap(({ tell }) => tell());
  const rest = counted(
    clauses.slice(MOST_CLAUSES - 2).reduce((sum, { count }) => sum + count, 0),
    "other thing",
  );
  const kept = clauses.slice(0, MOST_CLAUSES - 2).flatMap(({ tell }) => tell());
  return [...kept, causal ? `because of ${rest}` : `${rest} had been different`];
}

/** Neighbours that open or close alike share that: "there had been a threat above it and prey below it". */
function merged(clauses: string[]): string[] {
  const runs: { opening: string; closing: string; items: string[] }[] = [];
  for (const clause of clauses) {
    const [, opening = "", item, closing = ""] = FRAME.exec(clause) ?? [];
    const run = runs.at(-1);
    if ((opening || closing) && run?.opening === opening && run.closing === closing) run.items.push(item);
    else runs.push({ opening, closing, items: [item] });
  }
  return runs.map(({ opening, items, closing }) => opening + listed(items) + closing);
}
