// Adam (Kingma and Ba, 2015) as a pure function.

import { type Tensor, tf } from "./tf.ts";

export interface Moments {
  /** Decayed sums of the gradient and of its square. Both start at zero. */
  first: Tensor;
  second: Tensor;
}

export interface AdamOptions {
  beta1: number;
  beta2: number;
  epsilon: number;
}

export const ADAM: AdamOptions = { beta1: 0.9, beta2: 0.999, epsilon: 1e-8 };

/** The learning rate with the bias correction of update number `step`, from 1, folded in. */
export function correctedRate(rate: number, step: number, { beta1, beta2 }: AdamOptions = ADAM): number {
  return (rate * Math.sqrt(1 - beta2 ** step)) / (1 - beta1 ** step);
}

/** The new moments, and the `move` to take from the weights. `rate` is a scalar from `correctedRate`. */
export function adam(
  state: Moments,
  gradient: Tensor,
  rate: Tensor,
  options: AdamOptions = ADAM,
): Moments & { move: Tensor } {
  const { beta1, beta2, epsilon } = options;
  // The moments rest divided by 1 − β, which saves two passes over the weights.
  const first = tf.add(tf.mul(state.first, beta1), gradient);
  const second = tf.add(tf.mul(state.second, beta2), tf.square(gradient));
  const scale = Math.sqrt(1 - beta2);
  const direction = tf.div(first, tf.add(tf.sqrt(second), epsilon / scale));
  return { move: tf.mul(direction, tf.mul(rate, (1 - beta1) / scale)), first, second };
}
