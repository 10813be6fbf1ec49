// Deep Q-learning (Mnih et al., 2015), with double estimates, a duelling head and returns over several steps.

import { ElsewiseError } from "@elsewise/client";
import { countOf, stopGradient, type Tensor, type Tensors, tf, unpack } from "@elsewise/engine";
import type { Game } from "./games.ts";
import { perceptron } from "./network.ts";
import { Replay } from "./replay.ts";
import { type Algorithm, type Task, train, type Trained, type TrainingOptions } from "./training.ts";

export interface DqnOptions extends TrainingOptions {
  learningRate?: number;
  discount?: number;
  /** How many rewards a target sums before it trusts the network. */
  lookahead?: number;
  /** About how many steps, over all games, are played between two versions. */
  roundSteps?: number;
  /** How many steps are played for each gradient step. */
  stepsPerUpdate?: number;
  batchSize?: number;
  /** How many steps are remembered. */
  memory?: number;
  /** The share of random actions, which falls from 1 to this over the first fifth of the training. */
  exploration?: number;
}

/** Trains a policy whose output is `q`. */
export function trainDqn(envs: Game | Game[], options: DqnOptions): Promise<Trained> {
  return train(envs, options, (task) => dqn(task, options));
}

function dqn({ games, width, factors, random }: Task, options: DqnOptions): Algorithm {
  if (factors.length !== 1) {
    throw new ElsewiseError("bad_input", `DQN needs one Discrete action, but the space has ${factors.length} factors`);
  }
  const { hidden = [64, 64], learningRate = 1e-3, discount = 0.95, lookahead = 3, roundSteps = 512 } = options;
  const { stepsPerUpdate = 16, batchSize = 64, memory = 50_000, exploration = 0.03 } = options;
  const [actions] = factors;
  const horizon = Math.ceil(roundSteps / games);
  const replay = new Replay({ games, width, steps: Math.min(memory, options.steps), lookahead, discount });
  const { parameters, apply } = perceptron("q", [width, ...hidden, 1 + actions], tf.relu, 0.1);
  const qOf = (weights: Tensors, features: Tensor): Tensor => {
    const [value, advantages] = tf.split(apply(weights, features), [1, actions], 1);
    return tf.add(value, tf.sub(advantages, tf.mean(advantages, 1, true)));
  };
  const pick = (q: Tensor, choices: Tensor): Tensor =>
    tf.sum(tf.mul(q, tf.oneHot(choices, actions, 1, 0, "float32")), 1);
  const [table, column] = [{ shape: [batchSize, width] }, { shape: [batchSize] }];
  return {
    network: { parameters, apply: (weights, features) => ({ q: qOf(weights, features) }) },
    discount,
    horizon,
    values: ({ q = new Float32Array() }) =>
      Array.from({ length: q.length / actions }, (_, i) => Math.max(...q.subarray(i * actions, (i + 1) * actions))),
    exploration: (done) => Math.max(exploration, 1 - 5 * done),
    specs: {
      features: table,
      later: table,
      choices: { ...column, dtype: "int32" },
      rewards: column,
      discounts: column,
      target: { shape: [countOf(parameters)] },
    },

    loss(weights, { features, choices, rewards, discounts, later, target }) {
      const best = tf.argMax(stopGradient(qOf(weights, later)), 1);
      const goal = tf.add(rewards, tf.mul(discounts, pick(qOf(unpack(parameters, target), later), best)));
      // A smooth Huber loss, so that one large reward cannot throw the weights far.
      return tf.mean(tf.sqrt(tf.add(tf.square(tf.sub(pick(qOf(weights, features), choices), goal)), 1)));
    },

    async learn(learner, round, _, done) {
      for (const step of round) replay.add(step);
      if (!replay.isReady) return;
      const rates = Array<number>(Math.ceil((horizon * games) / stepsPerUpdate)).fill(learningRate * (1 - done));
      // The version that just played is the target network of each batch.
      const played = await learner.weights();
      const target = new Float32Array(rates.length * played.length);
      rates.forEach((_, i) => target.set(played, i * played.length));
      await learner.update({ ...replay.sample(rates.length * batchSize, random), target }, rates);
    },
  };
}
