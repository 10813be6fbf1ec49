// What `auto` does when it has found nothing: it looks for how far the outcomes can be moved at all.
//
// That search does not depend on the amounts that were asked for. So whatever a refusal says could be reached is
// reached when it is asked for, and so is every easier goal.

import type { Verdict } from "./candidate.ts";
import { slackWithin } from "./judge.ts";
import type { Problem } from "./problem.ts";
import type { Method } from "./proposer.ts";
import { extremes } from "./proposers/neighbours.ts";
import { search } from "./search.ts";
import { START, type State } from "./state.ts";

export async function searchToTheLimit(problem: Problem, method: Method): Promise<Pick<State, "passed" | "closest">> {
  const first = await search(problem, method);
  const goals = problem.goals.stretched();
  if (first.passed.length > 0 || !goals || problem.isOver()) return first;

  const { proposers, settings } = method;
  // The recorded outcomes of another policy do not say where this one's extremes are, so the agent is asked more.
  const boost = problem.otherPolicy ? 4 : 1;
  const budget = { agentBudget: boost * settings.agentBudget, roundQuota: boost * settings.roundQuota };
  const wider = { proposers: [extremes, ...proposers], settings: { ...settings, ...budget } };
  const { passed, closest } = await search(problem.with({ goals }), wider);
  const furthest: Verdict | undefined = passed[0] ?? closest;
  if (!furthest) return first;

  const verdict = { ...furthest, slack: slackWithin(problem.goals, furthest) };
  if (verdict.slack < 0) return { passed: [], closest: verdict };
  return search(problem, method, { ...START, round: 1, passed: [verdict], bound: verdict.cost });
}
