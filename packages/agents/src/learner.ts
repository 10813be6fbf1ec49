// The copy of a network that learns: one gradient step is one native call.

import {
  adam,
  type Arrays,
  compile,
  correctedRate,
  type InputSpecs,
  next,
  type Parameters,
  type Program,
  type Tensor,
  type Tensors,
  tf,
  unpack,
} from "@elsewise/engine";

export interface Learner {
  update(batch: Arrays, rate: number): Promise<void>;
  weights(): Promise<Float32Array>;
  dispose: Program["dispose"];
}

/** `loss` gets the weights and a batch that has the shapes of `specs`. */
export async function createLearner(
  parameters: Parameters,
  weights: Float32Array,
  specs: InputSpecs,
  loss: (weights: Tensors, batch: Tensors) => Tensor,
): Promise<Learner> {
  const flat = { shape: [weights.length] };
  const program = await compile(
    ({ weights, first, second, rate, ...batch }) => {
      const gradient = tf.grad((x) => loss(unpack(parameters, x), batch))(weights);
      const state = adam({ weights, first, second }, gradient, rate);
      return Object.fromEntries(Object.entries(state).map(([name, tensor]) => [next(name), tensor]));
    },
    { ...specs, weights: flat, first: flat, second: flat, rate: { shape: [] } },
    { state: { weights, first: new Float32Array(weights.length), second: new Float32Array(weights.length) } },
  );
  let updates = 0;
  return {
    async update(batch, rate) {
      await program.run({ ...batch, rate: Float32Array.of(correctedRate(rate, ++updates)) });
    },
    weights: () => program.readState("weights"),
    dispose: program.dispose,
  };
}

/** The chosen rows of a table that is `width` wide. */
export function rowsOf(table: Float32Array, width: number, rows: Uint32Array): Float32Array {
  const chosen = new Float32Array(rows.length * width);
  if (width === 1) rows.forEach((row, i) => (chosen[i] = table[row]));
  else rows.forEach((row, i) => chosen.set(table.subarray(row * width, (row + 1) * width), i * width));
  return chosen;
}
