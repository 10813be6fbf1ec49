// A counterfactual as one English sentence, in the forms that Celar and Byrne compared.

import type { Change, Evidence, Goal, GridChange, OutcomeInfo, OutcomeValues, Question } from "@elsewise/client";
import type { Frame, Layout } from "@elsewise/gym";
import { crowdClause, featureClause, gridClause, presenceClause } from "../kinds/spatial/clauses.ts";
import { counted, listed } from "../english/grammar.ts";
import { type Cell, centreOf, isGrid, playerIn, populationsOf } from "../kinds/grid/things.ts";
import { improves, verdict } from "./verdicts.ts";

export interface SentenceInput {
  layout: Layout;
  original: Frame;
  counterfactual: Frame;
  changes: readonly Change[];
  goals: readonly Goal[];
  before: OutcomeValues;
  after: OutcomeValues;
  outcomes: readonly OutcomeInfo[];
  evidence: Evidence;
  style?: Question["style"];
  /** Typical values. Without them no feature is called high or low. */
  middle?: Frame;
  /** Standard deviations. With them, "high" means a deviation above typical, and large changes are told first. */
  spread?: Frame;
}

/** The most clauses that a sentence can carry; the rest are counted. */
const MOST_CLAUSES = 6;
/** From this many, like changes are counted in one clause. */
const CROWD = 4;
const FRAME = /^(there (?:had been|was|were) (?!not ))?(.*?)( had not been there| had been different)?$/s;

export function sentence(input: SentenceInput): string {
  const { goals, before, after, outcomes, evidence, style, changes } = input;
  if (changes.length === 0) {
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
  const clauses = listed(merged(clausesOf(input, causal)));
  if (causal) return `The agent ${verdicts}${evidence === "model" ? ", probably" : ""} because ${clauses}.`;
  return `The agent would ${evidence === "model" ? "probably " : ""}have ${verdicts} if ${clauses}.`;
}

function clausesOf(input: SentenceInput, causal: boolean): string[] {
  const { layout, changes, middle, spread } = input;
  const clauses: { tell(): string | string[]; count: number; size: number }[] = [];
  const crowds = new Map<string, GridChange[]>();
  let [part, next] = [0, 0];
  for (const change of changes) {
    if (change.kind !== "feature") {
      const key = JSON.stringify([change.part, change.kind, change.name, change.becomes, change.layer]);
      if (!crowds.get(key)?.push(change)) crowds.set(key, [change]);
      continue;
    }
    // Changes come in the layout's order, so the search for each one's feature goes on from the last.
    for (let laps = 0; layout.leaves[part].features[next]?.name !== change.name;) {
      if (++next < layout.leaves[part].features.length) continue;
      [part, next] = [(part + 1) % layout.leaves.length, 0];
      if (laps++ > layout.leaves.length) throw new RangeError(`the observation has no feature "${change.name}"`);
    }
    const { features, offset, dtype } = layout.leaves[part];
    const [feature, index] = [features[next], offset + next];
    const excess = middle ? change.from - middle[index] : 0;
    const standing = Math.abs(excess) > (spread?.[index] ?? 0) ? Math.sign(excess) : 0;
    const size = spread?.[index] && !feature.categorical ? Math.abs(change.to - change.from) / spread[index] : 1;
    clauses.push({ tell: () => featureClause(change, feature, dtype === "bool", causal, standing), count: 1, size });
  }
  clauses.sort((a, b) => b.size - a.size);

  for (const crowd of [...crowds.values()].sort((a, b) => turn(a[0]) - turn(b[0]))) {
    const leaf = layout.leaves.filter(isGrid).find(({ name }) => name === crowd[0].part);
    if (!leaf) throw new RangeError(`the observation has no grid "${crowd[0].part}"`);
    if (crowd.length >= CROWD) {
      clauses.push({ tell: () => crowdClause(crowd[0], crowd.length, leaf, causal), count: crowd.length, size: 1 });
      continue;
    }
    // A cause is a fact about the real scene, so what is missing from it is placed from where the player really is.
    const seenFromOriginal = (change: GridChange): GridChange => {
      const { original } = input;
      const cell = causal && change.to_player ? playerIn(leaf, populationsOf(leaf, [original]), original) : undefined;
      if (cell === undefined || !change.to) return change;
      const [row, column] = centreOf(leaf.grid, [cell]);
      return { ...change, to_player: [change.to[0] - row, change.to[1] - column] satisfies Cell };
    };
    if (crowd[0].kind === "appear" || crowd[0].kind === "vanish") {
      const tell = (): string[] => presenceClause(crowd.map(seenFromOriginal), leaf, causal);
      clauses.push({ tell, count: crowd.length, size: 1 });
      continue;
    }
    for (const change of crowd) {
      clauses.push({ tell: () => gridClause(seenFromOriginal(change), leaf, causal), count: 1, size: 1 });
    }
  }

  if (clauses.length <= MOST_CLAUSES) return clauses.flatMap(({ tell }) => tell());
  const rest = counted(
    clauses.slice(MOST_CLAUSES - 2).reduce((sum, { count }) => sum + count, 0),
    "other thing",
  );
  const kept = clauses.slice(0, MOST_CLAUSES - 2).flatMap(({ tell }) => tell());
  return [...kept, causal ? `because of ${rest}` : `${rest} had been different`];
}

/** What is placed from where the player stood comes before its move, and what is placed from its new cell after. */
function turn({ kind, player }: GridChange): number {
  return player ? 1 : kind === "vanish" || kind === "alter" ? 0 : 2;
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
