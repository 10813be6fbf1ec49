// Training may have scaled the recorded rewards. Failures are rescued and played again for the simulator's own.

import { figure } from "../../english/grammar.ts";
import { rewardScaleOf } from "../../simulator/matching.ts";
import type { Examination } from "../examiner.ts";
import type { Recording } from "../recording.ts";
import { playableIn } from "../rules/playable.ts";

/** The recording, with its rewards multiplied by what its best and worst episodes show when they are played again. */
export async function inSimulatorUnits({ recording, simulator, signal, note }: Examination): Promise<Recording> {
  const { rewards, episodes } = recording;
  if (!simulator || !rewards) return recording;
  const rising = episodes.filter((episode) => Number.isFinite(episode.return)).sort((a, b) => a.return - b.return);
  let [recorded, simulated]: number[][] = [[], []];
  for (const ranked of [rising, rising.toReversed()]) {
    const [place] = await playableIn({ ...recording, episodes: ranked }, simulator, 1);
    if (place === undefined) return recording;
    const { number, first, end } = ranked[place];
    const played = await simulator.replay(await simulator.episodes.get(number), signal);
    recorded = [...recorded, ...rewards.subarray(first, end)];
    simulated = [...simulated, ...played.rewards.subarray(0, end - first)];
  }
  const scale = rewardScaleOf(simulated, recorded);
  if (scale === 1) return recording;
  note(`The simulator's rewards are about ${figure(scale)} times the run's. Failures are told in the simulator's.`);
  return {
    ...recording,
    rewards: rewards.map((reward) => scale * reward),
    episodes: episodes.map((episode) => ({ ...episode, return: scale * episode.return })),
  };
}
