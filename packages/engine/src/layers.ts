// The building blocks of networks, as pure functions of named weights.

import type { Parameters } from "./parameters.ts";
import { type Tensor, type Tensors, tf } from "./tf.ts";

export function denseParameters(name: string, inputs: number, outputs: number, gain = 1): Parameters {
  return {
    [`${name}.weight`]: { shape: [inputs, outputs], deviation: gain / Math.sqrt(inputs) },
    [`${name}.bias`]: { shape: [outputs] },
  };
}

export function dense(weights: Tensors, name: string, x: Tensor): Tensor {
  return tf.add(tf.matMul(x, weights[`${name}.weight`]), weights[`${name}.bias`]);
}

/** x·σ(x), whose slope is σ + y − y·σ: fewer operations than the chain rule finds. */
export function silu(input: Tensor): Tensor {
  return tf.customGrad((x, save) => {
    const gate = tf.sigmoid(x as Tensor);
    const value = tf.mul(x as Tensor, gate);
    (save as (tensors: Tensor[]) => void)([gate, value]);
    return { value, gradFunc: (dy, [s, y]) => tf.mul(dy, tf.add(s, tf.sub(y, tf.mul(y, s)))) };
  })(input);
}

/** The same values, through which no gradient flows. Comparisons have no gradient, so they need this too. */
export function stopGradient(input: Tensor): Tensor {
  // The tape does not record what runs inside a kernel, so the copy has no history.
  const { state } = tf.engine();
  state.kernelDepth++;
  const copy = tf.clone(input);
  state.kernelDepth--;
  return copy;
}
