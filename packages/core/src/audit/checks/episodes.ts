// Lets a new policy play, with no run to go back to, and records that as a run of its own to examine.

import type { Steps } from "@elsewise/client";
import { choicesOf } from "../../simulator/actions.ts";
import type { SimulatorSource } from "../../simulator/copy.ts";
import type { Episode } from "../../simulator/episodes.ts";
import { checkSpaces } from "../../simulator/matching.ts";
import { playerOf } from "../../simulator/player.ts";
import type { Start } from "../../simulator/starts.ts";
import { RunWriter } from "../../run/writer.ts";
import type { Subject } from "../sample.ts";
import type { Check } from "./check.ts";

export interface PlayOptions extends Omit<Check["episodes"], "start"> {
  source: SimulatorSource;
  signal?: AbortSignal;
}

/** One episode from each start, until the caller has enough. */
export async function* episodesFrom(
  { witness, layout, spec }: Subject,
  starts: readonly Start[],
  { source, longest, masked, signal }: PlayOptions,
): AsyncGenerator<Steps> {
  const copy = await source.open({ layout, draws: false, actionSpace: spec.action_space });
  try {
    checkSpaces(source.name, copy, layout, spec);
    const [player, choices, none] = [playerOf(witness, layout), choicesOf(copy.actionSpace), new Float64Array(0)];
    for (const [number, start] of starts.entries()) {
      const episode: Episode & { start: Start } = {
        ...{ number, start, masked, steps: [], actions: none, rewards: none, policy: 0 },
        frames: async function* () {},
        rows: async function* () {},
      };
      const agent = player.join(episode, 0, choices);
      const job = { time: 0, actions: none, steps: longest, observe: "all" as const, plain: true, agent };
      const [{ observations, actions, rewards, masks, terminated }] = await copy.play(episode, [job], signal);
      const count = rewards.length;
      const atEnd = (isSo: boolean): Uint8Array => new Uint8Array(count).fill(Number(isSo), -1);
      yield {
        ...{ count, actions, rewards, custom: {} },
        observations: observations.map((column, leaf) => column.subarray(0, count * layout.leaves[leaf].size)),
        outputs: masks ? { mask: masks.subarray(0, (count * masks.length) / (count + 1)) } : {},
        terminations: atEnd(terminated),
        truncations: atEnd(!terminated),
        episodes: new Uint32Array(count).fill(number),
        times: Uint32Array.from(rewards.keys()),
        policies: new Uint32Array(count),
        starts: Array.from(rewards, (_, row) => (row === 0 ? JSON.stringify(start) : null)),
      };
    }
  } finally {
    await copy.close();
  }
}

/** A run has at least the one number of episodes, and then more until it has the steps or the other number. */
const ENOUGH = { episodes: [8, 100], steps: 30_000 };

/** Episode i has the seed i. */
export async function recordInto(folder: string, subject: Subject, start: Start, options: PlayOptions): Promise<void> {
  const [fewest, most] = ENOUGH.episodes;
  const starts = Array.from({ length: most }, (_, seed) => ({ ...start, seed }));
  const writer = await RunWriter.open(folder, subject.spec);
  let [episodes, steps] = [0, 0];
  try {
    for await (const episode of episodesFrom(subject, starts, options)) {
      await writer.append(episode);
      steps += episode.count;
      if (++episodes >= fewest && steps >= ENOUGH.steps) break;
    }
  } finally {
    await writer.close();
  }
}
