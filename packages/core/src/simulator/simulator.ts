// A run's simulator: goes back to recorded steps and plays on from them, in batches, on one or more workers.

import { ElsewiseError } from "@elsewise/client";
import type { Layout, Space } from "@elsewise/gym";
import type { RunReader } from "../run/reader.ts";
import { turnOf } from "../run/team.ts";
import { type Choices, choicesOf, isSameAction, rowsOf } from "./actions.ts";
import type { Copy, Job, SimulatorSource } from "./copy.ts";
import { type Episode, Episodes } from "./episodes.ts";
import { checkSpaces, departure, isSameTrajectory } from "./matching.ts";
import type { Player } from "./player.ts";
import { Pool } from "./pool.ts";
import { checkStart, isWoundBack, pickStart, WOUND_BACK_LIMITS } from "./starts.ts";
import { TEAM_LIMITS, Teammates } from "./teammates.ts";
import type { DrawOptions, Rollout, Trajectory } from "./types.ts";

export interface RunOptions {
  /** The agent. Without one, every action must be given. */
  player?: Player;
  /** Goes back by seed and replay alone, and asks the player itself. For confirming an answer. */
  plain?: boolean;
  signal?: AbortSignal;
}

/** An episode that never ends is cut off after this many steps of one rollout. */
const MOST_STEPS = 200_000;
/** A replay is compared with the recording in stretches of about this many values. */
const STRETCH_VALUES = 1 << 22;
/** A worker's copy of the agent must act as the player does at so many recorded steps. */
const TRIAL_STEPS = 48;

export class Simulator {
  readonly name: string;
  readonly workers: number;
  readonly layout: Layout;
  readonly episodes: Episodes;
  readonly source: SimulatorSource;
  /** In a team's run. They are closed with this simulator, unless they were lent to it. */
  readonly teammates?: Teammates;
  private readonly lent?: Teammates;
  /** The simulator's own actions. A run that was imported may not know their bounds. */
  actionSpace!: Space;
  choices!: Choices;
  /** Whether a rollout may have an `observation`. */
  canSetState = false;
  canDraw = false;
  /** How the latest rollouts went back to their step. */
  restore: Copy["restore"] = "replay";
  private readonly pool: Pool;
  private readonly drawing: Pool;
  /** For each episode, the time up to which its replay is known to be the recording. */
  private readonly matched = new Map<number, Promise<number>>();
  private readonly picks = new Map<number, number>();
  private readonly trials = new WeakMap<Uint8Array, Promise<boolean>>();
  private isPlainOnly = false;

  /** Starts one worker, and checks its spaces against the run's. The others start when there is work for them. */
  static async open(reader: RunReader, source: SimulatorSource, workers = 1, lent?: Teammates): Promise<Simulator> {
    const simulator = new Simulator(reader, source, workers, lent);
    await simulator.pool.use(-1, async ({ actionSpace, canSetState, canDraw }) => {
      Object.assign(simulator, { actionSpace, choices: choicesOf(actionSpace), canSetState, canDraw });
    });
    return simulator;
  }

  private constructor(reader: RunReader, source: SimulatorSource, workers: number, lent?: Teammates) {
    const { layout, spec } = reader;
    const teammates = spec.team === undefined ? undefined : (lent ?? new Teammates(reader, source));
    [this.name, this.workers, this.layout, this.source] = [source.name, workers, layout, source];
    [this.teammates, this.lent] = [teammates, lent];
    this.episodes = new Episodes(reader, teammates?.seated.bind(teammates));
    const open = async (draws: boolean): Promise<Copy> => {
      const agent = teammates && turnOf(await reader.step(0), 0)?.agent;
      const copy = await source.open({ layout, draws, actionSpace: spec.action_space, agent });
      try {
        checkSpaces(source.name, copy, layout, spec);
        return copy;
      } catch (error) {
        await copy.close();
        throw error;
      }
    };
    this.pool = new Pool(workers, () => open(false));
    this.drawing = new Pool(1, () => open(true));
  }

