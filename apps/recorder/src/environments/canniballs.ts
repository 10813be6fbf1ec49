// Canniballs, learned by DQN.

import { defaultFeatures, type Features, trainDqn } from "@elsewise/agents";
import { type Tensor, tf } from "@elsewise/engine";
import { Canniballs, type CanniballsOptions, CODES } from "@elsewise/env-canniballs";
import { layoutOf } from "@elsewise/gym";
import type { Demo } from "./environment.ts";

export function canniballs({ variant, form }: CanniballsOptions = {}): Demo {
  const ofLayers = defaultFeatures(layoutOf(new Canniballs({ variant }).observationSpace));
  const features: Features = form === "native" ? ([board]) => ofLayers([layersOf(board)]) : ofLayers;
  return {
    about: "Canniballs: DQN learns to eat prey (o) and to avoid threats (X). Each meal makes the player (@) stronger.",
    create: () => new Canniballs({ variant, form }),
    train: (envs, options) => trainDqn(envs, { ...options, features }),
    copies: 16,
    trainingSteps: 100_000,
    pace: 8,
  };
}

/** The four layers of a native board. A small network is slow to learn that strengths must be compared. */
function layersOf(board: Tensor): Tensor {
  const [type, , strength] = tf.split(board, 3, 3);
  const [player, ball, food, wall] = [CODES.player, CODES.walker, CODES.food, CODES.wall].map(([code]) =>
    tf.cast(tf.equal(type, code), "float32"),
  );
  const own = tf.max(tf.mul(player, strength), [1, 2], true);
  const threat = tf.mul(ball, tf.cast(tf.greaterEqual(strength, own), "float32"));
  return tf.concat([player, threat, tf.add(food, tf.sub(ball, threat)), wall], 3);
}
