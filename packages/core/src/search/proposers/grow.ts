// Proposes one more change: to the origin at first, and then to the edits that came nearest to the goals.

import type { Lead } from "../../kinds/editor.ts";
import type { Edit } from "../../library/edit.ts";
import type { Screened } from "../candidate.ts";
import type { Problem } from "../problem.ts";
import type { Proposal, Proposer } from "../proposer.ts";
import { isFar, isMisled, type State } from "../state.ts";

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
    let leads: Lead[] = [];
    const from = (base: Edit, room: number, limit: number, along?: Lead[]): Proposal[] => {
      const proposals: Proposal[] = [];
      grown.add(base);
      for (const editor of editors) editor.grow(base, room, limit, (edit) => proposals.push({ edit }), along);
      return proposals;
    };

    return (state) => {
      if (state.round === 0) return from(constraints.forced, neighbours.find(1)[0]?.distance ?? Infinity, growths);
      const lastRound = isFar(problem, settings, state) ? settings.growingRounds : 1;
      if (state.passed.length > 0 && state.round > lastRound) return [];
      if (state.round === 1) leads = leadsIn(state.screened, problem).slice(0, settings.directions);
      const along = leads.length > 0 && !isMisled(problem, settings, state) ? leads : undefined;
      for (const candidate of state.screened) addToFrontier(frontier, candidate);
      const bases = halfway(frontier, state, grown);
      return bases.flatMap(({ edit, cost }) => from(edit, 0.999 * (state.bound - cost), growths / 2, along));
    };
  },
};

/** The directions in which the origin was grown, by the most that they gained for their cost. */
function leadsIn(screened: readonly Screened[], { origin, goals, before, constraints }: Problem): Lead[] {
  const start = goals.slack(before);
  const rates = new Map<number, Lead & { rate: number }>();
  for (const { edit, cost, slack, proposer } of screened) {
    const own = proposer === grow.name ? edit.at.findIndex((at) => !constraints.forced.at.includes(at)) : -1;
    if (own < 0) continue;
    const [position, rate] = [edit.at[own], (slack - start) / cost];
    const isUp = edit.to[own] > origin[position];
    const key = 2 * position + Number(isUp);
    if (rate > (rates.get(key)?.rate ?? -Infinity)) rates.set(key, { position, isUp, rate });
  }
  return [...rates.values()].sort((a, b) => b.rate - a.rate);
}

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
