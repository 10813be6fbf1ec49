// Plays episodes from their recorded starts with a patch and without it. The difference in return is its gain.

import pLimit, { type LimitFunction } from "p-limit";
import { corrected } from "../../simulator/override.ts";
import type { Table } from "../rules/features.ts";
import { longestPlayOf } from "../rules/playable.ts";
import { type Patch, patchedPlayer } from "../rules/player.ts";
import { holds } from "../rules/rule.ts";
import { type Arena, worthOf } from "./arena.ts";

/** An episode as the agent plays it alone. */
interface Baseline {
  table: Table;
  actions: Float64Array[];
  rewards: Float64Array;
  return: number;
  /** The critic's, before each step and after the last. */
  values?: Float64Array;
  ended: boolean;
}

export class Trials {
  /** How many steps have been simulated. */
  steps = 0;
  private readonly arena: Arena;
  private readonly longest: number;
  private readonly baselines = new Map<number, Promise<Baseline>>();
  private readonly gains = new Map<string, Promise<number>>();
  /** A baseline's observations are large until they are read as features. */
  private readonly limit: LimitFunction;

  constructor(arena: Arena) {
    this.arena = arena;
    this.longest = longestPlayOf(arena.examination.recording);
    this.limit = pLimit(2 * arena.simulator.workers);
  }

  /** `episode` is a place in the recording's list. Play stops `horizon` steps after the patch first matters. */
  gainOf(patch: Patch, episode: number, horizon = Infinity): Promise<number> {
    const key = JSON.stringify([patch, episode, horizon]);
    const gain = this.gains.get(key) ?? this.play(patch, episode, horizon);
    this.gains.set(key, gain);
    return gain;
  }

  async returnOf(episode: number): Promise<number> {
    return (await this.baselineOf(episode)).return;
  }

  private async play(patch: Patch, episode: number, horizon: number): Promise<number> {
    const { simulator, player, described, examination, critic } = this.arena;
    const { table, actions, rewards, values, ended } = await this.baselineOf(episode);
    const { rule, correction } = patch;
    const first = actions.findIndex((action, time) => {
      const own = action[correction.dimension];
      return holds(rule, table, time) && corrected(own, correction, simulator.choices) !== own;
    });
    if (first < 0) return 0;
    const steps = Math.min(first + horizon, this.longest);
    // A gain that is reported comes from rewards alone.
    const arena = horizon < Infinity ? this.arena : { ...this.arena, critic: undefined };
    const played = await simulator.run(
      [{ from: this.startOf(episode), agentSteps: steps, observe: critic ? "last" : "none" }],
      { player: patchedPlayer(player, patch, described.features), signal: examination.signal },
    );
    this.steps += played[0].rewards.length;
    const [worth] = await worthOf(arena, played, 1);
    const beyond = arena.critic && !(ended && steps >= rewards.length) ? (values?.[steps] ?? 0) : 0;
    return worth - rewards.subarray(0, steps).reduce((sum, reward) => sum + reward, beyond);
  }

  private baselineOf(episode: number): Promise<Baseline> {
    const { simulator, player, described, examination, critic, spend } = this.arena;
    const play = async (): Promise<Baseline> => {
      const rollout = { from: this.startOf(episode), agentSteps: this.longest, observe: "all" } as const;
      const [played] = await simulator.run([rollout], { player, signal: examination.signal });
      const { observations, observed, masks, actions, rewards, terminated, truncated } = played;
      this.steps += rewards.length;
      spend(rewards.length);
      const [table, values] = [
        described.features.read(observations, observed),
        await critic?.(observations, observed, masks),
      ];
      return { table, actions, rewards, return: played.return, values, ended: terminated || truncated };
    };
    const baseline = this.baselines.get(episode) ?? this.limit(play);
    this.baselines.set(episode, baseline);
    return baseline;
  }

  private startOf(episode: number): number {
    const { steps, episodes } = this.arena.examination.recording;
    return steps[episodes[episode].first];
  }
}
