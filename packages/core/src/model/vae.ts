// The joint VAE: the parts' encoders lead to one latent, which their decoders and the outcome heads all read.

import {
  type Arrays,
  dense,
  denseParameters,
  type InputSpecs,
  type Parameters,
  silu,
  type Tensor,
  type Tensors,
  tf,
} from "@elsewise/engine";
import type { Frame, Layout } from "@elsewise/gym";
import type { Design } from "./design.ts";
import { headParameters, heads } from "./heads.ts";
import type { Autoencoder } from "../kinds/autoencoder.ts";
import { NETWORKS } from "../kinds/index.ts";

export interface Vae {
  design: Design;
  parts: Autoencoder[];
  /** The width of z: the shared stretch, then one for each part that has a detail. */
  latent: number;
  parameters: Parameters;
  /** What `encode` takes, with the number of rows left open. */
  inputs: InputSpecs;
  /** The inputs for some frames. `frameAt` may reuse one array. Fresh memory is slow, so `spent` inputs lend theirs. */
  feed(rows: number, frameAt: (row: number) => Frame, spent?: Arrays): Arrays;
  /** The mean of z, and the logarithm of its deviation. */
  encode(weights: Tensors, inputs: Tensors): { mean: Tensor; logDeviation: Tensor };
  /** Each part's decoding or, given the inputs, as much of it as the loss needs. */
  decode(weights: Tensors, z: Tensor, inputs?: Tensors): Tensor[];
  heads(weights: Tensors, z: Tensor): ReturnType<typeof heads>;
  /** ‖dec z − dec enc dec z‖² for each row, through the soft decoding. */
  roundTripError(weights: Tensors, z: Tensor): Tensor;
}

/** What a frame may add to the logarithm of its deviation. Unbounded, that of a strange frame can overflow. */
const MOST_LOG_DEVIATION = 8;

export function vaeOf(layout: Layout, design: Design): Vae {
  const { shared, hidden, schema } = design;
  const parts = design.parts.map((part, i) => NETWORKS[part.network].build(`part${i}`, part, layout, design));
  const inputs: InputSpecs = Object.assign({}, ...parts.map((part) => part.inputs));
  const detailed = [...parts.keys()].filter((i) => parts[i].detail);
  const widths = [shared, ...parts.flatMap(({ detail }) => detail ?? [])];
  const latent = sum(widths);
  const stretchOf = (z: Tensor, index: number): Tensor =>
    widths.length > 1 ? tf.slice(z, [0, sum(widths.slice(0, index))], [-1, widths[index]]) : z;
  // The shared stretch sketches a part's detail, and z keeps only what the sketch misses. The KL term makes that as
  // little as it can be, so a move of the stretch that the heads read is a move of the whole scene.
  const sketchOf = (weights: Tensors, part: number, stretch: Tensor): Tensor =>
    dense(weights, `part${part}.sketch`, stretch);

  const encode: Vae["encode"] = (weights, batch) => {
    const encoded = parts.map((part) => part.encode(weights, batch));
    const code = silu(dense(weights, "joint", beside(encoded.map((part) => part.features))));
    const linear = encoded.flatMap((part) => part.linear ?? []);
    const mean = linear.reduce((a, b) => tf.add(a, b), dense(weights, "mean", code));
    const missed = encoded.flatMap(({ detail }, i) => (detail ? tf.sub(detail, sketchOf(weights, i, mean)) : []));
    // The frame has no say in the details' deviations: their KL terms, by the thousand, would drown the outcomes' slope.
    const isShared = tf.tensor1d(new Float32Array(latent).fill(1, 0, shared));
    const doubt = tf.minimum(tf.matMul(code, weights["deviation.weight"]), MOST_LOG_DEVIATION);
    return {
      mean: beside([mean, ...missed]),
      logDeviation: tf.add(missed.length > 0 ? tf.mul(doubt, isShared) : doubt, weights["deviation.bias"]),
    };
  };
  const decode: Vae["decode"] = (weights, z, batch) => {
    const stretch = stretchOf(z, 0);
    const codeOf = (i: number): Tensor => tf.add(sketchOf(weights, i, stretch), stretchOf(z, 1 + detailed.indexOf(i)));
    return parts.map((part, i) => part.decode(weights, part.detail ? codeOf(i) : stretch, batch));
  };
  const softly = (weights: Tensors, z: Tensor): Tensor[] => decode(weights, z).map((x, i) => parts[i].soften(x));
  const sketches = detailed.map((i, rank): Parameters => ({
    [`part${i}.sketch.weight`]: { shape: [shared, widths[1 + rank]], table: true },
    [`part${i}.sketch.bias`]: { shape: [widths[1 + rank]] },
  }));

  return {
    design,
    parts,
    latent,
    inputs,
    encode,
    decode,
    parameters: {
      ...Object.assign({}, ...parts.map((part) => part.parameters), ...sketches),
      ...denseParameters("joint", sum(parts.map(({ features }) => features)), hidden, 1.5),
      ...denseParameters("mean", hidden, shared, 0.3),
      // How unsure the code is depends on the frame, and how that spreads over the dimensions does not.
      "deviation.weight": { shape: [hidden, 1] },
      "deviation.bias": { shape: [latent], mean: -6 },
      ...headParameters(schema, shared, hidden),
    },
    feed(rows, frameAt, spent) {
      const arrays: Arrays = {};
      for (const [name, { shape, dtype }] of Object.entries(inputs)) {
        const [length, spare] = [rows * (shape[1] ?? 0), spent?.[name]];
        arrays[name] =
          spare && spare.length >= length
            ? spare.subarray(0, length).fill(0)
            : new (dtype === "int32" ? Int32Array : Float32Array)(length);
      }
      for (let row = 0; row < rows; row++) {
        const frame = frameAt(row);
        for (const part of parts) part.feed(frame, row, arrays);
      }
      return arrays;
    },
    heads: (weights, z) => heads(weights, stretchOf(z, 0), schema, design),
    roundTripError(weights, z) {
      const once = softly(weights, z);
      const again = encode(weights, Object.assign({}, ...parts.map((part, i) => part.reread(once[i])))).mean;
      const errors = softly(weights, again).map((twice, i) => tf.sum(tf.square(tf.sub(once[i], twice)), 1));
      return errors.reduce((a, b) => tf.add(a, b));
    },
  };
}

function beside(tensors: Tensor[]): Tensor {
  return tf.concat(tensors, 1);
}

function sum(numbers: number[]): number {
  return numbers.reduce((a, b) => a + b, 0);
}
