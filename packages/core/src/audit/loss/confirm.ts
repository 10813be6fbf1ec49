// Tests a patch on whole episodes that played no part in finding it.

import type { Random } from "@elsewise/gym";
import { type Estimate, meanOf } from "../intervals.ts";
import type { Recording } from "../recording.ts";
import type { Patch } from "../rules/player.ts";
import type { Entrant } from "./race.ts";
import { type Start, startsOf, type Trials } from "./trials.ts";

export interface Confirmed {
  patch: Patch;
  /** In return an episode. */
  gain: Estimate;
  /** Without the patch, in the same episodes. */
  return: Estimate;
}

/** As many as would put the gain that the search saw this many standard errors above 0. */
const EPISODES = { fewest: 24, most: 128, standardErrors: 7 };
/** A run of this many has the fewest to spare, since half of its episodes are searched. */
export const ENOUGH_EPISODES = 2 * EPISODES.fewest;
/** A smaller share of the return than this is not worth telling. */
export const NEGLIGIBLE = 0.01;

/** How many episodes to play is settled before any is, since stopping at a good moment would flatter the patch. */
export async function confirm(
  trials: Trials,
  { patch, gains }: Entrant,
  recording: Recording,
  heldOut: readonly number[],
  random: Random,
): Promise<Confirmed | undefined> {
  const variance = meanOf(gains.map((gain) => gain ** 2)).value - meanOf(gains).value ** 2;
  const needed = Math.ceil((EPISODES.standardErrors ** 2 * variance) / meanOf(gains).value ** 2) || 0;
  const lists = startsOf(recording, heldOut, Math.max(EPISODES.fewest, Math.min(EPISODES.most, needed)), random);
  const byEpisode = (measure: (start: Start) => Promise<number>): Promise<number[]> =>
    Promise.all(lists.map(async (starts) => meanOf(await Promise.all(starts.map(measure))).value));
  const gain = meanOf(await byEpisode((start) => trials.gainOf(patch, start)));
  const returns = await byEpisode((start) => trials.returnOf(start));
  const matters = gain.interval[0] > 0 && gain.value > NEGLIGIBLE * meanOf(returns.map(Math.abs)).value;
  return matters ? { patch, gain, return: meanOf(returns) } : undefined;
}
