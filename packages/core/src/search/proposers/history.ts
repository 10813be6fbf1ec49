// For an agent with memory: other ends to the episode, which may change the present observation, earlier ones, or both.
// The model sees one frame and cannot screen these, so the agent is asked about them here, cheapest first.

import type { Frame } from "@elsewise/gym";
import type { History } from "../../kinds/editor.ts";
import { splicedHistories } from "../../kinds/sequence/splices.ts";
import { isAmongItsLike } from "../../kinds/sequence/steps.ts";
import { distanceOf, type Edit, editBetween } from "../../library/edit.ts";
import type { Problem, Recent } from "../problem.ts";
import type { Proposal, Proposer } from "../proposer.ts";
import type { Settings } from "../settings.ts";

/** The agent is asked about so many at once. */
const BATCH = 12;
/** Each wave tries the next of every family that could better the answer. */
const WAVES = 32;
/** A past of so many steps counts in full against the budget, and one of none for this share. */
const [LONG_STEPS, SHORTEST] = [96, 0.1];
/** An answer must have this much slack, since a long replay gathers rounding errors. */
const SPARE = 1e-3;
/** Every changed past costs something, and an older one a little more. */
const COST_OF_A_STEP = 1e-4;

export const history: Proposer = {
  name: "history",
  start(problem, settings) {
    // Things on a screen react to each other in ways that only a simulator knows, so that has the first round to itself.
    const turn = problem.simulation && problem.editors.some((editor) => editor.histories) ? 1 : 0;
    return ({ round, bound }) =>
      round === turn && problem.recent ? bestHistory(problem, settings, problem.recent, bound) : [];
  },
};

/** The cheapest that meets the goals, or else the nearest miss. */
async function bestHistory(problem: Problem, settings: Settings, recent: Recent, limit: number): Promise<Proposal[]> {
  const { library, goals, origin, editors, agent, relabelled } = problem;
  const { width } = library.schema;
  const meets = goals.filter(relabelled ?? library.cases.y, width).row;
  const rows = library.usualRows().filter((row) => meets(row));
  const frames = [...recent.frames, origin];
  const knowing = editors.filter((editor) => editor.histories);
  const isPossible = (frame: Frame): boolean => {
    const edit = editBetween(origin, frame);
    return problem.world.allows(edit) || (problem.rules.allows(edit) && isAmongItsLike(library, frame));
  };
  const families =
    knowing.length > 0
      ? knowing.flatMap((editor) => editor.histories?.(frames, rows) ?? [])
      : splicedHistories(library, frames, recent.whole, rows, isPossible);

  let [bound, asked] = [limit, 0];
  let best: { edit: Edit; slack: number } | undefined;
  const goesOn = (): boolean => asked < settings.agentBudget && !problem.isOver();
  for (let wave = 0; wave < WAVES; wave++) {
    const waiting = families.flatMap((family) => family[wave] ?? []).sort((a, b) => b.cost - a.cost);
    while ((waiting.at(-1)?.cost ?? Infinity) < bound && goesOn()) {
      const batch: { edit: Edit; cost: number }[] = [];
      for (let next; batch.length < BATCH && (next = waiting.pop()) && next.cost < bound && !problem.isOver();) {
        const edit = await editOf(problem, recent, next);
        if (edit) batch.push({ edit, cost: next.cost });
      }
      const y = batch.length > 0 ? await agent?.(batch.map(({ edit }) => edit)) : undefined;
      for (const { edit } of batch) asked += Math.min(1, SHORTEST + (edit.past?.back ?? 0) / LONG_STEPS);
      batch.forEach(({ edit, cost }, i) => {
        const slack = y ? goals.slack(y, y, i * width) - SPARE : -Infinity;
        if (slack >= 0 ? cost < bound : slack > (best?.slack ?? -Infinity)) best = { edit, slack };
        if (slack >= 0) bound = Math.min(bound, cost);
      });
    }
  }
  return best ? [{ edit: best.edit, real: {}, chance: 1 }] : [];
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
