// Successive halving: patches play the same episodes, and the better half go on to more.

import { meanOf } from "../intervals.ts";
import type { Patch } from "../rules/player.ts";
import type { Trials } from "./trials.ts";

export interface Entrant {
  patch: Patch;
  /** In each episode that it played. */
  gains: number[];
}

/** A patch is judged on this many steps from where it first matters. */
const HORIZON = 300;
const FEWEST_EPISODES = 3;
/** A patch drops out once it cannot be ahead of the leader by more than this share of the leader's gain. */
const TRIFLING = 0.04;

/** The winner first, then the others by how far they got. It takes about `budget` steps of the simulator, or fewer. */
export async function race(trials: Trials, patches: Patch[], episodes: number[], budget: number): Promise<Entrant[]> {
  const start = trials.steps;
  const out: Entrant[] = [];
  let field: Entrant[] = patches.map((patch) => ({ patch, gains: [] }));
  for (let [played, more, games] = [0, FEWEST_EPISODES, 0]; more > 0 && played < episodes.length;) {
    const next = episodes.slice(played, played + more);
    await Promise.all(
      field.map(async ({ patch, gains }) => {
        gains.push(...(await Promise.all(next.map((episode) => trials.gainOf(patch, episode, HORIZON)))));
      }),
    );
    played += next.length;
    games += next.length * field.length;
    field.sort((a, b) => meanOf(b.gains).value - meanOf(a.gains).value);
    const [leader] = field;
    const kept = field.slice(0, Math.ceil(field.length / 2)).filter((entrant) => !isBeaten(entrant, leader));
    out.unshift(...field.filter((entrant) => !kept.includes(entrant)));
    field = kept;
    if (field.length < 2) break;
    const [spent, rounds] = [trials.steps - start, Math.ceil(Math.log2(field.length))];
    const affordable = ((budget - spent) / rounds / field.length) * (games / Math.max(1, spent));
    more = Math.min(2 * played, Math.max(1, Math.floor(affordable)));
  }
  return [...field, ...out];
}

function isBeaten({ gains }: Entrant, leader: Entrant): boolean {
  const margin = TRIFLING * Math.abs(meanOf(leader.gains).value);
  return gains !== leader.gains && meanOf(gains.map((gain, i) => gain - leader.gains[i])).interval[1] <= margin;
}
