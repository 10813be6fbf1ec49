// For an agent with memory: other ends to the episode, which may change the present observation, earlier ones, or both.
// Each takes a replay to judge, so they are judged here, cheapest first, and only the best is proposed.

import type { Frame } from "@elsewise/gym";
import type { History } from "../../kinds/editor.ts";
import { splicedHistories } from "../../kinds/sequence/splices.ts";
import { isAmongItsLike } from "../../kinds/sequence/steps.ts";
import { distanceOf, type Edit, editBetween } from "../../library/edit.ts";
import { odiff } from "../../library/odiff.ts";
import { costOf } from "../admit.ts";
import type { Problem, Recent } from "../problem.ts";
import type { Proposal, Proposer } from "../proposer.ts";
import type { Settings } from "../settings.ts";
import { nearestMoments } from "./moments.ts";
import { NUN_TRIES } from "./neighbours.ts";
import { Trials } from "./simulated/trials.ts";

/** So many are judged at once. */
const BATCH = 12;
/** Each wave tries the next of every family that could better the answer. */
const WAVES = 32;
/** A past of so many steps counts in full against the budget, and one of none for this share. */
const [LONG_STEPS, SHORTEST] = [96, 0.1];
/** An answer must have this much slack, since a long replay gathers rounding errors. */
const SPARE = 1e-3;
/** Every changed past costs something, and an older one a little more. */
const COST_OF_A_STEP = 1e-4;

type Edited = Proposal & { edit: Edit; history?: History };

/** `later` then looks for something nearer than what this has found. */
export function historyProposer(later: Proposer): Proposer {
  return {
    name: "history",
    start(problem, settings) {
      const propose = later.start(problem, settings);
      let found: Promise<Best> | undefined;
      return async (state) => {
        if (!problem.recent) return [];
        const { proposal, bound } = await (found ??= bestPast(problem, settings, problem.recent, state.bound));
        const others = await propose({ ...state, bound: Math.min(bound, state.bound) });
        const isSummed = proposal?.history !== undefined && !hasScreen(problem);
        const rivals = isSummed ? await Promise.all(others.map((one) => withCostOfPast(problem, one))) : others;
        const own = proposal && state.round === 0 ? [proposal] : [];
        return [...own, ...rivals.map((one) => ({ proposer: later.name, ...one }))];
      };
    },
  };
}

function hasScreen({ editors }: Problem): boolean {
  return editors.some((editor) => editor.histories);
}

/** To compete with a changed past, a way through the simulator pays for all that it showed otherwise. */
async function withCostOfPast({ library, recent }: Problem, proposal: Proposal): Promise<Proposal> {
  if (!("edit" in proposal && proposal.edit.past && proposal.edit.episode && recent)) return proposal;
  const shown = (await proposal.edit.episode()).toReversed();
  const costs = recent.frames
    .toReversed()
    .map((frame, lag) => (shown[lag] ? odiff(library.metric, frame, shown[lag]) : 0));
  const past = { ...proposal.edit.past, cost: costs.reduce((a, b) => a + b, 0) };
  return { ...proposal, edit: { ...proposal.edit, past } };
}

/** The cheapest that meets the goals, or else the nearest miss. */
class Best {
  proposal?: Edited;
  bound: number;
  private slack = -Infinity;
  private readonly trials: Trials;

  constructor(problem: Problem, settings: Settings, bound: number) {
    this.bound = bound;
    this.trials = new Trials(problem, settings, bound);
  }

  async judge(proposals: Edited[]): Promise<void> {
    const { problem, settings } = this.trials;
    const slacks = await this.trials.slacksOf(proposals.map(({ edit, real = {} }) => ({ edit, real })));
    proposals.forEach((proposal, i) => {
      const [cost, slack] = [costOf(problem, settings, proposal.edit), slacks[i] - SPARE];
      if (slack >= 0 ? cost >= this.bound : slack <= this.slack) return;
      [this.proposal, this.slack] = [{ ...proposal, chance: 1 }, slack];
      if (slack >= 0) this.bound = cost;
    });
  }
}

