// Minimises a loss with SOAP (Vyas et al., 2024): Adam in the eigenbases of each weight matrix's gradients.
// On small regression networks it reaches Adam's error in a small share of the updates.

import { adam, type AdamOptions, correctedRate } from "./adam.ts";
import { compile } from "./compile.ts";
import { refineBasis } from "./eigenbasis.ts";
import { countOf, initialWeights, type Parameters, unpack, viewsOf } from "./parameters.ts";
import type { Arrays } from "./program.ts";
import { next } from "./repeat.ts";
import type { SessionOptions } from "./runtime.ts";
import { type Tensor, type Tensors, tf } from "./tf.ts";
import type { InputSpecs } from "./trace.ts";

const MOMENTS: AdamOptions = { beta1: 0.95, beta2: 0.99, epsilon: 1e-12 };
/** A longer side of a matrix is left in its own basis, because rotating costs the square of its length. */
const LONGEST_ROTATED = 200;
/** The bases change less and less, so they are refined each time the number of updates has grown by this factor. */
const REFINE_GROWTH = 1.2;

export interface Learner {
  /** Makes one update for each rate. Every input holds one batch after another. Returns each batch's loss. */
  update(batches: Arrays, rates: number[]): Promise<Float32Array>;
  weights(): Promise<Float32Array>;
  dispose(): Promise<void>;
}

/** At least one parameter must be a matrix. */
export async function createLearner(
  parameters: Parameters,
  start: Float32Array,
  loss: (weights: Tensors, batch: Tensors) => Tensor,
  specs: InputSpecs,
  options: SessionOptions = {},
): Promise<Learner> {
  const sides = rotatedSides(parameters);
  const names = Object.keys(parameters);
  const zeros = (like: Parameters): Float32Array => new Float32Array(countOf(like));
  const bases = initialWeights(sides, () => 0);
  const state = { weights: start, first: zeros(parameters), second: zeros(parameters), outer: zeros(sides), bases };
  const shapes = Object.entries(state).map(([name, { length }]) => [name, { shape: [length] }]);

  const step = (inputs: Tensors): Tensors => {
    const named = (tensors: Tensor[]): Tensors => Object.fromEntries(names.map((name, i) => [name, tensors[i]]));
    const weights = Object.values(unpack(parameters, inputs.weights));
    const { value, grads: found } = tf.engine().gradients(() => loss(named(weights), inputs), weights);
    const grads = weights.map((tensor, i) => found[i] ?? tf.zerosLike(tensor));
    const basisOf = unpack(sides, inputs.bases);
    const rotated = (tensors: Tensor[], back: boolean): Tensor =>
      pack(
        tensors.map((x, i) => {
          const [left, right] = [basisOf[`left.${names[i]}`], basisOf[`right.${names[i]}`]];
          const half = left ? tf.matMul(left, x, back, false) : x;
          return right ? tf.matMul(half, right, false, !back) : half;
        }),
      );
    const { first, second } = inputs;
    const moved = adam({ weights: tf.scalar(0), first, second }, rotated(grads, false), inputs.rate, MOMENTS);
    const gradientOf = named(grads);
    const outers = Object.keys(sides).map((side) => {
      const [gradient, right] = [gradientOf[side.slice(side.indexOf(".") + 1)], side.startsWith("right.")];
      return tf.matMul(gradient, gradient, right, !right);
    });
    return {
      loss: value,
      [next("weights")]: tf.add(inputs.weights, rotated(Object.values(unpack(parameters, moved.weights)), true)),
      [next("first")]: moved.first,
      [next("second")]: moved.second,
      [next("outer")]: tf.add(tf.mul(inputs.outer, MOMENTS.beta2), pack(outers)),
    };
  };
  const inputs = { ...specs, ...Object.fromEntries(shapes), rate: { shape: [] } };
  const program = await compile(step, inputs, { ...options, state, repeated: true });

  let [updates, refined] = [0, 0];
  return {
    async update(batches, rates) {
      const rate = Float32Array.from(rates, (plain) => correctedRate(plain, ++updates, MOMENTS));
      const { loss: losses } = await program.run({ ...batches, rate });
      if (updates >= refined * REFINE_GROWTH) {
        refined = updates;
        const outer = viewsOf(sides, await program.readState("outer"));
        for (const [side, basis] of Object.entries(viewsOf(sides, bases))) {
          refineBasis(basis, outer[side], sides[side].shape[0]);
        }
        program.writeState("bases", bases);
      }
      return losses as Float32Array;
    },
    weights: () => program.readState("weights"),
    dispose: () => program.dispose(),
  };
}

function pack(tensors: Tensor[]): Tensor {
  return tf.concat(tensors.map((tensor) => tf.reshape(tensor, [-1])));
}

/** An identity matrix for each side of each weight matrix that is rotated. */
function rotatedSides(parameters: Parameters): Parameters {
  const sides: Parameters = {};
  for (const [name, { shape, table }] of Object.entries(parameters)) {
    if (table || shape.length !== 2) continue;
    shape.forEach((n, axis) => {
      const mean = Float32Array.from({ length: n * n }, (_, i) => Number(i % (n + 1) === 0));
      if (n > 1 && n <= LONGEST_ROTATED) sides[`${axis === 0 ? "left" : "right"}.${name}`] = { shape: [n, n], mean };
    });
  }
  return sides;
}
