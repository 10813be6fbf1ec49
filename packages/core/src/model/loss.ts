// Reconstruction + outcome error + β·KL, averaged over a batch.

import { type InputSpecs, stopGradient, type Tensor, type Tensors, tf } from "@elsewise/engine";
import type { Vae } from "./vae.ts";

export const BETA = 1e-5;

/**
 * `reconstruction` is the paper's ablation: the outcomes do not shape the latent, and the heads only read it.
 * `outcomes` leaves the decoders untrained.
 */
export type Objective = "joint" | "reconstruction" | "outcomes";

export function batchSpecs({ inputs, design, latent }: Vae, rows: number): InputSpecs {
  const y = { shape: [rows, design.schema.width] };
  const fixed = Object.entries(inputs).map(([name, spec]) => [name, { ...spec, shape: spec.shape.with(0, rows) }]);
  return {
    ...Object.fromEntries(fixed),
    y,
    known: y,
    noise: { shape: [rows, latent] },
    beta: { shape: [] },
  };
}

export function jointLoss(vae: Vae, objective: Objective, weights: Tensors, batch: Tensors): Tensor {
  const { mean, logDeviation } = vae.encode(weights, batch);
  const deviation = tf.exp(logDeviation);
  const z = tf.add(mean, tf.mul(batch.noise, deviation));
  // KL(q ‖ N(0, 1)) = Σ (μ² + σ² − 1)/2 − ln σ
  const squares = tf.sub(tf.sum(tf.add(tf.square(mean), tf.square(deviation))), z.size);
  const divergence = tf.sub(tf.mul(squares, 0.5), tf.sum(logDeviation));

  const [error, doubt] = outcomeLosses(vae.heads(weights, objective === "reconstruction" ? stopGradient(z) : z), batch);

  const terms = [
    ...(objective === "outcomes" ? [] : vae.decode(weights, z, batch)).map((decoded, i) =>
      vae.parts[i].loss(decoded, batch),
    ),
    error,
    tf.mul(divergence, batch.beta),
    doubt,
  ];
  return tf.mul(
    terms.reduce((a, b) => tf.add(a, b)),
    1 / z.shape[0],
  );
}

/** Summed over a batch: the squared error of the heads, and the term that teaches them how far off they are. */
export function outcomeLosses({ y, doubt }: ReturnType<Vae["heads"]>, batch: Tensors): [Tensor, Tensor] {
  const error = tf.mul(tf.sub(y, batch.y), batch.known);
  // A Laplace likelihood, which only the doubt's own weights feel. It adds its slope to the loss but not its value.
  const surprise = tf.sum(
    tf.add(tf.mul(stopGradient(tf.abs(error)), tf.exp(tf.neg(doubt))), tf.mul(doubt, batch.known)),
  );
  return [tf.sum(tf.square(error)), tf.sub(surprise, stopGradient(surprise))];
}

/**
 * The same value, whose slope above the ceiling is that of its logarithm. One rare frame far from all others can have
 * thousands of times the usual slope, which momentum would follow until every weight is ruined.
 */
export function damped(loss: Tensor, ceiling: Tensor): Tensor {
  const value = stopGradient(loss);
  const share = tf.minimum(tf.div(ceiling, tf.add(value, 1e-20)), 1);
  return tf.add(value, tf.mul(tf.sub(loss, value), stopGradient(share)));
}