/**
 * Another recorded moment differs in all of its past, so it is the last resort. But on a screen, a course that has once
 * changed differs at every later step too. There both are measured by their present, and compete.
 */
async function bestPast(problem: Problem, settings: Settings, recent: Recent, bound: number): Promise<Best> {
  const best = new Best(problem, settings, bound);
  const tryMoments = async (): Promise<void> => {
    for (const count of NUN_TRIES.slice(0, -1))
      if (best.bound === Infinity) await best.judge(nearestMoments(problem, count));
  };
  if (hasScreen(problem)) await tryMoments();
  await tryHistories(problem, settings, recent, best);
  await tryMoments();
  return best;
}

async function tryHistories(problem: Problem, settings: Settings, recent: Recent, best: Best): Promise<void> {
  // Only the agent can vouch for changed pixels, even where the present is as it was.
  const families = problem.agent || problem.library.leavesOf("image").length === 0 ? familiesOf(problem, recent) : [];
  let asked = 0;
  const tryAll = async (histories: History[]): Promise<void> => {
    const waiting = histories.sort((a, b) => b.cost - a.cost);
    const isWorthIt = (): boolean => (waiting.at(-1)?.cost ?? Infinity) < best.bound && !problem.isOver();
    while (asked < settings.agentBudget && isWorthIt()) {
      const batch: Edited[] = [];
      while (batch.length < BATCH && isWorthIt()) {
        const history = waiting.pop() as History;
        const edit = await editOf(problem, recent, history);
        if (edit) batch.push({ edit, real: {}, history });
      }
      await best.judge(batch);
      for (const { edit } of batch) asked += Math.min(1, SHORTEST + (edit.past?.back ?? 0) / LONG_STEPS);
    }
  };
  for (let wave = 0; wave < WAVES; wave++) await tryAll(families.flatMap((family) => family[wave] ?? []));

  // Undoing what the goals do not need has a budget of its own.
  asked = 0;
  for (let bound = Infinity; best.bound < bound;) {
    bound = best.bound;
    await tryAll(best.proposal?.history?.smaller?.() ?? []);
  }
}

function familiesOf(problem: Problem, recent: Recent): History[][] {
  const { library, origin, editors } = problem;
  const { slackOf } = problem.neighbours;
  const frames = [...recent.frames, origin];
  const knowing = editors.filter((editor) => editor.histories);
  if (knowing.length > 0) return knowing.flatMap((editor) => editor.histories?.(frames, slackOf) ?? []);
  const isPossible = (frame: Frame): boolean => {
    const edit = editBetween(origin, frame);
    return problem.world.allows(edit) || (problem.rules.allows(edit) && isAmongItsLike(library, frame));
  };
  return splicedHistories(library, frames, recent.whole, slackOf, isPossible);
}

/** Nothing, if it could not occur or breaks a constraint. A frozen feature is frozen at every step. */
async function editOf(problem: Problem, recent: Recent, { cost, frames }: History): Promise<Edit | undefined> {
  const { origin, constraints, world, library } = problem;
  const all = frames();
  if (!all) return undefined;
  const actual = [...recent.frames, origin].slice(-all.length);
  const edits = all.map((frame, i) => editBetween(actual[i], frame));
  const first = edits.findIndex(({ at }) => at.length > 0);
  const present = edits[edits.length - 1];
  const positions = new Set(edits.flatMap(({ at }) => at));
  const keepsConstraints =
    constraints.holds(present) && positions.size <= constraints.maxChanges && [...positions].every(constraints.isFree);
  if (first < 0 || !keepsConstraints || !world.allows(present)) return undefined;
  if (world.review) {
    const shown = all.filter((_, i) => edits[i].at.length > 0).map((frame) => editBetween(origin, frame));
    const reviewed = await world.review(shown.map((edit) => ({ edit, real: false })));
    if (reviewed.some((edit, i) => edit !== shown[i])) return undefined;
  }
  const earlier = all.slice(first, -1);
  const further = Math.max(0, cost - distanceOf(library.metric, origin, present)) + COST_OF_A_STEP * earlier.length;
  return { ...present, past: { step: recent.step, back: earlier.length, frames: () => earlier, cost: further } };
}
