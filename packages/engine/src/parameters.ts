// A model's weights as one flat vector, so that an optimiser updates them in a few large operations.

import { type Tensor, type Tensors, tf } from "./tf.ts";

export interface Parameter {
  shape: number[];
  /** The deviation of the first, normally distributed values. Zero when left out. */
  deviation?: number;
  /** Added to the first values. */
  mean?: number | ArrayLike<number>;
  /** A table whose rows are looked up, and so are updated each on its own. */
  table?: boolean;
}

export type Parameters = Record<string, Parameter>;

export function sizeOf({ shape }: Parameter): number {
  return tf.util.sizeFromShape(shape);
}

export function countOf(parameters: Parameters): number {
  return Object.values(parameters).reduce((sum, parameter) => sum + sizeOf(parameter), 0);
}

export function initialWeights(parameters: Parameters, normal: () => number): Float32Array {
  const weights = new Float32Array(countOf(parameters));
  let at = 0;
  for (const parameter of Object.values(parameters)) {
    const { deviation = 0, mean = 0 } = parameter;
    for (let i = 0, size = sizeOf(parameter); i < size; i++) {
      weights[at++] = (typeof mean === "number" ? mean : mean[i]) + (deviation && deviation * normal());
    }
  }
  return weights;
}

/** The flat vector as named tensors. Gradients flow back to it. */
export function unpack(parameters: Parameters, flat: Tensor): Tensors {
  const entries = Object.entries(parameters);
  const pieces = tf.split(
    flat,
    entries.map(([, parameter]) => sizeOf(parameter)),
  );
  return Object.fromEntries(entries.map(([name, { shape }], i) => [name, tf.reshape(pieces[i], shape)]));
}

/** Views of a flat array, by name. */
export function viewsOf(parameters: Parameters, flat: Float32Array): Record<string, Float32Array> {
  let at = 0;
  return Object.fromEntries(
    Object.entries(parameters).map(([name, parameter]) => [name, flat.subarray(at, (at += sizeOf(parameter)))]),
  );
}

/** Frozen weights as constants of the function that is being traced. */
export function constantsOf(parameters: Parameters, flat: Float32Array): Tensors {
  const views = Object.entries(viewsOf(parameters, flat));
  return Object.fromEntries(views.map(([name, values]) => [name, tf.tensor(values, parameters[name].shape)]));
}
