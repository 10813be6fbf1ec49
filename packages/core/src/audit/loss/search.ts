// Where an agent loses return, by the simulator. Probes suggest patches, whole episodes overrule them where they are
// far wrong, and episodes that played no part in that say what it gains.

import { createRandom, isFine } from "@elsewise/gym";
import { meanOf } from "../intervals.ts";
import { isHeldOut } from "../rules/described.ts";
import { rowsWithin } from "../rules/rule.ts";
import { type Alternatives, alternativesOf } from "./alternatives.ts";
import type { Arena } from "./arena.ts";
import { confirm, type Confirmed } from "./confirm.ts";
import { fieldAround } from "./neighbours.ts";
import { probesOf } from "./probes.ts";
import { firstUnbeaten, race } from "./race.ts";
import { distinct, suggested, type Suggestions, unique } from "./suggestions.ts";
import { startsOf, Trials } from "./trials.ts";

/** The simulator takes this many steps for each that was recorded, within bounds. A screen's steps are far slower. */
const BUDGET = { aStep: 16, least: 100_000, most: 640_000, screens: 1 / 8 };
/** Shares of the budget. Screening is part of the probes'. */
const SHARES = { probes: 0.55, screening: 0.2, baselines: 0.06, race: 0.1, final: 0.08 };
/** So many unlike patches go on from the first race to the second. */
const LEADERS = 3;
const ENTRANTS = { fewest: 6, most: 32, stepsEach: 2200 };
const SEARCH_EPISODES = 64;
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
  const candidates = random.shuffle(
    [...described.episodes.keys()].filter((entry) => searched.has(described.episodes[entry])),
  );
  const { favourites, others: suggestions } = await suggestionsOf(arena, alternatives, candidates, budget);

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
    Math.min(ENTRANTS.most, Math.floor((SHARES.race * budget) / ENTRANTS.stepsEach)),
  );
  const first = await race(
    trials,
    distinct([...favourites, ...suggestions], described.table, size),
    starts,
    SHARES.race * budget,
  );
  const promising = first.filter(({ gains }) => meanOf(gains).value > 0);
  if (promising.length === 0) return [];
  // Half a correction often saves an episode, so returns cannot place a bound. In doubt, the probes are believed.
  const finalists = unique([...favourites, promising[0].patch]);
  let best = await firstUnbeaten(trials, finalists, random.shuffle(starts), SHARES.final * budget);
  if (!favourites.includes(best.patch)) {
    const leaders = distinct(
      promising.map(({ patch }) => patch),
      described.table,
      LEADERS,
    );
    const field = fieldAround(leaders, size, { arena, alternatives, suggestions, random });
    [best] = await race(trials, field, random.shuffle(starts), SHARES.race * budget);
  }

  const confirmed: Confirmed[] = [];
  for (const entrant of [best, ...promising]) {
    const rows = rowsWithin(entrant.patch.rule, described.table);
    if (confirmed.some(({ patch }) => shared(rows, rowsWithin(patch.rule, described.table)) > APART)) continue;
    const loss = await confirm(trials, entrant, recording, heldOut, random);
    // Stopping at the first that fails keeps the chance of any false finding at that of one test.
    if (!loss || confirmed.push(loss) === MOST_FINDINGS) break;
  }
  return confirmed;
}

/** Where the action has several parts, a few probes of all choose the part that gets the rest. */
async function suggestionsOf(
  arena: Arena,
  alternatives: readonly Alternatives[],
  candidates: readonly number[],
  budget: number,
): Promise<Suggestions> {
  const by = async (tried: readonly Alternatives[], share: number): Promise<Suggestions> =>
    suggested(arena.described, tried, await probesOf(arena, tried, candidates, share * budget));
  if (alternatives.length === 1) return by(alternatives, SHARES.probes);
  const screened = await by(alternatives, SHARES.screening);
  const likeliest = screened.others.at(0);
  if (!likeliest) return screened;
  const { favourites, others } = await by(
    [alternatives[likeliest.correction.dimension]],
    SHARES.probes - SHARES.screening,
  );
  // In turn, so that a flaw in another part is still raced.
  const places = [others, screened.others].flatMap((list) => list.map((patch, place) => ({ patch, place })));
  return { favourites, others: places.sort((a, b) => a.place - b.place).map(({ patch }) => patch) };
}

function shared(a: readonly number[], b: readonly number[]): number {
  const inB = new Set(b);
  return a.filter((row) => inB.has(row)).length / Math.max(1, Math.min(a.length, b.length));
}