  /** Throws if the simulator does not reproduce the recording up to a rollout's step. Calls may overlap. */
  async run(rollouts: readonly Rollout[], options: RunOptions = {}): Promise<Trajectory[]> {
    const groups = new Map<Episode, { index: number; time: number }[]>();
    for (const [index, { from }] of rollouts.entries()) {
      const { episode, time } = await this.episodes.locate(from);
      if (!groups.get(episode)?.push({ index, time })) groups.set(episode, [{ index, time }]);
    }
    const trajectories: Trajectory[] = [];
    const playAll = async (episode: Episode, members: { index: number; time: number }[]): Promise<void> => {
      await this.match(episode, Math.max(...members.map(({ time }) => time)));
      // Each worker that has a part of an episode must replay it, so only one that is more than a share is split.
      const share = Math.ceil(rollouts.length / this.workers);
      const parts = Array.from({ length: Math.ceil(members.length / share) }, async (_, i) => {
        const part = members.slice(i * share, (i + 1) * share);
        const jobs = part.map(({ index, time }) => this.jobOf(rollouts[index], time, options));
        (await this.play(episode, jobs, options)).forEach((played, j) => (trajectories[part[j].index] = played));
      });
      await Promise.all(parts);
    };
    await Promise.all([...groups].map(([episode, members]) => playAll(episode, members)));
    return trajectories;
  }

  /** The whole episode as it was recorded, with the simulator's own rewards and ending. */
  async replay(episode: Episode, signal?: AbortSignal): Promise<Trajectory> {
    const { length } = episode.steps;
    await this.match(episode, length - 1);
    return (await this.play(episode, [{ ...this.replayOf(episode, 0, length, true), observe: "none" }], { signal }))[0];
  }

  /** The rollout with `images`. They are empty unless `canDraw`: an adapter can then draw the observations. */
  async draw(rollout: Rollout, options: RunOptions & DrawOptions = {}): Promise<Trajectory> {
    const { every = 1, width = 480, first = 0, png = false } = options;
    const { episode, time } = await this.episodes.locate(rollout.from);
    await this.match(episode, time);
    const job = { ...this.jobOf(rollout, time, options), plain: true, draw: { every, width, first, png } };
    return (await this.play(episode, [job], options, this.canDraw ? this.drawing : this.pool))[0];
  }

  /** From now on, every rollout is as with `plain`. For when an answer was not confirmed. */
  distrustShortcuts(): boolean {
    const trusted = !this.isPlainOnly;
    this.isPlainOnly = true;
    return trusted;
  }

  async close(): Promise<void> {
    await Promise.all([this.pool.close(), this.drawing.close(), this.lent ? undefined : this.teammates?.close()]);
  }

  private jobOf(rollout: Rollout, time: number, { player, plain = false }: RunOptions): Job {
    const { observation, offsets, enough, actions = [], agentSteps = 0, observe = "none" } = rollout;
    const { size } = this.choices;
    if (!player && (agentSteps > 0 || offsets || actions.includes(null)))
      throw new TypeError("this rollout needs a player");
    if (observation && !this.canSetState) throw new TypeError(`the state of ${this.name} cannot be set`);
    const flat = new Float64Array(actions.length * size).fill(NaN);
    actions.forEach((action, i) => action && flat.set(action, i * size));
    const steps = Math.min(actions.length + agentSteps, MOST_STEPS);
    return { time, observation, offsets, enough, actions: flat, steps, observe, plain: plain || this.isPlainOnly };
  }

  private async play(episode: Episode, jobs: Job[], options: RunOptions, pool = this.pool): Promise<Trajectory[]> {
    const { player, signal } = options;
    const { number } = episode;
    const start = { pick: this.picks.get(number), ...checkStart(episode) };
    const onnx = player && !jobs[0].plain && (await this.isTrusted(player, episode)) ? player.onnx : undefined;
    const played = await pool.use(number, async (copy) => {
      const file = onnx && (await copy.load?.(onnx)) ? onnx : undefined;
      const withAgent = (job: Job): Job => ({
        ...(file
          ? { agent: file, override: player?.override }
          : { agent: player?.join(episode, job.time, this.choices) }),
        ...job,
      });
      const results = await copy.play({ ...episode, start }, jobs.map(withAgent), signal);
      if (pool === this.pool) this.restore = copy.restore;
      return results;
    });
    return played.map(({ actions, preferred, ...rest }) => ({
      ...rest,
      actions: rowsOf(actions, this.choices.size),
      preferred: rowsOf(preferred, this.choices.size),
      return: rest.rewards.reduce((sum, reward) => sum + reward, 0),
      observed: rest.observations[0].length / this.layout.leaves[0].size,
    }));
  }

