// A way to an observation: back to a recorded step, and on from there by given actions.

import { ElsewiseError } from "@elsewise/client";
import type { Episode } from "./episodes.ts";
import type { Simulator } from "./simulator.ts";
import { canStart } from "./starts.ts";
import type { Rollout } from "./types.ts";

/** A recorded step that the simulator can go back to. */
export interface Place {
  episode: Episode;
  time: number;
}

/** It arrives no later than the episode's last recorded step, so each action stands in place of a recorded one. */
export interface Path extends Place {
  actions: Float64Array[];
}

/** Undefined if the run lacks the seed of the step's episode, or what was done before the step. */
export async function placeOf({ episodes }: Simulator, step: number): Promise<Place | undefined> {
  try {
    const place = await episodes.locate(step);
    return canStart(place.episode.start) ? place : undefined;
  } catch (error) {
    if (error instanceof ElsewiseError && error.code === "bad_input") return undefined;
    throw error;
  }
}

export function recordedAction({ actions, steps }: Episode, time: number): Float64Array {
  const size = actions.length / steps.length;
  return actions.subarray(time * size, (time + 1) * size);
}

/** What was really done from one time up to another, as far as the episode has those. */
export function recordedPath(episode: Episode, from: number, to: number): Path {
  const [time, end] = [Math.max(0, from), Math.min(to, episode.steps.length - 1)];
  return { episode, time, actions: Array.from({ length: end - time }, (_, i) => recordedAction(episode, time + i)) };
}

/** Whether the path's action at that index is not the recorded one. */
export function departs({ episode, time, actions }: Path, index: number): boolean {
  return recordedAction(episode, time + index).some((value, i) => value !== actions[index][i]);
}

/** The same way, from the first step at which it leaves the recording. */
export function trimmed(path: Path): Path {
  let same = 0;
  while (same < path.actions.length && !departs(path, same)) same++;
  return { episode: path.episode, time: path.time + same, actions: path.actions.slice(same) };
}

export function rolloutOf({ episode, time, actions }: Path, observe: Rollout["observe"]): Rollout {
  return { from: episode.steps[time], actions, observe };
}
