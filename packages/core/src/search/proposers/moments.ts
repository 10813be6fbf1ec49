// For an agent with memory, a recorded frame counts only with its own past. This proposes such moments that meet the goals.

import { rowsBack } from "../../kinds/sequence/steps.ts";
import { type Edit, editBetween } from "../../library/edit.ts";
import type { Problem, Recent } from "../problem.ts";
import type { Proposal, Proposer } from "../proposer.ts";
import { NUN_TRIES } from "./neighbours.ts";

/** Another past is a difference, even where the present is the same, and tells less than a short change to its own. */
const COST_OF_ANOTHER_PAST = 0.25;

/** The nearest unlike neighbour. */
export const moments: Proposer = {
  name: "neighbours",
  start:
    (problem) =>
    ({ round }) =>
      nearestMoments(problem, NUN_TRIES[round]),
};

/** Of the `count` nearest, those that keep the constraints. */
export function nearestMoments(problem: Problem, count: number): (Proposal & { edit: Edit })[] {
  const { library, origin, neighbours, recent } = problem;
  return neighbours.find(count).flatMap(({ row }) => {
    const past = { step: library.steps[row], back: 0, frames: () => [], cost: COST_OF_ANOTHER_PAST };
    const edit = { ...editBetween(origin, library.frame(row)), mask: library.mask(row), past };
    return recent && keepsConstraints(problem, recent, row, edit)
      ? { edit, real: { row }, proposer: "neighbours" }
      : [];
  });
}

/** What is frozen must have been the same at every step that both pasts have. */
function keepsConstraints({ library, constraints }: Problem, { frames }: Recent, row: number, edit: Edit): boolean {
  if (constraints.list.length === 0 && constraints.maxChanges === Infinity) return true;
  if (!constraints.holds(edit)) return false;
  const positions = new Set(edit.at);
  for (const [lag, earlier] of rowsBack(library, row, frames.length + 1).entries()) {
    if (lag > 0)
      for (const at of editBetween(frames[frames.length - lag], library.frame(earlier)).at) positions.add(at);
  }
  return positions.size <= constraints.maxChanges && [...positions].every(constraints.isFree);
}
