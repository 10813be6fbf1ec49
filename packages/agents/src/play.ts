// Rolls out a policy that does not learn.

import { ElsewiseError, type Outputs } from "@elsewise/client";
import { actionShapeOf, createRandom } from "@elsewise/gym";
import type { Agent } from "./actor.ts";
import { choose, widthOfChoices } from "./choose.ts";
import { type Game, Games, type Progress, type Sink } from "./games.ts";

export interface PlayOptions {
  /** Over all copies of the environment. `Infinity` plays until the signal stops it. */
  steps: number;
  /** Stops once this many episodes have ended, if that comes first. */
  episodes?: number;
  seed?: number;
  /** Resets every episode with a seed of its own, so that a simulator can play any of them again. */
  seedEach?: boolean;
  /** Gets every step with the agent's outputs, and the policy if it has `toOnnx`. */
  recorder?: Sink;
  /** For an agent with only Q-values: its share of random actions, without which it can pace in a loop for ever. */
  exploration?: number;
  signal?: AbortSignal;
  /** Called after each step, and awaited, so that it can set the pace. */
  onProgress?(progress: Progress): void | Promise<void>;
}

export type Player = Omit<Agent, "toOnnx"> & Partial<Agent>;

export async function play(envs: Game | Game[], player: Player, options: PlayOptions): Promise<Progress> {
  const { steps, episodes = Infinity, seed = 0, recorder, exploration = 0.03, signal, onProgress } = options;
  const games = new Games(envs, recorder);
  const random = createRandom(seed, 2);
  await games.reset(seed, options.seedEach);
  while (games.steps < steps && games.progress.episodes < episodes && !signal?.aborted) {
    const { action, ...outputs } = await player.ask(games.observations, games.count);
    if (!action) checkOutputs(outputs, games);
    if (games.steps === 0 && player.toOnnx) recorder?.uploadPolicy(player.version, player.toOnnx());
    const choices = action ? choicesIn(action, envs) : choose(outputs, games.factors, random, exploration);
    await games.step(choices, outputs, player.version);
    await onProgress?.(games.progress);
  }
  return games.progress;
}

/** Takes each action equally often: the score that an agent has to beat. */
export function randomPlayer({ actionSpace }: Game): Player {
  const width = widthOfChoices(actionShapeOf(actionSpace).factors ?? []);
  return { version: 0, ask: (_, rows) => ({ logits: new Float32Array(rows * width) }) };
}

/** From an agent that gives only its chosen action. */
function choicesIn(action: ArrayLike<number>, envs: Game | Game[]): number[][] {
  const { starts = [] } = actionShapeOf([envs].flat()[0].actionSpace);
  const { length } = starts;
  return Array.from({ length: action.length / length }, (_, row) =>
    starts.map((start, i) => action[row * length + i] - start),
  );
}

function checkOutputs(outputs: Outputs, { factors, count }: Games): void {
  const scores = outputs.logits ?? outputs.probs ?? outputs.q;
  const fault = !scores
    ? `the agent must give logits, probs or q, but gives ${Object.keys(outputs).join(", ") || "nothing"}`
    : scores.length !== count * widthOfChoices(factors)
      ? `the environment has ${widthOfChoices(factors)} actions, but the agent scores ${scores.length / count}`
      : scores.some(Number.isNaN) && "the agent scores an action as NaN";
  if (fault) throw new ElsewiseError("bad_input", fault);
}
