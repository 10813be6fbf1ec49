// Which of the hopeful candidates are worth a verdict. The world is asked only about those that would be chosen.

import type { Random } from "@elsewise/gym";
import type { Screened } from "./candidate.ts";
import { isVouchedFor } from "./judge.ts";
import type { Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";
import { isMisled, type State } from "./state.ts";

export type IsPossible = (candidate: Screened) => boolean;

/** Without the agent, a round passes this many at most. */
const PASSES = 3;

/** For the agent: those that the model advises and, where that advice has failed, others. */
export function worthAsking(
  problem: Problem,
  settings: Settings,
  state: State,
  hopeful: Screened[],
  quota: number,
  isPossible: IsPossible,
): Screened[] {
  const best = (among: Screened[], most: number): Screened[] =>
    byExpectedGain(among, state.bound, settings.worthAsking, most, isPossible);
  const advised = settings.screening ? best(hopeful, quota) : [];
  if (isMisled(problem, settings, state)) {
    return [...advised.slice(0, quota / 4), ...atRandom(hopeful, quota / 2, problem.random, isPossible)];
  }
  if (!state.stalled) return advised;
  // The model can be wrong about a whole family of long shots, which must not crowd out the safe steps from an answer.
  const safe = hopeful.filter(({ parent }) => parent);
  return [...best(safe, quota / 2), ...advised.slice(0, quota / 4)];
}

/** Where the agent has no say: the cheapest that the model can vouch for. Those that it cannot are given no further chance. */
export function sureEnough(
  problem: Problem,
  settings: Settings,
  hopeful: Screened[],
  isPossible: IsPossible,
): Screened[] {
  const sure: Screened[] = [];
  for (const candidate of hopeful.sort((a, b) => a.cost - b.cost || b.chance - a.chance)) {
    if (sure.length === PASSES) break;
    const likely = candidate.chance > 0.5 && isPossible(candidate);
    if (likely && isVouchedFor(problem, settings, candidate)) sure.push(candidate);
    else candidate.chance = 0;
  }
  return sure;
}

/** Leaves out whatever a cheaper one that is already chosen would probably make needless. */
function byExpectedGain(
  hopeful: Screened[],
  bound: number,
  leastChance: number,
  quota: number,
  isPossible: IsPossible,
): Screened[] {
  const ceiling = Math.min(bound, 1.05 * hopeful.reduce((most, { cost }) => Math.max(most, cost), 0));
  const chosen: Screened[] = [];
  for (const candidate of hopeful.sort((a, b) => b.chance * (ceiling - b.cost) - a.chance * (ceiling - a.cost))) {
    if (chosen.length >= quota) break;
    let needed = candidate.chance;
    for (const { cost, chance } of chosen) if (cost <= candidate.cost) needed *= 1 - Math.min(0.8, chance);
    if (needed >= leastChance && isPossible(candidate)) chosen.push(candidate);
  }
  return chosen;
}

/** First those that were made from an answer, and then those that are sure to be possible. */
function atRandom(hopeful: Screened[], quota: number, random: Random, isPossible: IsPossible): Screened[] {
  const rank = ({ parent, real }: Screened): number => 2 * Number(!parent) + Number(!real);
  const chosen: Screened[] = [];
  for (const candidate of random.shuffle(hopeful).sort((a, b) => rank(a) - rank(b))) {
    if (chosen.length < quota && isPossible(candidate)) chosen.push(candidate);
  }
  return chosen;
}
