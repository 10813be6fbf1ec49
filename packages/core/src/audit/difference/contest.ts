// Which of two policies does better in a region: played out in the simulator, or else estimated by their critics.

import { createRandom } from "@elsewise/gym";
import { playerOf } from "../../simulator/player.ts";
import type { Simulator } from "../../simulator/simulator.ts";
import type { Comparison } from "../examiner.ts";
import { type Estimate, meanOf } from "../intervals.ts";
import { type Described, isHeldOut, sumsByGroup } from "../rules/described.ts";
import { longestPlayOf } from "../rules/playable.ts";
import { mixedPlayer } from "../rules/player.ts";
import type { Region } from "./disagreement.ts";

/** So many episodes, as far as this many steps go. */
const EPISODES = { fewest: 12, most: 48, steps: 12_000 };

/** For each region: what the first policy gains an episode by acting as the other does there. */
export async function playedGains(
  comparison: Comparison,
  simulator: Simulator,
  { features }: Described,
  regions: readonly Region[],
  playable: readonly number[],
): Promise<Estimate[]> {
  const { recording, witness, against, seed, signal, progress } = comparison;
  const [own, other] = [witness, against].map((policy) => playerOf(policy, simulator.layout));
  const affordable = Math.floor((EPISODES.steps * recording.episodes.length) / recording.count);
  const rollouts = createRandom(seed, 34)
    .shuffle([...playable])
    .slice(0, Math.max(EPISODES.fewest, Math.min(EPISODES.most, affordable)))
    .map((i) => ({ from: recording.steps[recording.episodes[i].first], agentSteps: longestPlayOf(recording) }));
  const alone = await simulator.run(rollouts, { player: own, signal });
  const gains: Estimate[] = [];
  for (const { rule } of regions) {
    progress((gains.length + 1) / (regions.length + 2));
    const player = rule.length > 0 ? mixedPlayer(own, other, rule, features) : other;
    const mixed = await simulator.run(rollouts, { player, signal });
    gains.push(meanOf(mixed.map((played, i) => played.return - alone[i].return)));
  }
  return gains;
}

/** How much more the other's critic expects than the first's, at the steps where they differ. */
export function expectedGain(described: Described, { entries }: Region, [own, other]: Float64Array[]): Estimate {
  const counts = sumsByGroup(described, isHeldOut, entries, () => 1);
  const sums = sumsByGroup(described, isHeldOut, entries, (entry) => other[entry] - own[entry] || 0);
  return meanOf(sums.flatMap((sum, i) => (counts[i] > 0 ? [sum / counts[i]] : [])));
}
