// One step acted otherwise, at many recorded steps: what each alternative gains a little later, by rewards and critic.
// A critic has errors of its own, and one step says little of a whole episode, so no gain is reported from these.

import pLimit from "p-limit";
import { preferredOf } from "../../simulator/player.ts";
import type { Rollout } from "../../simulator/types.ts";
import { outputsAt } from "../rules/described.ts";
import { actionAt, correctedAt } from "../rules/examples.ts";
import type { Gains } from "../rules/fit.ts";
import type { Alternatives } from "./alternatives.ts";
import { type Arena, meanWorthOf } from "./arena.ts";

export interface Probes {
  /** Of the described steps. */
  entries: number[];
  /** For each of the alternatives that were tried. */
  gains: Gains[];
}

/** A rollout's steps. Without a critic, each must see the rewards for itself. */
const HORIZONS = { continuous: 8, discrete: 24, withoutCritic: 60 };
/** With a critic, a probe that has many rollouts has shorter ones, which share about this many steps. */
const SHARED_STEPS = { continuous: 48, discrete: 96, fewestEach: 3 };
/** Going back to a step takes about as long as this many steps. */
const RESTORE_STEPS = 7;
const MOST_PROBES = 4000;
/** A batch of probes observes about this many values. */
const BATCH_VALUES = 2 ** 22;

/** It probes the first of the `candidates`, with about `budget` steps of the simulator. */
export async function probesOf(
  arena: Arena,
  alternatives: readonly Alternatives[],
  candidates: readonly number[],
  budget: number,
): Promise<Probes> {
  const { examination, witness, simulator, player, described, critic } = arena;
  const { recording, layout, signal } = examination;
  const { choices } = simulator;
  const tries = alternatives.reduce((sum, { options }) => sum + options.length - (choices.factors ? 1 : 0), 1);
  const kind = choices.factors ? "discrete" : "continuous";
  const share = Math.max(SHARED_STEPS.fewestEach, Math.round(SHARED_STEPS[kind] / tries));
  const horizon = critic ? Math.min(HORIZONS[kind], share) : HORIZONS.withoutCritic;
  const length = Math.min(horizon, recording.count / recording.episodes.length);
  const count = Math.min(MOST_PROBES, Math.ceil(budget / (tries * (length + RESTORE_STEPS))));
  const entries = candidates.slice(0, count).sort((a, b) => a - b);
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
        rollouts.push({ from, actions: [first], agentSteps: horizon - 1, observe: critic ? "all" : "none" }) - 1;
      const own = add(action);
      alternatives.forEach(({ dimension, options }, i) =>
        options.forEach((option, j) => {
          const other = correctedAt(action, option, choices, outputs, probe);
          if (other[dimension] === action[dimension]) return;
          results.push({ own, other: add(other), values: gains[i].values, at: probe * options.length + j });
        }),
      );
    }
    const worth = await meanWorthOf(arena, await simulator.run(rollouts, { player, signal }), horizon);
    for (const { own, other, values, at } of results) values[at] = worth[other] - worth[own] || 0;
  };
  const batchSize = Math.ceil(BATCH_VALUES / (tries * horizon * layout.size));
  const batches: number[][] = [];
  entries.forEach((entry, probe) => {
    const last = batches.at(-1);
    const fits = last && last.length < batchSize && described.episodes[entries[last[0]]] === described.episodes[entry];
    if (fits) last.push(probe);
    else batches.push([probe]);
  });
  // Enough to keep the workers busy, and few enough that their observations fit in memory.
  await pLimit(2 * simulator.workers).map(batches, playAll);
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
