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

/** All play as many of the starts as the budget allows. Returns those within a standard error of the best. */
export async function tiedAmong(trials: Trials, patches: Patch[], starts: Start[], budget: number): Promise<Entrant[]> {
  const before = trials.steps;
  let field: Entrant[] = patches.map((patch) => ({ patch, gains: [] }));
  const mayLead = (entrant: Entrant, errors: number): boolean => {
    const { value, interval } = leadOf(entrant, field[0]);
    const margin = TRIFLING * Math.abs(meanOf(field[0].gains).value);
    return entrant === field[0] || value + (errors / 2) * (interval[1] - value) >= -margin;
  };
  for (let played = 0; played < starts.length && trials.steps - before < budget; played += 2 * FEWEST_GAMES) {
    await Promise.all(field.map((entrant) => playOn(trials, entrant, starts.slice(played, played + 2 * FEWEST_GAMES))));
    field.sort((a, b) => meanOf(b.gains).value - meanOf(a.gains).value);
    field = field.filter((entrant) => mayLead(entrant, 2));
    if (field.length === 1) break;
  }
  return field.filter((entrant) => mayLead(entrant, 1));
}

async function playOn(trials: Trials, { patch, gains }: Entrant, starts: Start[]): Promise<void> {
  gains.push(...(await Promise.all(starts.map((start) => trials.gainOf(patch, start, HORIZON)))));
}

function leadOf({ gains }: Entrant, other: Entrant): Estimate {
  return meanOf(gains.map((gain, i) => gain - other.gains[i]));
}
