// Plays episodes from their recorded starts with a patch and without it. The difference in return is its gain.

import type { Random } from "@elsewise/gym";
import pLimit, { type LimitFunction } from "p-limit";
import { corrected } from "../../simulator/override.ts";
import type { Rollout } from "../../simulator/types.ts";
import type { Recording } from "../recording.ts";
import { actionAt } from "../rules/examples.ts";
import type { Table } from "../rules/features.ts";
import { longestPlayOf } from "../rules/playable.ts";
import { type Patch, patchedPlayer } from "../rules/player.ts";
import { holds } from "../rules/rule.ts";
import { type Arena, worthOf } from "./arena.ts";

export interface Start {
  /** A place in the recording's list of episodes. */
  episode: number;
  /** A first action in place of the agent's, which makes another episode of the same seed. */
  opening?: number[];
}

/** An episode as the agent plays it alone. */
interface Baseline {
  table: Table;
  actions: Float64Array[];
  rewards: Float64Array;
  return: number;
  /** The critic's, before each step and after the last. */
  values?: Float64Array;
  ended: boolean;
  /** Up to this time it is the recorded episode, so a trial need not play that far again. */
  asRecorded: number;
}

/** In an episode this long, another first action changes what follows but hardly what can be earned. */
const REUSE = { fromSteps: 100, most: 3 };

export class Trials {
  /** How many steps have been simulated. */
  steps = 0;
  private readonly arena: Arena;
  private readonly longest: number;
  private readonly baselines = new Map<string, Promise<Baseline>>();
  private readonly gains = new Map<string, Promise<number>>();
  /** A baseline's observations are large until they are read as features. */
  private readonly limit: LimitFunction;

  constructor(arena: Arena) {
    this.arena = arena;
    this.longest = longestPlayOf(arena.examination.recording);
    this.limit = pLimit(2 * arena.simulator.workers);
  }

  /** The time at which the patch first changes what the agent does, or -1. */
  async firstChange({ rule, correction }: Patch, start: Start): Promise<number> {
    const { table, actions } = await this.baselineOf(start);
    return actions.findIndex((action, time) => {
      const own = action[correction.dimension];
      return holds(rule, table, time) && corrected(own, correction, this.arena.simulator.choices) !== own;
    });
  }

  /** Play stops `horizon` steps after the patch first matters. */
  gainOf(patch: Patch, start: Start, horizon = Infinity): Promise<number> {
    const key = JSON.stringify([patch, start, horizon]);
    const gain = this.gains.get(key) ?? this.play(patch, start, horizon);
    this.gains.set(key, gain);
    return gain;
  }

  async returnOf(start: Start): Promise<number> {
    return (await this.baselineOf(start)).return;
  }

  private async play(patch: Patch, start: Start, horizon: number): Promise<number> {
    const { simulator, player, described, examination, critic } = this.arena;
    const { rewards, values, ended, asRecorded } = await this.baselineOf(start);
    const first = await this.firstChange(patch, start);
    if (first < 0) return 0;
    const steps = Math.min(first + horizon, this.longest);
    // A gain that is reported comes from rewards alone.
    const arena = horizon < Infinity ? this.arena : { ...this.arena, critic: undefined };
    const skipped = horizon < Infinity ? Math.min(first, asRecorded) : 0;
    const rollout = this.rolloutOf(start, steps, skipped);
    const [played] = await simulator.run([{ ...rollout, observe: critic ? "last" : "none" }], {
      player: patchedPlayer(player, patch, described.features),
      signal: examination.signal,
    });
    this.steps += played.rewards.length;
    const worth = await worthOf(arena, played);
    const beyond = arena.critic && !(ended && steps >= rewards.length) ? (values?.[steps] ?? 0) : 0;
    return worth - rewards.subarray(skipped, steps).reduce((sum, reward) => sum + reward, beyond);
  }

  private baselineOf(start: Start): Promise<Baseline> {
    const { simulator, player, described, examination, critic, spend } = this.arena;
    const play = async (): Promise<Baseline> => {
      const rollout = { ...this.rolloutOf(start, this.longest), observe: "all" } as const;
      const [played] = await simulator.run([rollout], { player, signal: examination.signal });
      const { observations, observed, masks, actions, rewards, terminated, truncated } = played;
      this.steps += rewards.length;
      spend(rewards.length);
      const [table, values] = [
        described.features.read(observations, observed),
        await critic?.(observations, observed, masks),
      ];
      const asRecorded = start.opening ? 0 : timeAsRecorded(examination.recording, start.episode, actions);
      return { table, actions, rewards, return: played.return, values, ended: terminated || truncated, asRecorded };
    };
    const key = JSON.stringify(start);
    const baseline = this.baselines.get(key) ?? this.limit(play);
    this.baselines.set(key, baseline);
    return baseline;
  }

  private rolloutOf({ episode, opening }: Start, steps: number, time = 0): Rollout {
    const { recording } = this.arena.examination;
    const actions = opening ? [opening] : [];
    const from = recording.steps[recording.episodes[episode].first + time];
    return { from, actions, agentSteps: steps - time - actions.length };
  }
}

/** The last recorded time before which these actions are the recorded ones. */
function timeAsRecorded(recording: Recording, episode: number, actions: readonly Float64Array[]): number {
  const { first, end } = recording.episodes[episode];
  const departs = (action: Float64Array, time: number): boolean =>
    action.some((value, i) => value !== recording.actions?.[(first + time) * action.length + i]);
  const departure = actions.findIndex(departs);
  return Math.min(departure < 0 ? actions.length : departure, end - first - 1);
}

/** About `wanted` starts, in a list for each episode. Where those are too few and long, each is used several times. */
export function startsOf(recording: Recording, episodes: readonly number[], wanted: number, random: Random): Start[][] {
  const { actions = [], count } = recording;
  const isLong = count / recording.episodes.length >= REUSE.fromSteps;
  const times = isLong ? Math.min(REUSE.most, Math.max(1, Math.round(wanted / episodes.length))) : 1;
  const anyAction = (): number[] => actionAt(actions, actions.length / count, random.integer(count));
  return episodes
    .slice(0, wanted)
    .map((episode) =>
      Array.from({ length: times }, (_, i) => (i === 0 ? { episode } : { episode, opening: anyAction() })),
    );
}
