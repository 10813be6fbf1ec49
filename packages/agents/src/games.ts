// Copies of an environment that are played in step, so that the agent is asked once for all of them.

import { setImmediate as turn } from "node:timers/promises";
import { ElsewiseError, type Outputs, type Recorder } from "@elsewise/client";
import {
  actionShapeOf,
  type Columns,
  columnsOf,
  type Env,
  flatten,
  type Frame,
  type Layout,
  layoutOf,
  nest,
  type Observation,
} from "@elsewise/gym";

/** An environment whose actions are Discrete or MultiDiscrete. */
export type Game = Env<Observation, number> | Env<Observation, number[]>;

/** Where steps and policies go: a `Recorder`, or anything like one. */
export type Sink = Pick<Recorder, "policy" | "record" | "abandonEpisode" | "uploadPolicy">;

export interface Progress {
  steps: number;
  episodes: number;
  /** Over the last 100 episodes. NaN before the first has ended. */
  meanReturn: number;
}

export interface Turn {
  rewards: number[];
  ended: boolean[];
  /** The games that were cut short by a time limit, and their last observations. */
  cut: { games: number[]; observations: Columns };
}

export class Games {
  readonly layout: Layout;
  readonly factors: number[];
  readonly count: number;
  steps = 0;

  private readonly envs: Env<Observation, Observation>[];
  private readonly recorder?: Sink;
  private readonly starts: number[];
  /** Copies, because an environment may reuse its arrays. */
  private frames: Frame[] = [];
  private readonly totals: number[];
  private readonly returns: number[] = [];
  private episodes = 0;
  /** The seed of each game's episode, where it has one. */
  private seeds: (number | undefined)[] = [];
  private nextSeed?: number;

  constructor(envs: Game | Game[], recorder?: Sink) {
    [this.envs, this.recorder] = [[envs].flat(), recorder];
    if (this.envs.length === 0) throw new ElsewiseError("bad_input", "an agent needs an environment, but got none");
    const [{ observationSpace, actionSpace }] = this.envs;
    if (actionSpace.type !== "Discrete" && actionSpace.type !== "MultiDiscrete") {
      throw new ElsewiseError("bad_input", `actions must be Discrete or MultiDiscrete, but are ${actionSpace.type}`);
    }
    const { factors = [], starts = [] } = actionShapeOf(actionSpace);
    [this.layout, this.factors, this.starts] = [layoutOf(observationSpace), factors, starts];
    this.count = this.envs.length;
    this.totals = this.envs.map(() => 0);
  }

  /** Game `i` gets the seed `seed + i`, as in Gymnasium's vector environments. With `seedEach`, later episodes count on. */
  async reset(seed: number, seedEach = false): Promise<void> {
    this.seeds = this.envs.map((_, i) => seed + i);
    this.nextSeed = seedEach ? seed + this.count : undefined;
    const resets = await Promise.all(this.envs.map((env, i) => env.reset({ seed: seed + i })));
    this.envs.forEach((_, i) => this.recorder?.abandonEpisode(i));
    this.frames = resets.map(({ observation }) => flatten(this.layout, observation));
  }

  get observations(): Columns {
    return columnsOf(this.layout, this.frames);
  }

  get progress(): Progress {
    const { steps, episodes, returns } = this;
    return { steps, episodes, meanReturn: returns.reduce((sum, value) => sum + value, 0) / returns.length };
  }

  /** Plays one row of choices in each game, and restarts those that end. */
  async step(choices: number[][], outputs: Outputs, version: number): Promise<Turn> {
    const { recorder, layout, starts, count } = this;
    const isSingle = this.envs[0].actionSpace.type === "Discrete";
    const actions = choices.map((row) => (isSingle ? row[0] + starts[0] : row.map((choice, i) => choice + starts[i])));
    const results = await Promise.all(this.envs.map((env, i) => env.step(actions[i])));
    const next = results.map(({ observation }) => flatten(layout, observation));
    const ended = results.map(({ terminated, truncated }) => terminated || truncated);
    const games = [...results.keys()].filter((i) => results[i].truncated && !results[i].terminated);
    const finals = games.map((i) => next[i]);
    for (const [i, { observation, reward, terminated, truncated }] of results.entries()) {
      if (recorder) {
        recorder.policy = version;
        const step = {
          env: i,
          observation: observationOf(layout, this.frames[i]),
          action: actions[i],
          reward,
          seed: this.seeds[i],
        };
        await recorder.record({ ...step, terminated, truncated, next: observation, outputs: rowOf(outputs, i, count) });
      }
      this.totals[i] += reward;
      if (!ended[i]) continue;
      this.returns[this.episodes++ % 100] = this.totals[i];
      this.totals[i] = 0;
      const seed = (this.seeds[i] = this.nextSeed === undefined ? undefined : this.nextSeed++);
      next[i] = flatten(layout, (await this.envs[i].reset({ seed })).observation);
    }
    this.frames = next;
    this.steps += count;
    // Promises alone would starve the sockets and timers of the same process.
    await turn();
    const cut = { games, observations: columnsOf(layout, finals) };
    return { rewards: results.map(({ reward }) => reward), ended, cut };
  }
}

/** A lone array goes flat and in its own type, which a recorder copies fastest. */
function observationOf(layout: Layout, frame: Frame): Observation {
  const { type } = layout.space;
  return type === "Box" || type === "MultiBinary" ? columnsOf(layout, [frame])[0] : nest(layout, frame);
}

function rowOf(outputs: Outputs, row: number, rows: number): Outputs {
  const parts = Object.entries(outputs).map(([name, column]) => {
    const width = column.length / rows;
    return [name, column.subarray(row * width, (row + 1) * width)];
  });
  return Object.fromEntries(parts);
}
