// Tries plans in the simulator, and remembers what came of each.

import { isSameAction, rowsOf } from "../simulator/actions.ts";
import type { Player } from "../simulator/player.ts";
import type { Simulator } from "../simulator/simulator.ts";
import type { Rollout, Trajectory } from "../simulator/types.ts";
import type { Moves, Plan } from "./plan.ts";
import type { Task } from "./task.ts";

export interface Trial {
  /** With only the changes that overruled the agent, and from the time at which it leaves the recording. */
  plan: Plan;
  /** The return of the whole episode. */
  return: number;
  /** How far that is past what is needed. It saves the episode unless this is negative. */
  margin: number;
  /** The time at which it stopped. */
  end: number;
}

export interface TrialOptions {
  /** How many plans to hand out at once. Results do not depend on it. */
  width(): number;
  /** Stops a rollout once it has enough. Right only where no later reward can take that away. */
  stopsEarly: boolean;
  deadline: number;
  signal?: AbortSignal;
}

export class Trials {
  readonly task: Task;
  readonly moves: Moves;
  /** The recorded actions, by time. */
  readonly recorded: Float64Array[];
  readonly all: Trial[] = [];
  steps = 0;
  earliest: number;
  isLate = false;
  private readonly simulator: Simulator;
  private readonly player: Player;
  private readonly options: TrialOptions;
  /** By the time that they were started from. */
  private readonly played = new Map<number, { trajectory: Trajectory; trial: Trial; isWhole: boolean }[]>();

  constructor(simulator: Simulator, player: Player, task: Task, moves: Moves, options: TrialOptions) {
    [this.simulator, this.player, this.task, this.moves, this.options] = [simulator, player, task, moves, options];
    this.recorded = rowsOf(task.episode.actions, simulator.choices.size);
    this.earliest = task.length;
  }

  /** The first of the plans that saves the episode. None is tried after the deadline. */
  async firstSaving(plans: Plan[]): Promise<Trial | undefined> {
    for (let at = 0; at < plans.length;) {
      if (performance.now() > this.options.deadline) return void (this.isLate = true);
      const some = plans.slice(at, (at += this.options.width()));
      const isWhole = !this.options.stopsEarly;
      for (const note of await this.play(some, isWhole)) {
        const trial = note();
        if (trial.margin >= 0) return trial;
      }
    }
    return undefined;
  }

  /** Each plan, played to the episode's end. */
  async outcomes(plans: Plan[]): Promise<Trial[]> {
    return (await this.play(plans, true)).map((note) => note());
  }

  /** What is done when the plan is played to the episode's end. */
  async trajectoryOf(plan: Plan): Promise<Trajectory> {
    await this.outcomes([plan]);
    return (this.known(plan, true) ?? { trajectory: (await this.run([plan], true))[0] }).trajectory;
  }

  /** For each plan, a function that notes its trial. One that is not called leaves no trace. */
  private async play(plans: Plan[], isWhole: boolean): Promise<(() => Trial)[]> {
    const fresh = plans.filter((plan) => !this.known(plan, isWhole));
    const trajectories = await this.run(fresh, isWhole);
    return plans.map((plan) => () => {
      return this.known(plan, isWhole)?.trial ?? this.note(plan, trajectories[fresh.indexOf(plan)], isWhole);
    });
  }

  private run(plans: Plan[], isWhole: boolean): Promise<Trajectory[]> {
    const { episode, horizon, needed, returnBefore } = this.task;
    const rollouts = plans.map(({ time, changes }): Rollout => {
      const length = Math.min(horizon, Math.max(time - 1, ...changes.keys()) + 1) - time;
      return {
        from: episode.steps[time],
        actions: Array.from({ length }, (_, i) => changes.get(time + i) ?? null),
        offsets: this.moves.offsets,
        agentSteps: horizon - time - length,
        enough: isWhole ? undefined : needed - returnBefore[time],
      };
    });
    return this.simulator.run(rollouts, { player: this.player, signal: this.options.signal });
  }

  /** A rollout that has been played already, and that did at each of its steps what this plan would do. */
  private known({ time, changes }: Plan, isWhole: boolean): { trajectory: Trajectory; trial: Trial } | undefined {
    return this.played.get(time)?.find(({ trajectory: { actions, preferred }, trial, isWhole: wasWhole }) => {
      if (isWhole && !wasWhole) return false;
      if (!this.moves.offsets) {
        return actions.every((action, i) => isSameAction(action, changes.get(time + i) ?? preferred[i]));
      }
      return actions.every((_, i) => changes.get(time + i) === trial.plan.changes.get(time + i));
    });
  }

  private note(plan: Plan, trajectory: Trajectory, isWhole: boolean): Trial {
    const { actions, preferred, terminated, truncated } = trajectory;
    const { returnBefore, needed, sign, length } = this.task;
    const overrules = (time: number): boolean =>
      time - plan.time < actions.length &&
      (this.moves.offsets || !isSameAction(actions[time - plan.time], preferred[time - plan.time]));
    const changes = new Map([...plan.changes].filter(([time]) => overrules(time)));
    // A continuous action that differs only in its last digits already leads somewhere else.
    const leaves = (action: Float64Array, i: number): boolean =>
      plan.time + i >= length - 1 || action.some((value, j) => value !== this.recorded[plan.time + i][j]);
    const time = Math.min(plan.time + Math.max(0, actions.findIndex(leaves)), ...changes.keys());
    const total = returnBefore[plan.time] + trajectory.return;
    const end = plan.time + actions.length;
    const trial = { plan: { time, changes }, return: total, margin: sign * (total - needed), end };

    const rest = {
      ...trajectory,
      actions: actions.slice(time - plan.time),
      preferred: preferred.slice(time - plan.time),
    };
    const remember = (from: number, played: Trajectory): void => {
      const entry = { trajectory: played, trial, isWhole: isWhole || terminated || truncated };
      if (!this.played.get(from)?.push(entry)) this.played.set(from, [entry]);
    };
    remember(plan.time, trajectory);
    if (time > plan.time) remember(time, rest);
    this.all.push(trial);
    this.steps += actions.length;
    this.earliest = Math.min(this.earliest, plan.time);
    return trial;
  }
}
