// Proposes one more change: to the origin at first, and then to the edits that came nearest to the goals.

import type { Edit } from "../../library/edit.ts";
import type { Screened } from "../candidate.ts";
import type { Proposal, Proposer } from "../proposer.ts";
import { isFar, type State } from "../state.ts";

/** Larger frames cost the model more, so a round tries about this many values, but no fewer than this many edits. */
const [GROWTH_VALUES, FEWEST_GROWTHS] = [2 ** 21, 192];

export const grow: Proposer = {
  name: "grow",
  start(problem, settings) {
    const { origin, constraints, editors, neighbours } = problem;
    const growths = Math.min(settings.growths, Math.max(FEWEST_GROWTHS, GROWTH_VALUES / origin.length));
    /** For each cost, the candidate that the model puts nearest to the goals. */
    const frontier: Screened[] = [];
    const grown = new Set<Edit>();
    const from = (base: Edit, room: number, limit: number): Proposal[] => {
      const proposals: Proposal[] = [];
      grown.add(base);
      for (const editor of editors) editor.grow(base, room, limit, (edit) => proposals.push({ edit }));
      return proposals;
    };

    return (state) => {
      if (state.round === 0) return from(constraints.forced, neighbours.find(1)[0]?.distance ?? Infinity, growths);
      const lastRound = isFar(problem, settings, state) ? settings.growingRounds : 1;
      if (state.passed.length > 0 && state.round > lastRound) return [];
      for (const candidate of state.screened) addToFrontier(frontier, candidate);
      const bases = halfway(frontier, state, grown);
      return bases.flatMap(({ edit, cost }) => from(edit, 0.999 * (state.bound - cost), growths / 2));
    };
  },
};

/** The candidates that come nearest to the goals with a third, and with two thirds, of the cost to beat. */
function halfway(frontier: Screened[], { bound, closest }: State, grown: Set<Edit>): { edit: Edit; cost: number }[] {
  const open = frontier.filter(({ edit }) => !grown.has(edit));
  if (bound === Infinity) return [...open.slice(-1), ...(closest && !grown.has(closest.edit) ? [closest] : [])];
  return [...new Set([0.36, 0.7].flatMap((share) => open.findLast(({ cost }) => cost <= share * bound) ?? []))];
}

/** Each on the frontier comes nearer to the goals, and costs more, than the one before. */
function addToFrontier(frontier: Screened[], candidate: Screened): void {
  let start = 0;
  while (start < frontier.length && frontier[start].cost <= candidate.cost) start++;
  if (!(candidate.slack > (frontier[start - 1]?.slack ?? -Infinity))) return;
  let end = start;
  while (end < frontier.length && frontier[end].slack <= candidate.slack) end++;
  frontier.splice(start, end - start, candidate);
}
