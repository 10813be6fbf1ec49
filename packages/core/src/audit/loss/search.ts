// Where an agent loses return, by the simulator. Probes suggest patches, whole episodes choose among them and improve
// the best, and episodes that played no part in that say what it gains.

import { createRandom, isFine } from "@elsewise/gym";
import { type Estimate, meanOf } from "../intervals.ts";
import { isHeldOut } from "../rules/described.ts";
import type { Patch } from "../rules/player.ts";
import { rowsWithin } from "../rules/rule.ts";
import { alternativesOf } from "./alternatives.ts";
import type { Arena } from "./arena.ts";
import { fieldAround } from "./neighbours.ts";
import { probesOf } from "./probes.ts";
import { type Entrant, race } from "./race.ts";
import { distinct, suggested } from "./suggestions.ts";
import { Trials } from "./trials.ts";

export interface Confirmed {
  patch: Patch;
  /** In return an episode. */
  gain: Estimate;
  /** Without the patch, in the same episodes. */
  return: Estimate;
}

/** The simulator takes this many steps for each that was recorded, within bounds. A screen's steps are far slower. */
const BUDGET = { aStep: 16, least: 100_000, most: 640_000, screens: 1 / 8 };
/** Shares of the budget. */
const SHARES = { probes: 0.25, firstRace: 0.2, laterRace: 0.15 };
const LATER_RACES = 4;
/** So many unlike patches go on from one race to the next. */
const LEADERS = 3;
const ENTRANTS = { fewest: 6, most: 32, stepsEach: 3000 };
const SEARCH_EPISODES = 64;
const CONFIRMING = { fewest: 16, most: 64, standardErrors: 5 };
/** A smaller share of the return than this is not worth telling. */
const NEGLIGIBLE = 0.01;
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
  const random = createRandom(examination.seed, 33);
  const budget = budgetOf(examination);
  const searched = new Set(playable.filter((_, i) => !isHeldOut(i)));
  const heldOut = random.shuffle(playable.filter((episode) => !searched.has(episode)));
  const alternatives = alternativesOf(simulator.choices, examination.recording.actions ?? new Float64Array());
  const candidates = [...described.episodes.keys()].filter((entry) => searched.has(described.episodes[entry]));
  const probes = await probesOf(arena, alternatives, candidates, SHARES.probes * budget);
  const suggestions = suggested(described, alternatives, probes);

  const trials = new Trials(arena);
  const episodes = random.shuffle([...searched]).slice(0, SEARCH_EPISODES);
  const size = Math.max(
    ENTRANTS.fewest,
    Math.min(ENTRANTS.most, Math.floor((SHARES.firstRace * budget) / ENTRANTS.stepsEach)),
  );
  const first = await race(trials, distinct(suggestions, described.table, size), episodes, SHARES.firstRace * budget);
  const promising = first.filter(({ gains }) => meanOf(gains).value > 0);
  if (promising.length === 0) return [];
  let ranking = promising;
  for (let round = 0; round < LATER_RACES; round++) {
    const leaders = distinct(
      ranking.map(({ patch }) => patch),
      described.table,
      LEADERS,
    );
    const field = fieldAround(leaders, size, { arena, alternatives, suggestions, random });
    ranking = await race(trials, field, random.shuffle(episodes), SHARES.laterRace * budget);
    if (round > 0 && JSON.stringify(ranking[0].patch) === JSON.stringify(leaders[0])) break;
  }

  const confirmed: Confirmed[] = [];
  for (const entrant of [ranking[0], ...promising.slice(1)]) {
    const rows = rowsWithin(entrant.patch.rule, described.table);
    if (confirmed.some(({ patch }) => shared(rows, rowsWithin(patch.rule, described.table)) > APART)) continue;
    const loss = await confirm(trials, entrant, heldOut);
    // Stopping at the first that fails keeps the chance of any false finding at that of one test.
    if (!loss || confirmed.push(loss) === MOST_FINDINGS) break;
  }
  return confirmed;
}

function shared(a: readonly number[], b: readonly number[]): number {
  const inB = new Set(b);
  return a.filter((row) => inB.has(row)).length / Math.max(1, Math.min(a.length, b.length));
}

/** How many episodes to play is settled before any is, since stopping at a good moment would flatter the patch. */
async function confirm(trials: Trials, { patch, gains }: Entrant, heldOut: number[]): Promise<Confirmed | undefined> {
  const { value } = meanOf(gains);
  const variance = gains.reduce((sum, gain) => sum + (gain - value) ** 2, 0) / gains.length;
  const needed = Math.ceil((CONFIRMING.standardErrors ** 2 * variance) / value ** 2) || 0;
  const episodes = heldOut.slice(0, Math.max(CONFIRMING.fewest, Math.min(CONFIRMING.most, needed)));
  const gain = meanOf(await Promise.all(episodes.map((episode) => trials.gainOf(patch, episode))));
  const returns = await Promise.all(episodes.map((episode) => trials.returnOf(episode)));
  const matters = gain.interval[0] > 0 && gain.value > NEGLIGIBLE * meanOf(returns.map(Math.abs)).value;
  return matters ? { patch, gain, return: meanOf(returns) } : undefined;
}
