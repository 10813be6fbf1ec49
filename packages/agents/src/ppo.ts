// Proximal policy optimisation (Schulman et al., 2017), with generalised advantage estimates.

import type { Outputs } from "@elsewise/client";
import { type Tensor, tf } from "@elsewise/engine";
import { markChoices, widthOfChoices } from "./choose.ts";
import type { Game } from "./games.ts";
import { perceptron } from "./network.ts";
import { type Algorithm, type Experience, type Task, train, type Trained, type TrainingOptions } from "./training.ts";

export interface PpoOptions extends TrainingOptions {
  learningRate?: number;
  discount?: number;
  /** The λ of the advantage estimate. */
  smoothing?: number;
  /** About how many steps, over all games, are played between two versions. */
  roundSteps?: number;
  epochs?: number;
  batchSize?: number;
  clip?: number;
  /** The weight of the bonus for an undecided policy. */
  entropy?: number;
}

/** Trains a policy whose outputs are `logits` and `value`. */
export function trainPpo(envs: Game | Game[], options: PpoOptions): Promise<Trained> {
  return train(envs, options, (task) => ppo(task, options));
}

function ppo({ games, width, factors, random }: Task, options: PpoOptions): Algorithm {
  const { hidden = [64, 64], learningRate = 1e-3, discount = 0.98, smoothing = 0.9 } = options;
  const { roundSteps = 512, epochs = 8, clip = 0.2, entropy = 0.005 } = options;
  const horizon = Math.ceil(roundSteps / games);
  const [rows, choices] = [horizon * games, widthOfChoices(factors)];
  const batchSize = Math.min(rows, options.batchSize ?? 128);
  const actor = perceptron("actor", [width, ...hidden, choices], tf.tanh, 0.01);
  const critic = perceptron("critic", [width, ...hidden, 1], tf.tanh, 0.1);
  // Returns are sums of many rewards, which small weights would take long to reach.
  const valueScale = Math.min(10, 1 / Math.sqrt(1 - discount));
  // TensorFlow.js has no gradient for a split into one part.
  const parts = (logits: Tensor): Tensor[] => (factors.length > 1 ? tf.split(logits, factors, 1) : [logits]);
  const logProbabilities = (logits: Tensor): Tensor =>
    tf.concat(
      parts(logits).map((factor) => tf.logSoftmax(factor)),
      1,
    );
  const widths = { features: width, chosen: choices, played: choices, advantages: 1, returns: 1 };
  const network: Algorithm["network"] = {
    parameters: { ...actor.parameters, ...critic.parameters },
    apply: (weights, features) => ({
      logits: actor.apply(weights, features),
      value: tf.reshape(tf.mul(critic.apply(weights, features), valueScale), [-1]),
    }),
  };
  return {
    network,
    discount,
    horizon,
    values: valuesOf,
    specs: Object.fromEntries(Object.entries(widths).map(([name, n]) => [name, { shape: [batchSize, n] }])),

    loss(weights, { features, chosen, played, advantages, returns }) {
      const { logits, value } = network.apply(weights, features);
      const logs = logProbabilities(logits);
      const ratio = tf.exp(tf.sum(tf.mul(chosen, tf.sub(logs, logProbabilities(played))), 1, true));
      const gain = tf.minimum(tf.mul(ratio, advantages), tf.mul(tf.clipByValue(ratio, 1 - clip, 1 + clip), advantages));
      const certainty = tf.mean(tf.sum(tf.mul(tf.exp(logs), logs), 1));
      const valueError = tf.mean(tf.square(tf.sub(value, tf.reshape(returns, [-1]))));
      return tf.add(tf.sub(valueError, tf.mean(gain)), tf.mul(certainty, entropy));
    },

    async learn(learner, round, following, done) {
      const [features, chosen, played] = [width, choices, choices].map((n) => new Float32Array(rows * n));
      round.forEach((step, t) => {
        features.set(step.features, t * games * width);
        played.set(step.outputs.logits ?? [], t * games * choices);
        markChoices(chosen, t * games, step.choices, factors);
      });
      const tables = { features, chosen, played, ...advantagesOf(round, following, discount, smoothing) };
      const shuffled = (): number[] => random.shuffle([...Array(rows).keys()]).slice(rows % batchSize);
      const order = Array.from({ length: epochs }, shuffled).flat();
      const batches = Object.entries(tables).map(([name, table]) => [name, rowsOf(table, table.length / rows, order)]);
      await learner.update(
        Object.fromEntries(batches),
        Array(order.length / batchSize).fill(learningRate * (1 - done)),
      );
    },
  };
}

function valuesOf({ value }: Outputs): ArrayLike<number> {
  return value ?? [];
}

/** Aₜ = δₜ + γλ·Aₜ₊₁ with δₜ = rₜ + γ·Vₜ₊₁ − Vₜ, standardised over the round. The returns are A + V before that. */
function advantagesOf(
  round: Experience[],
  following: Outputs,
  discount: number,
  smoothing: number,
): Record<"advantages" | "returns", Float32Array> {
  const games = round[0].rewards.length;
  const raw = new Float32Array(round.length * games);
  const returns = new Float32Array(raw.length);
  for (let game = 0; game < games; game++) {
    let [advantage, nextValue] = [0, valuesOf(following)[game]];
    for (let t = round.length - 1; t >= 0; t--) {
      const { rewards, ended, outputs } = round[t];
      const value = valuesOf(outputs)[game];
      advantage = rewards[game] - value + (ended[game] ? 0 : discount * (nextValue + smoothing * advantage));
      raw[t * games + game] = advantage;
      returns[t * games + game] = advantage + value;
      nextValue = value;
    }
  }
  const mean = raw.reduce((sum, x) => sum + x, 0) / raw.length;
  const deviation = Math.sqrt(raw.reduce((sum, x) => sum + (x - mean) ** 2, 0) / raw.length);
  return { advantages: raw.map((x) => (x - mean) / (deviation + 1e-8)), returns };
}

/** The chosen rows of a table that is `width` wide. */
function rowsOf(table: Float32Array, width: number, rows: number[]): Float32Array {
  const chosen = new Float32Array(rows.length * width);
  rows.forEach((row, i) => {
    for (let j = 0; j < width; j++) chosen[i * width + j] = table[row * width + j];
  });
  return chosen;
}
