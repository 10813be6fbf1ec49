// Where an agent loses return, by the simulator. Probes suggest patches, whole episodes choose among them and improve
// the best, and episodes that played no part in that say what it gains.

import { isDeepStrictEqual } from "node:util";
import { createRandom, isFine } from "@elsewise/gym";
import { meanOf } from "../intervals.ts";
import { isHeldOut } from "../rules/described.ts";
import type { Patch } from "../rules/player.ts";
import { rowsWithin } from "../rules/rule.ts";
import { alternativesOf } from "./alternatives.ts";
import type { Arena } from "./arena.ts";
import { confirm, type Confirmed } from "./confirm.ts";
import { fieldAround } from "./neighbours.ts";
import { probesOf } from "./probes.ts";
import { type Entrant, race, tiedAmong } from "./race.ts";
import { distinct, suggested, supportOf, unique } from "./suggestions.ts";
import { startsOf, Trials } from "./trials.ts";

/** The simulator takes this many steps for each that was recorded, within bounds. A screen's steps are far slower. */
const BUDGET = { aStep: 16, least: 100_000, most: 640_000, screens: 1 / 8 };
/** Shares of the budget. */
const SHARES = { probes: 0.25, baselines: 0.1, firstRace: 0.15, laterRace: 0.15, final: 0.15 };
const LATER_RACES = 3;
/** So many unlike patches go on from one race to the next. */
const LEADERS = 3;
const ENTRANTS = { fewest: 6, most: 32, stepsEach: 2200 };
const SEARCH_EPISODES = 96;
const MOST_FINDINGS = 3;
/** A further finding shares no more than this of its steps with an earlier one. */
const APART = 0.1;

export function budgetOf({ recording, layout }: Arena["examination"]): number {
  const hasScreen = layout.leaves.some(({ grid }) => grid && isFine(grid));
  const steps = Math.min(BUDGET.most, Math.max(BUDGET.least, BUDGET.aStep * recording.count));
  return hasScreen ? BUDGET.screens * steps : steps;
}

/** `playable` are places in the recording's list of episodes. */
export async function confirmedLosses(arena: Arena, playable: number[]): Promise<Confirmed[]> {
  const { examination, described, simulator } = arena;
  const { recording } = examination;
  const random = createRandom(examination.seed, 33);
  const budget = budgetOf(examination);
  const searched = new Set(playable.filter((_, i) => !isHeldOut(i)));
  const heldOut = random.shuffle(playable.filter((episode) => !searched.has(episode)));
  const alternatives = alternativesOf(simulator.choices, recording.actions ?? new Float64Array());
  const candidates = [...described.episodes.keys()].filter((entry) => searched.has(described.episodes[entry]));
  const probes = await probesOf(arena, alternatives, candidates, SHARES.probes * budget);
  const suggestions = suggested(described, alternatives, probes);

  const trials = new Trials(arena);
  const affordable = Math.ceil((SHARES.baselines * budget * recording.episodes.length) / recording.count);
  const starts = startsOf(
    recording,
    random.shuffle([...searched]),
    Math.min(SEARCH_EPISODES, affordable),
    random,
  ).flat();
  const size = Math.max(
    ENTRANTS.fewest,
    Math.min(ENTRANTS.most, Math.floor((SHARES.firstRace * budget) / ENTRANTS.stepsEach)),
  );
  const first = await race(trials, distinct(suggestions, described.table, size), starts, SHARES.firstRace * budget);
  const promising = first.filter(({ gains }) => meanOf(gains).value > 0);
  if (promising.length === 0) return [];
  const leadersOf = (ranking: Entrant[]): Patch[] =>
    distinct(
      ranking.map(({ patch }) => patch),
      described.table,
      LEADERS,
    );
  const leaders = [leadersOf(promising)];
  for (let round = 0; round < LATER_RACES; round++) {
    const field = fieldAround(leaders[round], size, { arena, alternatives, suggestions, random });
    leaders.push(leadersOf(await race(trials, field, random.shuffle(starts), SHARES.laterRace * budget)));
    if (round > 0 && isDeepStrictEqual(leaders[round + 1][0], leaders[round][0])) break;
  }
  // A race is short, so its winner may only have been lucky. Where even more episodes cannot tell, the probes decide.
  const finalists = unique(leaders.reverse().flatMap((patches) => patches.slice(0, 2)));
  const tied = await tiedAmong(trials, finalists, random.shuffle(starts), SHARES.final * budget);
  const support = ({ patch }: Entrant): number => supportOf(patch, described, probes);
  const best = tied.reduce((one, other) => (support(other) > support(one) ? other : one));

  const confirmed: Confirmed[] = [];
  for (const entrant of [best, ...promising.slice(1)]) {
    const rows = rowsWithin(entrant.patch.rule, described.table);
    if (confirmed.some(({ patch }) => shared(rows, rowsWithin(patch.rule, described.table)) > APART)) continue;
    const loss = await confirm(trials, entrant, recording, heldOut, random);
    // Stopping at the first that fails keeps the chance of any false finding at that of one test.
    if (!loss || confirmed.push(loss) === MOST_FINDINGS) break;
  }
  return confirmed;
}

function shared(a: readonly number[], b: readonly number[]): number {
  const inB = new Set(b);
  return a.filter((row) => inB.has(row)).length / Math.max(1, Math.min(a.length, b.length));
}
