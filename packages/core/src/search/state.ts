// Where a search stands between two rounds. Proposers read it, and only the loop makes the next one.

import type { Screened, Verdict } from "./candidate.ts";
import type { Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";

export interface State {
  /** From 0. */
  round: number;
  /** The answers so far, cheapest first. */
  passed: readonly Verdict[];
  /** Only what costs less than this is of interest. */
  bound: number;
  /** Of the candidates that failed, the one that came nearest. */
  closest?: Verdict;
  /** What the model screened in the last round, and what had a fair chance there but could not occur. */
  screened: readonly Screened[];
  refused: readonly Screened[];
  /** How many observations the agent has been asked about. */
  asked: number;
  /** How many times its expected error the model has really been off. */
  distrust: number;
  /** The last round did not better the answer. */
  stalled: boolean;
  /** Rounds in a row with no progress to speak of. */
  stalls: number;
}

export interface RoundResult extends Pick<State, "screened" | "refused"> {
  chosen: readonly Screened[];
  /** One for each that was chosen. */
  verdicts: readonly Verdict[];
}

/** A round that brings the answer, or the nearest miss, less than this share nearer has made no progress. */
const PROGRESS = 0.01;

export const START: State = {
  round: 0,
  passed: [],
  bound: Infinity,
  screened: [],
  refused: [],
  asked: 0,
  distrust: 1,
  stalled: false,
  stalls: 0,
};

export function advance(problem: Problem, state: State, { screened, refused, chosen, verdicts }: RoundResult): State {
  const passed = [...state.passed, ...verdicts.filter(({ slack }) => slack >= 0)].sort((a, b) => a.cost - b.cost);
  const bound = passed[0]?.cost ?? Infinity;
  let { closest } = state;
  for (const verdict of verdicts) if (verdict.slack < 0 && verdict.slack > slackOf(closest)) closest = verdict;

  const nearer = state.bound === Infinity && slackOf(closest) > slackOf(state.closest) + PROGRESS;
  const progressed = state.round === 0 || nearer || bound < (1 - PROGRESS) * state.bound;
  const told = problem.agent !== undefined && verdicts.length > 0;
  return {
    round: state.round + 1,
    passed,
    bound,
    closest,
    screened,
    refused,
    asked: state.asked + (told ? verdicts.length : 0),
    distrust: told ? Math.max(1, state.distrust / 2 + meanMiss(problem, chosen, verdicts) / 4) : state.distrust,
    stalled: state.bound < Infinity && bound === state.bound,
    stalls: progressed ? 0 : state.stalls + 1,
  };
}

/** The model's advice is switched off or has proved poor. For another policy than it learned, it must prove itself. */
export function isMisled(problem: Problem, settings: Settings, { distrust, stalled, passed }: State): boolean {
  const isUnproven = problem.otherPolicy && !problem.screener.exact;
  return !settings.screening || distrust > settings.misled || (isUnproven && (stalled || passed.length === 0));
}

/** An answer that is far away has many rivals, so the search then looks more widely and for longer. */
export function isFar(problem: Problem, settings: Settings, state: State): boolean {
  // One change of category costs 1, and nothing is nearer than that on a grid.
  const near = Math.min(problem.neighbours.reach, 1.1);
  return state.bound > settings.far * near || isMisled(problem, settings, state);
}

export function slackOf(verdict: Verdict | undefined): number {
  return verdict?.slack ?? -Infinity;
}

/** The model's error on the goals' outcomes, in units of the error that it expected. */
function meanMiss({ goals }: Problem, chosen: readonly Screened[], verdicts: readonly Verdict[]): number {
  const columns = goals.conditions.map(({ outcome }) => outcome.column);
  const misses = chosen.flatMap(({ errors, at }, i) =>
    columns.map((j) => Math.abs(verdicts[i].surprise[j]) / errors[at + j]),
  );
  return misses.reduce((a, b) => a + b) / misses.length;
}
