// The two learned evidence checkers of Hendricks et al., as functions of regions and phrases.

import { dense, denseParameters, type Parameters, stopGradient, type Tensor, type Tensors, tf } from "@elsewise/engine";
import { TRAITS } from "./regions.ts";

export type Network = "classifier" | "critic";

const WIDTH = 32;

export function parametersOf(network: Network, kinds: number, words: number): Parameters {
  return {
    kinds: { shape: [kinds, WIDTH], deviation: 0.7 },
    ...denseParameters("traits", TRAITS, WIDTH),
    ...denseParameters("region", WIDTH, WIDTH, 1.4),
    words: { shape: [words, WIDTH], deviation: 0.5 },
    ...denseParameters("hidden", WIDTH, WIDTH, 1.4),
    ...denseParameters("phrase", WIDTH, WIDTH),
    ...(network === "critic" && denseParameters("joint", WIDTH, WIDTH, 1.4)),
    ...denseParameters("score", WIDTH, 1),
  };
}

/**
 * The logit of each phrase being in its frame, [frames, phrases]. `kinds` and `traits` describe each frame's regions,
 * and `words` its phrases; kind 0 and word 0 pad them.
 */
export function scores(network: Network, weights: Tensors, { kinds, traits, words }: Tensors): Tensor {
  const [frames, regions] = kinds.shape as [number, number];
  const [, phrases, length] = words.shape as [number, number, number];
  const rows = (x: Tensor): Tensor => tf.reshape(x, [-1, x.shape[x.rank - 1]]);
  const lookUp = (table: string, ids: Tensor): Tensor => tf.gather(weights[table], tf.reshape(ids, [-1]));

  const placed = tf.relu(tf.add(lookUp("kinds", kinds), dense(weights, "traits", rows(traits))));
  const seen = tf.reshape(dense(weights, "region", placed), [frames, regions, WIDTH]);
  const said = tf.sum(tf.reshape(lookUp("words", words), [-1, length, WIDTH]), 1);
  const meant = dense(weights, "phrase", tf.relu(dense(weights, "hidden", said)));
  const phrase = tf.reshape(meant, [frames, phrases, WIDTH]);
  const score = (features: Tensor): Tensor => tf.reshape(dense(weights, "score", features), [frames, phrases]);

  if (network === "classifier") {
    // Observation ⊙ phrase, at unit length, through a linear layer.
    const product = tf.mul(tf.max(seen, 1, true), phrase);
    const unit = tf.div(product, tf.sqrt(tf.add(tf.sum(tf.square(product), 2, true), 1e-6)));
    return tf.mul(score(rows(unit)), 8);
  }
  // Locate the phrase among the regions, then score that grounding.
  const match = tf.matMul(phrase, seen, false, true);
  const weight = tf.exp(tf.sub(match, stopGradient(tf.max(match, 2, true))));
  const grounding = tf.div(tf.matMul(weight, seen), tf.sum(weight, 2, true));
  return score(tf.relu(dense(weights, "joint", rows(tf.mul(grounding, phrase)))));
}

/** Each frame's first half of phrases is from its caption, and the second half holds their swapped twins. */
export function lossOf(network: Network, weights: Tensors, batch: Tensors): Tensor {
  const [real, swapped] = tf.split(scores(network, weights, batch), 2, 1);
  const judged = tf.mean(tf.add(tf.softplus(tf.neg(real)), tf.softplus(swapped)));
  // The critic ranks a phrase above its twin. The first term keeps its scores comparable between phrases.
  return network === "critic" ? tf.add(judged, tf.mean(tf.softplus(tf.sub(swapped, real)))) : judged;
}
