// Successive halving: patches play the same episodes, and the better half go on to more.

import { type Estimate, meanOf } from "../intervals.ts";
import type { Patch } from "../rules/player.ts";
import type { Start, Trials } from "./trials.ts";

export interface Entrant {
  patch: Patch;
  /** From each of the first so many starts. */
  gains: number[];
}

/** A patch is judged on this many steps from where it first matters. */
const HORIZON = 300;
/** Before any drops out, a patch plays about this many episodes in which it changes something. */
const FEWEST_GAMES = 4;
/** A patch drops out once it cannot be ahead of the leader by more than this share of the leader's gain. */
const TRIFLING = 0.04;
/** One patch beats another by far if it gains this many times as much. */
const BY_FAR = 1.5;

/** The winner first, then the others by how far they got. It takes about `budget` steps of the simulator, or fewer. */
export async function race(trials: Trials, patches: Patch[], starts: Start[], budget: number): Promise<Entrant[]> {
  const times = await Promise.all(patches.flatMap((patch) => starts.map((start) => trials.firstChange(patch, start))));
  const active = Math.max(1, times.filter((time) => time >= 0).length) / times.length;
  const before = trials.steps;
  const out: Entrant[] = [];
  let field: Entrant[] = patches.map((patch) => ({ patch, gains: [] }));
  for (let played = 0, more = Math.ceil(FEWEST_GAMES / active), games = 0; field.length > 0;) {
    const next = starts.slice(played, played + more);
    await Promise.all(field.map((entrant) => playOn(trials, entrant, next)));
    played += next.length;
    games += next.length * field.length;
    field.sort((a, b) => meanOf(b.gains).value - meanOf(a.gains).value);
    const [leader] = field;
    const margin = TRIFLING * Math.abs(meanOf(leader.gains).value);
    const kept = field
      .slice(0, Math.ceil(field.length / 2))
      .filter((entrant) => entrant === leader || leadOf(entrant, leader).interval[1] > margin);
    out.unshift(...field.filter((entrant) => !kept.includes(entrant)));
    field = kept;
    if (field.length < 2) break;
    const [spent, rounds] = [trials.steps - before, Math.ceil(Math.log2(field.length))];
    const affordable = ((budget - spent) / rounds / field.length) * (games / Math.max(1, spent));
    more = Math.min(2 * played, Math.max(1, Math.floor(affordable)));
  }
  return [...field, ...out];
}

/** The first of the patches that no other clearly beats by far, on as many of the starts as the budget allows. */
export async function firstUnbeaten(
  trials: Trials,
  patches: Patch[],
  starts: Start[],
  budget: number,
): Promise<Entrant> {
  const before = trials.steps;
  let field: Entrant[] = patches.map((patch) => ({ patch, gains: [] }));
  let played = 0;
  do {
    const next = starts.slice(played, played + 4 * FEWEST_GAMES);
    await Promise.all(field.map((entrant) => playOn(trials, entrant, next)));
    played += next.length;
    field = field.filter((entrant, _, all) => !all.some((other) => beatsByFar(other, entrant)));
  } while (field.length > 1 && played < starts.length && trials.steps - before < budget);
  return field[0];
}

async function playOn(trials: Trials, { patch, gains }: Entrant, starts: Start[]): Promise<void> {
  gains.push(...(await Promise.all(starts.map((start) => trials.gainOf(patch, start, HORIZON)))));
}

function leadOf({ gains }: Entrant, other: Entrant): Estimate {
  return meanOf(gains.map((gain, i) => gain - other.gains[i]));
}

function beatsByFar({ gains }: Entrant, other: Entrant): boolean {
  const times = meanOf(other.gains).value > 0 ? BY_FAR : 1;
  return meanOf(gains.map((gain, i) => gain - times * other.gains[i])).interval[0] > 0;
}
