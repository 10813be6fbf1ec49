// Turns proposals into candidates: each keeps the constraints, is new, and would better the answer.

import { distanceOf, type Edit, editBetween, hashOf } from "../library/edit.ts";
import type { Candidate } from "./candidate.ts";
import type { Problem } from "./problem.ts";
import type { Proposal } from "./proposer.ts";
import type { Settings } from "./settings.ts";

export type Admit = (proposals: Proposal[], proposer: string, bound: number) => Candidate[];

/** odiff, and a little more for each further change. */
export function costOf({ origin, library }: Problem, { crowding }: Settings, edit: Edit): number {
  const present = distanceOf(library.metric, origin, edit) * (1 + Math.min(1, crowding * (edit.at.length - 1)));
  return present + (edit.past?.cost ?? 0);
}

export function admissionTo(problem: Problem, settings: Settings): Admit {
  const { origin, constraints, world } = problem;
  // Two edits with one hash cost the search a proposal, and nothing else.
  const [edited, occurred] = [new Set<number>(), new Set<number>()];
  const editOf = (proposal: Proposal): Edit => {
    if ("edit" in proposal) return proposal.edit;
    const edit = editBetween(origin, proposal.frame);
    return proposal.real ? edit : world.repair(edit);
  };

  return (proposals, name, bound) => {
    const candidates: Candidate[] = [];
    for (const proposal of proposals) {
      const given = editOf(proposal);
      const constrained = constraints.apply(given);
      const edit = constrained === given ? given : world.repair(constrained);
      const cost = costOf(problem, settings, edit);
      if ((edit.at.length === 0 && !edit.past?.cost) || !(cost < bound) || !constraints.holds(edit)) continue;

      const real = edit === given ? proposal.real : undefined;
      const seen = real ? occurred : edited;
      // Rows with one frame may differ in their outcomes, as they do in the user's own.
      const key = real?.row === undefined ? hashOf(edit) : real.row + 0.5;
      if (seen.has(key)) continue;
      seen.add(key);
      const { parent, proposer = parent?.proposer ?? name } = proposal;
      candidates.push({ edit, cost, proposer, real, parent, chance: edit === given ? proposal.chance : undefined });
    }
    return candidates;
  };
}
