// Cause or luck. In a chaotic simulator any nudge changes the ending, so a rescue is set beside two kinds of others.

import type { Luck } from "@elsewise/client";
import type { Random } from "@elsewise/gym";
import { isSameAction } from "../simulator/actions.ts";
import { type Change, type Plan, shifted, timesOf } from "./plan.ts";
import type { Trials } from "./trials.ts";

/** Of each kind. */
const TRIED = 8;
const DRAWS = 8;
/** A variation moves each offset by about this share of its size. */
const JITTER = 0.1;
/** Random changes count as doing as well unless their share falls this far short of the variations'. */
const CLEAR_GAP = 0.25;

export async function luckOf(trials: Trials, plan: Plan, random: Random): Promise<Luck> {
  const share = async (plans: Plan[]): Promise<Luck["random"]> => {
    const outcomes = await trials.outcomes(plans);
    return { saved: outcomes.filter(({ margin }) => margin >= 0).length, tried: outcomes.length };
  };
  const each = (make: (i: number) => Plan): Plan[] => Array.from({ length: TRIED }, (_, i) => make(i));
  const varied = trials.moves.offsets ? each(() => jittered(plan, random)) : each((i) => retimed(plan, i));
  const variations = await share(varied);
  const chance = await share(each((i) => unrelated(trials, varied[i], random)));
  const [holds, anyway] = [variations.saved / TRIED, chance.saved / TRIED];
  const verdict = holds >= 0.5 && holds - anyway > CLEAR_GAP ? "cause" : anyway >= 0.5 ? "any" : "luck";
  return { verdict, variations, random: chance };
}

function jittered({ time, changes }: Plan, random: Random): Plan {
  const jitter = (change: Change): Change => {
    const deviation = (JITTER * Math.hypot(...change)) / Math.sqrt(change.length);
    return change.map((offset) => offset + deviation * random.normal());
  };
  return { time, changes: new Map([...changes].map(([at, change]) => [at, jitter(change)])) };
}

/**
 * The ith way to begin up to two steps sooner and to go on up to two steps longer. A rescue is as late and as short as
 * could be found, so later and shorter ones fail by construction, and would tell nothing.
 */
function retimed(plan: Plan, i: number): Plan {
  const times = timesOf(plan);
  if (times.length === 0) return { time: Math.max(0, plan.time - 1 - i), changes: plan.changes };
  const [sooner, longer] = [Math.min(plan.time, Math.floor((i + 1) / 3)), (i + 1) % 3];
  const last = times[times.length - 1];
  const extra = Array.from({ length: longer }, (_, j) => [last + 1 + j, plan.changes.get(last) as Change] as const);
  return shifted({ time: plan.time, changes: new Map([...plan.changes, ...extra]) }, -sooner);
}

/** As many changes, each as large, at random among twice as many steps from the same time. */
function unrelated({ moves, recorded }: Trials, plan: Plan, random: Random): Plan {
  const times = timesOf(plan);
  const end = Math.max(Math.min(recorded.length, plan.time + 2 * Math.max(1, times.length)), (times.at(-1) ?? 0) + 1);
  const places = random.shuffle(Array.from({ length: end - plan.time }, (_, i) => plan.time + i));
  const like = (time: number, change?: Change): Change => {
    const drawn = Array.from({ length: DRAWS }, () => moves.draw(random));
    // The action that was taken anyway would be no change.
    if (!moves.offsets) return drawn.find((action) => !isSameAction(action, recorded[time] ?? [])) ?? drawn[0];
    return change ? drawn[0].map((x) => (x * Math.hypot(...change)) / Math.hypot(...drawn[0])) : drawn[0];
  };
  const chosen = places.slice(0, Math.max(1, times.length));
  return { time: plan.time, changes: new Map(chosen.map((at, i) => [at, like(at, plan.changes.get(times[i]))])) };
}
