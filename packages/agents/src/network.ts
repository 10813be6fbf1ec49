// Networks from features to an agent's outputs.

import { dense, denseParameters, type Parameters, type Tensor, type Tensors } from "@elsewise/engine";

export interface Network {
  parameters: Parameters;
  /** Outputs by the names that a run stores them under. */
  apply(weights: Tensors, features: Tensor): Tensors;
}

export interface Perceptron {
  parameters: Parameters;
  apply(weights: Tensors, features: Tensor): Tensor;
}

/** `sizes` runs from the input to the output, whose first weights are scaled by `gain`. */
export function perceptron(name: string, sizes: number[], activate: (x: Tensor) => Tensor, gain: number): Perceptron {
  const layers = sizes.slice(1).map((outputs, i) => ({ id: `${name}.${i}`, outputs, isLast: i === sizes.length - 2 }));
  const parameters = layers.map(({ id, outputs, isLast }, i) =>
    denseParameters(id, sizes[i], outputs, isLast ? gain : 1),
  );
  return {
    parameters: Object.assign({}, ...parameters),
    apply: (weights, features) =>
      layers.reduce(
        (x, { id, isLast }) => (isLast ? dense(weights, id, x) : activate(dense(weights, id, x))),
        features,
      ),
  };
}
