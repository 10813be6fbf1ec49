// Proposes the answers so far with changes undone, shrunk or traded.

import type { Verdict } from "../candidate.ts";
import type { Proposal, Proposer } from "../proposer.ts";
import { isFar } from "../state.ts";

/** A rival costs at most this many times the best answer. */
const RIVAL_COST = 1.3;

export const shrink: Proposer = {
  name: "shrink",
  start(problem, settings) {
    const shrunk = new Set<Verdict>();
    return (state) => {
      const proposals: Proposal[] = [];
      const rivals = state.passed.filter((verdict) => !shrunk.has(verdict) && verdict.cost < RIVAL_COST * state.bound);
      const count = isFar(problem, settings, state) ? settings.rivals : 0;
      for (const parent of new Set([...state.passed.slice(0, 1), ...rivals.reverse().slice(0, count)])) {
        shrunk.add(parent);
        const spare = parent.slack / (parent.slack + 1);
        for (const editor of problem.editors)
          editor.shrink(parent.edit, spare, (edit) => proposals.push({ edit, parent }));
      }
      return proposals;
    };
  },
};