  private replayOf(episode: Episode, from: number, to: number, plain: boolean): Job {
    const { size } = this.choices;
    return {
      time: from,
      actions: episode.actions.subarray(from * size, to * size),
      steps: to - from,
      observe: "all",
      plain,
    };
  }

  /** Replays as much more of the episode as is needed to reach that time, and compares it with the recording. */
  private async match(episode: Episode, time: number): Promise<void> {
    const stretch = Math.ceil(STRETCH_VALUES / this.layout.size);
    const extend = async (matched: number): Promise<number> => {
      if (matched < 0 && isWoundBack(episode))
        this.picks.set(episode.number, await pickStart(episode, (tried) => this.reproduces(tried, stretch)));
      while (matched < time) {
        const from = Math.max(0, matched);
        matched = Math.min(from + stretch, episode.steps.length - 1);
        const [replay] = await this.play(episode, [this.replayOf(episode, from, matched, this.isPlainOnly)], {});
        if (await departure(this.layout, episode, from, replay)) await this.diagnose(episode, from, matched);
      }
      return matched;
    };
    const known = this.matched.get(episode.number) ?? Promise.resolve(-1);
    const extended = known.then(extend);
    // A failure is found again by the next caller, who may have better luck with the worker.
    const kept = extended.catch(() => known);
    this.matched.set(episode.number, kept);
    await extended;
  }

  private async reproduces(episode: Episode, most: number): Promise<boolean> {
    const job = this.replayOf(episode, 0, Math.min(most, episode.steps.length - 1), true);
    return !(await departure(this.layout, episode, 0, (await this.play(episode, [job], {}))[0]));
  }

  /** Returns only if the fault lay with a faster way of going back. */
  private async diagnose(episode: Episode, from: number, to: number): Promise<void> {
    const job = this.replayOf(episode, from, to, true);
    const [first, second] = await this.play(episode, [job, job], {});
    const how = await departure(this.layout, episode, from, first);
    const needs = episode.others ? TEAM_LIMITS : isWoundBack(episode) && WOUND_BACK_LIMITS;
    const [origin, limits] = needs ? ["start", `. ${needs}`] : ["seed", ""];
    const replayed = `episode ${episode.number} is played again from its ${origin} with the recorded actions`;
    if (!isSameTrajectory(first, second)) {
      throw new ElsewiseError(
        "bad_input",
        `the simulator ${this.name} is not deterministic: it differs each time that ${replayed}${limits}`,
      );
    }
    if (how)
      throw new ElsewiseError(
        "bad_input",
        `the simulator ${this.name} does not match the run: when ${replayed}, ${how}${limits}`,
      );
    this.distrustShortcuts();
  }

  /** Whether the workers' own copy of the agent acts as the player does. */
  private isTrusted(player: Player, episode: Episode): Promise<boolean> | boolean {
    const { onnx, override } = player;
    if (!onnx) return false;
    const trial = async (): Promise<boolean> => {
      const job = this.replayOf(episode, 0, Math.min(TRIAL_STEPS, episode.steps.length), true);
      const { start = { seed: 0 } } = episode;
      const [played] = await this.pool.use(episode.number, async (copy) =>
        (await copy.load?.(onnx)) ? copy.play({ ...episode, start }, [{ ...job, agent: onnx, override }]) : [],
      );
      if (!played) return false;
      const rows = played.rewards.length + 1;
      const own = await player.join(episode, 0, this.choices)(played.observations, rows, played.masks);
      return isSameAction(played.preferred, own);
    };
    const known = this.trials.get(onnx) ?? trial().catch(() => false);
    this.trials.set(onnx, known);
    return known;
  }
}
