// What a rescue has to achieve.

import { ElsewiseError, type RescueQuery } from "@elsewise/client";
import { rowsOf } from "../simulator/actions.ts";
import type { Episode } from "../simulator/episodes.ts";
import { rewardScaleOf } from "../simulator/matching.ts";
import type { Simulator } from "../simulator/simulator.ts";

export interface Task {
  episode: Episode;
  /** How many steps the episode had. */
  length: number;
  /** The time at which a rollout is cut off. */
  horizon: number;
  /** The simulator's rewards for the recorded steps before each time, up to `length`. */
  returnBefore: number[];
  /** The return to reach, and 1 if that is from below or −1 if from above. */
  needed: number;
  sign: number;
  /** The most steps at which the agent is overruled. */
  most: number;
  /** Whether no reward of the episode worked against the goal. */
  onlyGains: boolean;
}

const MOST_OVERRULED = 10;
/** An environment with no time limit may never end once its agent is saved. */
const HORIZON = { times: 10, least: 10_000 };
/** The run's better episodes are those at this quantile of return. */
const BETTER = 0.9;

export async function taskOf(simulator: Simulator, query: RescueQuery, signal?: AbortSignal): Promise<Task> {
  const episode = await simulator.episodes.get(query.episode);
  const { number, steps, ending } = episode;
  if (!ending) {
    throw new ElsewiseError(
      "bad_input",
      `episode ${number} cannot be rescued: the run does not have all of its steps and actions, up to its end`,
    );
  }
  const actions = rowsOf(episode.actions, simulator.choices.size);
  const { rewards, terminated, truncated } = await simulator.replay(episode, signal);
  if (ending === "terminated" && !terminated && !truncated) {
    throw new ElsewiseError(
      "bad_input",
      `the simulator ${simulator.name} does not match the run: episode ${number} goes on after its last step, ${steps.at(-1)}`,
    );
  }
  const odd = rewards.findIndex((reward) => !Number.isFinite(reward));
  if (odd >= 0) {
    throw new ElsewiseError(
      "bad_input",
      `episode ${number} has no return: the simulator ${simulator.name} gives a reward of ${rewards[odd]} at step ${steps[odd]}`,
    );
  }
  const returnBefore = [0];
  for (const reward of rewards) returnBefore.push(returnBefore[returnBefore.length - 1] + reward);
  const [{ direction, by, past }] = query.goals;
  const [sign, total] = [direction === "down" ? -1 : 1, returnBefore[actions.length]];
  const scale = rewardScaleOf(rewards, episode.rewards);
  const needed = past ?? total + sign * (by ?? scale * (await usualGain(simulator, episode, sign)));
  if (sign * (needed - total) <= 0) {
    throw new ElsewiseError("bad_input", `episode ${number} has a return of ${total}, which is already past ${needed}`);
  }
  // An episode that the recording cut off is compared with others of the same length.
  const longest = terminated || truncated ? Math.max(HORIZON.times * steps.length, HORIZON.least) : steps.length;
  const horizon = Math.min(longest, await simulator.episodes.timeLimit());
  return {
    ...{ episode, length: steps.length, horizon, returnBefore, needed, sign },
    most: query.max_changes ?? MOST_OVERRULED,
    onlyGains: sign > 0 && rewards.every((reward) => reward >= 0),
  };
}

/** Half the way from this episode's return to that of the run's better episodes, or its worse ones. */
async function usualGain(simulator: Simulator, episode: Episode, sign: number): Promise<number> {
  const returns = (await simulator.episodes.returns()).map((total) => sign * total).sort((a, b) => a - b);
  const own = sign * episode.rewards.reduce((sum, reward) => sum + reward, 0);
  const better = [returns[Math.ceil(BETTER * (returns.length - 1))], returns[returns.length - 1]].find((x) => x > own);
  if (better !== undefined) return (better - own) / 2;
  throw new ElsewiseError(
    "bad_input",
    `no episode of the run has a ${sign > 0 ? "higher" : "lower"} return than episode ${episode.number}: say by how much`,
  );
}
