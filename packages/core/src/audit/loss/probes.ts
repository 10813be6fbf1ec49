// One step acted otherwise, at many recorded steps: what each alternative gains a little later, by rewards and critic.
// This only suggests where to look. A critic has errors of its own, and one step says little of a whole episode.

import { createRandom } from "@elsewise/gym";
import pLimit from "p-limit";
import { preferredOf } from "../../simulator/player.ts";
import type { Rollout } from "../../simulator/types.ts";
import { outputsAt } from "../rules/described.ts";
import { actionAt, correctedAt } from "../rules/examples.ts";
import type { Gains } from "../rules/fit.ts";
import type { Alternatives } from "./alternatives.ts";
import { type Arena, worthOf } from "./arena.ts";

export interface Probes {
  /** Of the described steps. */
  entries: number[];
  /** For each dimension of the action. */
  gains: Gains[];
}

/** With a critic, a probe's rollouts share about this many steps. Without one, each must see the rewards for itself. */
const STEPS = { shared: 48, fewest: 3, withoutCritic: 60 };
/** Going back to a step takes about as long as this many steps. */
const RESTORE_STEPS = 7;
const MOST_PROBES = 4000;

/** It probes some of the `candidates`, with about `budget` steps of the simulator. */
export async function probesOf(
  arena: Arena,
  alternatives: readonly Alternatives[],
  candidates: readonly number[],
  budget: number,
): Promise<Probes> {
  const { examination, witness, simulator, player, described, critic, gamma } = arena;
  const { recording, seed, signal } = examination;
  const { choices } = simulator;
  const tries = alternatives.reduce((sum, { options }) => sum + options.length - (choices.factors ? 1 : 0), 1);
  const horizon = critic ? Math.max(STEPS.fewest, Math.round(STEPS.shared / tries)) : STEPS.withoutCritic;
  const length = Math.min(horizon, recording.count / recording.episodes.length);
  const count = Math.min(MOST_PROBES, Math.ceil(budget / (tries * (length + RESTORE_STEPS))));
  const entries = createRandom(seed, 32)
    .shuffle([...candidates])
    .slice(0, count)
    .sort((a, b) => a - b);
  const outputs = await outputsAt(examination, witness, described, entries);
  const preferred = preferredOf(outputs, entries.length, choices);
  const gains = alternatives.map(({ dimension, options, classOf }) => ({
    options: options.length,
    values: new Float64Array(entries.length * options.length),
    classes: Uint8Array.from(entries, (_, probe) => classOf(preferred[probe * choices.size + dimension])),
  }));

  const playAll = async (probes: number[]): Promise<void> => {
    const rollouts: Rollout[] = [];
    const results: { own: number; other: number; values: Float64Array; at: number }[] = [];
    for (const probe of probes) {
      const action = actionAt(preferred, choices.size, probe);
      const from = described.steps[entries[probe]];
      const add = (first: number[]): number =>
        rollouts.push({ from, actions: [first], agentSteps: horizon - 1, observe: critic ? "last" : "none" }) - 1;
      const own = add(action);
      alternatives.forEach(({ dimension, options }, i) =>
        options.forEach((option, j) => {
          const other = correctedAt(action, option, choices, outputs, probe);
          if (other[dimension] === action[dimension]) return;
          results.push({ own, other: add(other), values: gains[i].values, at: probe * options.length + j });
        }),
      );
    }
    const worth = await worthOf(arena, await simulator.run(rollouts, { player, signal }), gamma);
    for (const { own, other, values, at } of results) values[at] = worth[other] - worth[own] || 0;
  };
  const byEpisode = new Map<number, number[]>();
  entries.forEach((entry, probe) => {
    const episode = described.episodes[entry];
    if (!byEpisode.get(episode)?.push(probe)) byEpisode.set(episode, [probe]);
  });
  // Enough to keep the workers busy, and few enough that their observations fit in memory.
  await pLimit(2 * simulator.workers).map([...byEpisode.values()], playAll);
  return { entries, gains: tempered(gains) };
}

/** A gain that is larger than this share of all counts as 1, and larger ones only by their logarithm. */
const TYPICAL = 0.85;

/** A few probes turn a landing into a crash by chance, and would outweigh all the rest. */
function tempered(all: Gains[]): Gains[] {
  const sizes = Float64Array.from(all.flatMap(({ values }) => [...values.filter(Boolean).map(Math.abs)])).sort();
  const unit = sizes[Math.floor(TYPICAL * sizes.length)] ?? 1;
  return all.map((gains) => ({ ...gains, values: gains.values.map((gain) => Math.asinh(gain / unit)) }));
}
