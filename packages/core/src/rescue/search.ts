// The search for a rescue: any at all, then the latest, then the one with the fewest overruled steps.

import type { Random } from "@elsewise/gym";
import { keeping, merged, mutated, type Plan, shifted, timesOf } from "./plan.ts";
import type { Trial, Trials } from "./trials.ts";

/** Each time that is scanned lies this many times as far from the end as the one before. */
const LEAD_GROWTH = 1.35;
/** If a scan finds nothing, the next has other times, and this many times its effort. */
const SCANS = [1, 2];
/** So many plans are drawn before the best are looked at again. */
const GENERATION = 4;
const PARENTS = 4;

export async function searchRescue(trials: Trials, random: Random): Promise<Trial | undefined> {
  const found = await scan(trials, random);
  return found && fewest(trials, await latest(trials, found, random));
}

/** Goes back from the end in growing strides. */
async function scan(trials: Trials, random: Random): Promise<Trial | undefined> {
  const { length } = trials.task;
  for (const [pass, factor] of SCANS.entries()) {
    for (
      let lead = 1;
      !trials.isLate;
      lead = Math.min(length, Math.max(lead + 1, Math.floor(lead * LEAD_GROWTH + pass)))
    ) {
      const found = await attempt(trials, length - lead, factor * trials.moves.effort.scan, [], random);
      if (found) return found;
      if (lead === length) break;
    }
  }
  return undefined;
}

/** Starts later in strides that halve with each failure, until one step later fails. */
async function latest(trials: Trials, found: Trial, random: Random): Promise<Trial> {
  const { length, most } = trials.task;
  let best = found;
  let stride = Math.ceil(((length - best.plan.time) * (1 - 1 / LEAD_GROWTH)) / 2);
  while (best.plan.time < length - 1 && stride > 0) {
    const time = Math.min(length - 1, best.plan.time + stride);
    const rest = { ...keeping(best.plan, (at) => at >= time), time };
    const moved = shifted(best.plan, time - best.plan.time);
    // A stride that fails is tried again shorter, so only the last needs to be thorough.
    const effort = stride === 1 ? trials.moves.effort.last : trials.moves.effort.scan;
    const later = await attempt(trials, time, effort, [moved, rest, merged(rest, moved, most, random)], random);
    if (later) best = later;
    else stride = Math.floor(stride / 2);
  }
  return best;
}

/** Tries about `effort` plans from one time: those given, the openings, and alterations of the best so far. */
async function attempt(
  trials: Trials,
  time: number,
  effort: number,
  given: Plan[],
  random: Random,
): Promise<Trial | undefined> {
  const { moves, task } = trials;
  if (task.most === 0) return trials.firstSaving([{ time, changes: new Map() }]);
  const openings = [...given, ...moves.openings(time, task.most, random)].slice(0, effort);
  let found = await trials.firstSaving(openings);
  for (let tried = openings.length; !found && tried < effort && !trials.isLate; tried += GENERATION) {
    const parents = trials.all.filter(({ plan }) => plan.time >= time).sort((a, b) => b.margin - a.margin);
    const children = Array.from({ length: GENERATION }, () => {
      const { plan, end } = random.pick(parents.slice(0, PARENTS));
      return mutated({ ...plan, time }, end, task.most, moves, random);
    });
    found = await trials.firstSaving(children);
  }
  return found;
}

/** Drops the last changes by halves, and then any single one that is not needed. */
async function fewest(trials: Trials, found: Trial): Promise<Trial> {
  let best = found;
  for (let tooFew = -1; tooFew + 1 < best.plan.changes.size;) {
    const count = Math.max(tooFew + 1, Math.floor((tooFew + best.plan.changes.size) / 2));
    const cut = timesOf(best.plan)[count];
    const shorter = await trials.firstSaving([keeping(best.plan, (time) => time < cut)]);
    if (shorter) best = shorter;
    else tooFew = count;
  }
  for (const spare of timesOf(best.plan).slice(0, -1).reverse()) {
    best = (await trials.firstSaving([keeping(best.plan, (time) => time !== spare)])) ?? best;
  }
  return best;
}
