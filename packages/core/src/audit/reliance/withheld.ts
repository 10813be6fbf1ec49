// The return that an agent loses without an input: it plays on from the same steps with the input, and without.

import { createRandom, type Layout, type Random } from "@elsewise/gym";
import type { Witness } from "../../agent/witness.ts";
import type { Input } from "../../kinds/inputs.ts";
import { type Player, playerOf } from "../../simulator/player.ts";
import type { Simulator } from "../../simulator/simulator.ts";
import type { Examination } from "../examiner.ts";
import { type Estimate, meanOf } from "../intervals.ts";
import { longestPlayOf, playableIn } from "../rules/playable.ts";
import type { Sample } from "../sample.ts";
import { withholderOf } from "./effects.ts";
import { rowsFor } from "./survey.ts";

export interface Withheld {
  /** For each set of inputs. */
  lost: Estimate[];
  /** The mean return with nothing withheld. */
  usual: number;
  /** How many steps each rollout had at most, unless they were whole episodes. */
  horizon?: number;
}

/** The steps to play in all. Large frames get fewer. */
const BUDGET = { most: 40_000, least: 12_000, values: 2 ** 27 };
const ROUNDS = { least: 8, most: 40 };
/** Whole episodes say more than stretches do, so they may take this many budgets. */
const WHOLE_EPISODES = 2;

/** Undefined if no episode can be played again. `horizon` is that of an earlier result, to measure the same. */
export async function returnsLost(
  examination: Examination & { witness: Witness; simulator: Simulator },
  sets: readonly (readonly Input[])[],
  standIns: Sample,
  fixed?: Pick<Withheld, "horizon">,
): Promise<Withheld | undefined> {
  const { simulator, witness, layout, recording, seed, signal, progress } = examination;
  const random = createRandom(seed, 32);
  const shuffled = random.shuffle([...recording.episodes]);
  const episodes = (await playableIn({ ...recording, episodes: shuffled }, simulator, ROUNDS.most)).map(
    (i) => shuffled[i],
  );
  if (episodes.length === 0) return undefined;
  const budget = rowsFor(BUDGET, layout.size);
  const lengths = episodes.map(({ first, end }) => end - first);
  const affordable = Math.ceil(budget / (ROUNDS.least * (sets.length + 1)));
  const isWhole = episodes.length >= ROUNDS.least && meanOf(lengths).value <= WHOLE_EPISODES * affordable;
  const { horizon } = fixed ?? { horizon: isWhole ? undefined : affordable };

  const own = playerOf(witness, layout);
  const [usual, lost] = [[] as number[], sets.map((): number[] => [])];
  const rounds = horizon === undefined ? episodes.length : ROUNDS.most;
  // It stops by the steps played and never by the results, which would make the intervals too narrow.
  for (let round = 0, played = 0; round < rounds && (round < ROUNDS.least || played < budget); round++) {
    const { first, end } = episodes[round % episodes.length];
    const time = horizon === undefined ? 0 : random.integer(Math.max(1, end - first - horizon));
    const rollout = { from: recording.steps[first + time], agentSteps: horizon ?? longestPlayOf(recording) };
    const players = sets.map((inputs, i) => without(inputs, own, layout, standIns, createRandom(seed, 33, round, i)));
    const [whole, ...others] = await Promise.all(
      [own, ...players].map(async (player) => (await simulator.run([rollout], { player, signal }))[0]),
    );
    usual.push(whole.return);
    others.forEach((other, i) => lost[i].push(whole.return - other.return));
    played += [whole, ...others].reduce((sum, { rewards }) => sum + rewards.length, 0);
    progress(Math.max((round + 1) / rounds, Math.min((round + 1) / ROUNDS.least, played / budget)));
  }
  return { lost: lost.map(meanOf), usual: meanOf(usual).value, horizon };
}

/** It sees those inputs as the sample's rows have them, one after another, and the rest as they are. */
function without(inputs: readonly Input[], player: Player, layout: Layout, standIns: Sample, random: Random): Player {
  const withhold = withholderOf(layout, inputs);
  return {
    join(episode, time, choices) {
      const playing = player.join(episode, time, choices);
      let next = random.integer(standIns.count);
      return (observations, count, masks) => {
        const seen = observations.map((column) => column.slice());
        for (let row = 0; row < count; row++) withhold(seen, row, standIns.observations, next++ % standIns.count);
        return playing(seen, count, masks);
      };
    },
  };
}
