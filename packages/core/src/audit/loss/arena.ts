// What the search for a loss plays with: the simulator, the agent, and its critic for what lies beyond a rollout's end.

import type { Columns } from "@elsewise/gym";
import type { Witness } from "../../agent/witness.ts";
import { concat } from "../../run/batches.ts";
import { type Player, playerOf } from "../../simulator/player.ts";
import type { Simulator } from "../../simulator/simulator.ts";
import type { Trajectory } from "../../simulator/types.ts";
import type { Examination } from "../examiner.ts";
import { type Described, outputsAt } from "../rules/described.ts";
import { outcomesIn } from "../sample.ts";
import { gammaOf, returnsOf, unitOf } from "./units.ts";

export interface Arena {
  examination: Examination;
  described: Described;
  simulator: Simulator;
  witness: Witness;
  player: Player;
  gamma: number;
  /** In the units of the rewards. Absent if the agent has none, or would need its memory of a rollout. */
  critic?(observations: Columns, count: number, masks?: Uint8Array): Promise<Float64Array>;
  /** Hears of the steps that have been simulated. */
  spend(steps: number): void;
}

export async function arenaOf(
  examination: Examination,
  described: Described,
  simulator: Simulator,
  witness: Witness,
  spend: Arena["spend"] = () => undefined,
): Promise<Arena> {
  const { spec, recording, signal } = examination;
  const gamma = gammaOf(examination);
  const arena = {
    examination,
    described,
    simulator,
    witness,
    gamma,
    spend,
    player: playerOf(witness, simulator.layout),
  };
  if (witness.memory || spec.policy_kind === "recurrent") return arena;
  const valuesIn = (...of: [Parameters<typeof outcomesIn>[1], number]): Float64Array | undefined =>
    outcomesIn(spec, ...of).find(({ name }) => name === "value")?.values;
  const values = valuesIn(await outputsAt(examination, witness, described), described.sample.count);
  const returns = returnsOf(recording, gamma);
  const unit = values
    ? unitOf(
        values,
        described.rows.map((row) => returns[row]),
      )
    : NaN;
  if (Number.isNaN(unit)) return arena;
  const critic: Arena["critic"] = async (observations, count, masks) => {
    const outputs = await witness.ask(observations, count, { masks, signal, episodeOf: async () => [] });
    return (valuesIn({ ...outputs, mask: masks }, count) ?? new Float64Array(count)).map((value) => unit * value);
  };
  return { ...arena, critic };
}

/** The sum of its rewards and, if its episode goes on, the critic's value of its last observation. */
export async function worthOf({ critic, spend }: Arena, played: Trajectory): Promise<number> {
  spend(played.rewards.length);
  if (!critic || played.terminated || played.truncated) return played.return;
  return played.return + (await critic(played.observations, 1, played.masks))[0];
}

/**
 * For each rollout, the mean of its n-step returns for every n up to `horizon`. The short ones have the critic's
 * errors and the long ones have the noise of play, so their mean is better than any. Without a critic, the longest.
 *
 *   G(n) = r₀ + γ·r₁ + … + γⁿ·V(observation n)
 */
export async function meanWorthOf(
  { critic, spend, gamma }: Arena,
  played: readonly Trajectory[],
  horizon: number,
): Promise<number[]> {
  spend(played.reduce((sum, { rewards }) => sum + rewards.length, 0));
  if (!critic) return played.map(({ rewards }) => rewards.reduceRight((later, reward) => reward + gamma * later, 0));
  const observations = played[0].observations.map((_, leaf) => concat(played.map((one) => one.observations[leaf])));
  const masks = played[0].masks && concat(played.map((one) => one.masks as Uint8Array));
  const count = played.reduce((sum, { observed }) => sum + observed, 0);
  const values = await critic(observations, count, masks);
  let first = 0;
  return played.map(({ rewards, observed, terminated, truncated }) => {
    let [earned, total] = [0, 0];
    for (let n = 1; n <= horizon; n++) {
      earned += gamma ** (n - 1) * (rewards[n - 1] ?? 0);
      const isOver = n >= rewards.length && (terminated || truncated);
      total += earned + (isOver ? 0 : gamma ** n * values[first + n]);
    }
    first += observed;
    return total / horizon;
  });
}
