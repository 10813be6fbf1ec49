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
  /** The width of z: the shared stretch, then that of each part which has its own. */
  latent: number;
  parameters: Parameters;
  /** What `encode` takes, with the number of rows left open. */
  inputs: InputSpecs;
  /** The inputs for some frames. `frameAt` may reuse one array. */
  feed(rows: number, frameAt: (row: number) => Frame): Arrays;
  /** The mean of z, and the logarithm of its deviation. */
  encode(weights: Tensors, inputs: Tensors): { mean: Tensor; logDeviation: Tensor };
  /** Each part's decoding. */
  decode(weights: Tensors, z: Tensor): Tensor[];
  heads(weights: Tensors, z: Tensor): ReturnType<typeof heads>;
  /** ‖dec z − dec enc dec z‖² for each row, through the soft decoding. */
  roundTripError(weights: Tensors, z: Tensor): Tensor;
}

export function vaeOf(layout: Layout, design: Design): Vae {
  const { hidden, schema } = design;
  const parts = design.parts.map((part, i) => NETWORKS[part.network].build(`part${i}`, part, layout, design));
  const inputs: InputSpecs = Object.assign({}, ...parts.map((part) => part.inputs));
  const [joint, apart] = [parts.filter(({ own }) => !own), parts.filter(({ own }) => own)];
  const shared = joint.length > 0 ? [design.shared] : [];
  const widths = [...shared, ...apart.map(({ features }) => features)];
  const latent = sum(widths);
  const stretchOf = (z: Tensor, index: number): Tensor =>
    widths.length > 1 ? tf.slice(z, [0, sum(widths.slice(0, index))], [-1, widths[index]]) : z;

  const encode: Vae["encode"] = (weights, batch) => {
    const owns = apart.map((part) => part.encode(weights, batch).features);
    const bias = weights["deviation.bias"];
    if (joint.length === 0) return { mean: beside(owns), logDeviation: bias };
    const encoded = joint.map((part) => part.encode(weights, batch));
    const code = silu(dense(weights, "joint", beside(encoded.map((part) => part.features))));
    const linear = encoded.flatMap((part) => part.linear ?? []);
    const mean = linear.reduce((a, b) => tf.add(a, b), dense(weights, "mean", code));
    return { mean: beside([mean, ...owns]), logDeviation: tf.add(tf.matMul(code, weights["deviation.weight"]), bias) };
  };
  const decode: Vae["decode"] = (weights, z) =>
    parts.map((part) => part.decode(weights, stretchOf(z, part.own ? shared.length + apart.indexOf(part) : 0)));
  const softly = (weights: Tensors, z: Tensor): Tensor[] => decode(weights, z).map((x, i) => parts[i].soften(x));
  const readers = [
    ...shared.map((width) => ({ width, read: (_: Tensors, z: Tensor) => z })),
    ...apart.flatMap(({ own }) => own ?? []),
  ];

  return {
    design,
    parts,
    latent,
    inputs,
    encode,
    decode,
    parameters: {
      ...Object.assign({}, ...parts.map((part) => part.parameters)),
      ...(joint.length > 0 && {
        ...denseParameters("joint", sum(joint.map(({ features }) => features)), hidden, 1.5),
        ...denseParameters("mean", hidden, design.shared, 0.3),
        // How unsure the code is depends on the frame, and how that spreads over the dimensions does not.
        "deviation.weight": { shape: [hidden, 1] },
      }),
      "deviation.bias": { shape: [latent], mean: -6 },
      ...headParameters(schema, sum(readers.map(({ width }) => width)), hidden),
    },
    feed(rows, frameAt) {
      const arrays: Arrays = {};
      for (const [name, { shape, dtype }] of Object.entries(inputs)) {
        arrays[name] = new (dtype === "int32" ? Int32Array : Float32Array)(rows * (shape[1] ?? 0));
      }
      for (let row = 0; row < rows; row++) {
        const frame = frameAt(row);
        for (const part of parts) part.feed(frame, row, arrays);
      }
      return arrays;
    },
    heads: (weights, z) =>
      heads(weights, beside(readers.map(({ read }, i) => read(weights, stretchOf(z, i)))), schema, design),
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
