// Minimises a loss with SOAP (Vyas et al., 2024): Adam in the eigenbases of each weight matrix's gradients.
// On small regression networks it reaches Adam's error in a small share of the updates.

import { adam, type AdamOptions, correctedRate } from "./adam.ts";
import { compile } from "./compile.ts";
import { refineBasis } from "./eigenbasis.ts";
import { countOf, initialWeights, type Parameters, sizeOf, unpack, viewsOf } from "./parameters.ts";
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
const LARGE = 2 ** 14;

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
  const groups = groupsOf(parameters);
  const bases = initialWeights(sides, () => 0);
  const state: Record<string, Float32Array> = { outer: new Float32Array(bases.length), bases };
  groups.forEach((group, i) => {
    for (const kind of ["weights", "first", "second"]) state[`${kind}.${i}`] = new Float32Array(countOf(group));
    copy(viewsOf(parameters, start), viewsOf(group, state[`weights.${i}`]), group);
  });
  const shapes = Object.entries(state).map(([name, { length }]) => [name, { shape: [length] }]);

  const step = (inputs: Tensors): Tensors => {
    const weights: Tensors = Object.assign({}, ...groups.map((group, i) => unpack(group, inputs[`weights.${i}`])));
    const { value, grads } = tf.engine().gradients(() => loss(weights, inputs), Object.values(weights));
    // A weight that the loss does not use has no gradient.
    const slopes = Object.entries(weights).map(([name, weight], i) => [name, grads[i] ?? tf.zerosLike(weight)]);
    const [gradientOf, basisOf]: Tensors[] = [Object.fromEntries(slopes), unpack(sides, inputs.bases)];
    const rotated = (group: Parameters, tensors: Tensors, back: boolean): Tensor =>
      pack(
        Object.keys(group).map((name) => {
          const [left, right] = [basisOf[`left.${name}`], basisOf[`right.${name}`]];
          const half = left ? tf.matMul(left, tensors[name], back, false) : tensors[name];
          return right ? tf.matMul(half, right, false, !back) : half;
        }),
      );
    const outers = Object.keys(sides).map((side) => {
      const [gradient, right] = [gradientOf[side.slice(side.indexOf(".") + 1)], side.startsWith("right.")];
      return tf.matMul(gradient, gradient, right, !right);
    });
    const outputs = { loss: value, [next("outer")]: tf.add(tf.mul(inputs.outer, MOMENTS.beta2), pack(outers)) };
    groups.forEach((group, i) => {
      const moments = { first: inputs[`first.${i}`], second: inputs[`second.${i}`] };
      const { move, first, second } = adam(moments, rotated(group, gradientOf, false), inputs.rate, MOMENTS);
      outputs[next(`weights.${i}`)] = tf.sub(inputs[`weights.${i}`], rotated(group, unpack(group, move), true));
      [outputs[next(`first.${i}`)], outputs[next(`second.${i}`)]] = [first, second];
    });
    return outputs;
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
    async weights() {
      const weights = new Float32Array(start.length);
      for (const [i, group] of groups.entries()) {
        copy(viewsOf(group, await program.readState(`weights.${i}`)), viewsOf(parameters, weights), group);
      }
      return weights;
    },
    dispose: () => program.dispose(),
  };
}

/** Small parameters share one vector, so that a few operations update them all. A large one is spared the copying. */
function groupsOf(parameters: Parameters): Parameters[] {
  const entries = Object.entries(parameters);
  const large = entries.filter(([, parameter]) => sizeOf(parameter) >= LARGE);
  const groups = [entries.filter((entry) => !large.includes(entry)), ...large.map((entry) => [entry])];
  return groups.filter(({ length }) => length > 0).map((group) => Object.fromEntries(group));
}

function copy(from: Record<string, Float32Array>, to: typeof from, which: Parameters): void {
  for (const name in which) to[name].set(from[name]);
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
