// The recorded episodes that the simulator can start again, and how long a policy is left to play one.

import type { Simulator } from "../../simulator/simulator.ts";
import { canStart } from "../../simulator/starts.ts";
import type { Recording } from "../recording.ts";

/** A better policy may last far longer than the recorded one, and an endless episode must still be cut off. */
const LONGEST = { steps: 1000, times: 2 };

/** Places in the recording's list of episodes. */
export async function playableIn({ episodes }: Recording, simulator: Simulator, most: number): Promise<number[]> {
  const playable: number[] = [];
  for (let i = 0; i < episodes.length && playable.length < most; i++) {
    const { start, steps } = await simulator.episodes.get(episodes[i].number);
    if (steps.length > 0 && canStart(start)) playable.push(i);
  }
  return playable;
}

export function longestPlayOf({ episodes }: Recording): number {
  return episodes.reduce((most, { first, end }) => Math.max(most, LONGEST.times * (end - first)), LONGEST.steps);
}
