// Whether failed episodes fail again when the agent always takes the action that it prefers. Those that do not were
// lost to sampling, to exploration or to an earlier version of it.

import { playerOf } from "../../simulator/player.ts";
import type { Simulator } from "../../simulator/simulator.ts";
import { canStart } from "../../simulator/starts.ts";
import type { Examination } from "../examiner.ts";
import { longestPlayOf } from "../rules/playable.ts";
import type { Failure } from "./failed.ts";

/** The return that counts as saving it: half the way to a sound one. */
export function enoughFor({ episode, shortfall }: Failure): number {
  return episode.return + shortfall / 2;
}

export async function canReplay(simulator: Simulator, { episode }: Failure): Promise<boolean> {
  const { start, steps } = await simulator.episodes.get(episode.number);
  return steps.length >= episode.end - episode.first && canStart(start);
}

/** For each that was played, whether it failed again. They are played in order, until `budget` steps are spent. */
export async function replayed(
  { simulator, witness, layout, recording, signal }: Examination,
  failures: readonly Failure[],
  budget: number,
): Promise<Map<Failure, boolean>> {
  const again = new Map<Failure, boolean>();
  if (!simulator || !witness) return again;
  let steps = 0;
  for (const failure of failures) {
    if (steps >= budget) break;
    if (!(await canReplay(simulator, failure))) continue;
    const rollout = { from: recording.steps[failure.episode.first], agentSteps: longestPlayOf(recording) };
    const [played] = await simulator.run([rollout], { player: playerOf(witness, layout), signal });
    again.set(failure, played.return < enoughFor(failure));
    steps += played.rewards.length;
  }
  return again;
}
