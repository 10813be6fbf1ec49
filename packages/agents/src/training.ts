// The loop that PPO and DQN share: play, learn, and let the next version play.

import { ElsewiseError, type Outputs } from "@elsewise/client";
import {
  createLearner,
  type InputSpecs,
  initialWeights,
  type Learner,
  type Tensor,
  type Tensors,
} from "@elsewise/engine";
import { createRandom, type Random } from "@elsewise/gym";
import { type Actor, type Agent, createActor, widthOf } from "./actor.ts";
import { choose } from "./choose.ts";
import { defaultFeatures, type Features } from "./features.ts";
import { type Game, Games, type Progress, type Sink } from "./games.ts";
import type { Network } from "./network.ts";

export interface TrainingOptions {
  /** Over all copies of the environment. The learning rate falls to zero across them. */
  steps: number;
  seed?: number;
  /** Gets every step with the agent's outputs, and the policy as ONNX now and then and at the end. */
  recorder?: Sink;
  features?: Features;
  /** The widths of the hidden layers. */
  hidden?: number[];
  /** Stops early. The agent is returned as it then is. */
  signal?: AbortSignal;
  /** Called after each round of learning, and awaited, so that it can set the pace. */
  onProgress?(progress: Progress): void | Promise<void>;
}

export interface Trained extends Agent {
  progress: Progress;
}

/** One step of every game. Where a time limit cut a game short, its reward includes the worth of what was to come. */
export interface Experience {
  features: Float32Array;
  outputs: Outputs;
  choices: number[][];
  rewards: number[];
  ended: boolean[];
}

export interface Task {
  games: number;
  /** The number of features. */
  width: number;
  factors: number[];
  random: Random;
}

export interface Algorithm {
  network: Network;
  discount: number;
  /** How many steps each game takes in a round. */
  horizon: number;
  /** The shapes of a batch. */
  specs: InputSpecs;
  loss(weights: Tensors, batch: Tensors): Tensor;
  /** The worth of each row's observation. */
  values(outputs: Outputs): ArrayLike<number>;
  /** `done` is the share of the training that is over. */
  exploration?(done: number): number;
  /** `following` holds the outputs for the observations that the round ended on. */
  learn(learner: Learner, round: Experience[], following: Outputs, done: number): Promise<void>;
}

/** A policy is uploaded this many times in a training, and at least this often. */
const [UPLOADS, UPLOAD_MS] = [10, 60_000];

export async function train(
  envs: Game | Game[],
  options: TrainingOptions,
  algorithmFor: (task: Task) => Algorithm,
): Promise<Trained> {
  const { steps, seed = 0, signal, recorder } = options;
  if (!Number.isSafeInteger(steps) || steps < 0) {
    throw new ElsewiseError("bad_input", `steps must be a whole number from 0, but is ${steps}`);
  }
  const games = new Games(envs, recorder);
  const { layout, factors } = games;
  const features = options.features ?? defaultFeatures(layout);
  const random = createRandom(seed, 1);
  const algorithm = algorithmFor({ games: games.count, width: widthOf(layout, features), factors, random });
  const { network, horizon, specs, loss } = algorithm;
  const weights = initialWeights(network.parameters, random.normal);
  const actor = await createActor(layout, features, network, weights, (recorder?.policy ?? 0) + 1);
  const learner = await createLearner(network.parameters, weights, loss, specs);
  let uploaded = { steps: 0, time: performance.now() };
  const upload = (): void => {
    recorder?.uploadPolicy(actor.version, actor.toOnnx());
    uploaded = { steps: games.steps, time: performance.now() };
  };
  try {
    await games.reset(seed);
    let round: Experience[] = [];
    while (games.steps < steps && !signal?.aborted) {
      // Learning comes before playing, so that the last version too has steps of its own.
      if (round.length === horizon) {
        await algorithm.learn(learner, round, (await actor.look(games.observations)).outputs, games.steps / steps);
        actor.adopt(await learner.weights());
        round = [];
        if (games.steps - uploaded.steps >= steps / UPLOADS || performance.now() - uploaded.time > UPLOAD_MS) upload();
        await options.onProgress?.(games.progress);
      }
      round.push(await experience(games, actor, algorithm, random, games.steps / steps));
    }
  } finally {
    upload();
    await learner.dispose();
  }
  return { version: actor.version, ask: actor.ask, toOnnx: actor.toOnnx, progress: games.progress };
}

async function experience(
  games: Games,
  actor: Actor,
  algorithm: Algorithm,
  random: Random,
  done: number,
): Promise<Experience> {
  const { features, outputs } = await actor.look(games.observations);
  const choices = choose(outputs, games.factors, random, algorithm.exploration?.(done));
  const { rewards, ended, cut } = await games.step(choices, outputs, actor.version);
  if (cut.games.length > 0) {
    const values = algorithm.values((await actor.look(cut.observations)).outputs);
    cut.games.forEach((game, i) => (rewards[game] += algorithm.discount * values[i]));
  }
  return { features, outputs, choices, rewards, ended };
}
