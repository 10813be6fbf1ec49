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
import { cellsPart } from "./cells-part.ts";
import type { Design } from "./design.ts";
import { headParameters, heads } from "./heads.ts";
import type { Part } from "./part.ts";
import { patchesPart } from "./patches-part.ts";
import { vectorPart } from "./vector-part.ts";

export interface Vae {
  design: Design;
  parts: Part[];
  parameters: Parameters;
  /** What `encode` takes, with the number of rows left open. */
  inputs: InputSpecs;
  /** The inputs for some frames. `frameAt` may reuse one array. */
  feed(rows: number, frameAt: (row: number) => Frame): Arrays;
  /** The mean of z, and the logarithm of its deviation. */
  encode(weights: Tensors, inputs: Tensors): { mean: Tensor; logDeviation: Tensor };
  heads(weights: Tensors, z: Tensor): ReturnType<typeof heads>;
  /** ‖dec z − dec enc dec z‖² for each row, through the soft decoding. */
  roundTripError(weights: Tensors, z: Tensor): Tensor;
}

export function vaeOf(layout: Layout, design: Design): Vae {
  const { latent, hidden, schema } = design;
  const parts = design.parts.map((part, i): Part => {
    if (part.kind === "vector") return vectorPart(`part${i}`, part, design);
    const leaf = layout.leaves[part.leaf];
    if (!leaf.grid) throw new Error(`the model expects a grid at "${leaf.name}"`);
    if (part.kind === "cells") return cellsPart(`part${i}`, part, leaf, leaf.grid, design);
    return patchesPart(`part${i}`, part, leaf, leaf.grid, design);
  });
  const inputs: InputSpecs = Object.assign({}, ...parts.map((part) => part.inputs));
  const features = parts.reduce((sum, part) => sum + part.features, 0);

  const encode: Vae["encode"] = (weights, batch) => {
    const encoded = parts.map((part) => part.encode(weights, batch));
    const joined = tf.concat(
      encoded.map((part) => part.features),
      1,
    );
    const code = silu(dense(weights, "joint", joined));
    const linear = encoded.flatMap((part) => part.linear ?? []);
    const mean = linear.reduce((a, b) => tf.add(a, b), dense(weights, "mean", code));
    return { mean, logDeviation: tf.add(tf.matMul(code, weights["deviation.weight"]), weights["deviation.bias"]) };
  };
  const softly = (weights: Tensors, z: Tensor): Tensor[] => parts.map((part) => part.soften(part.decode(weights, z)));

  return {
    design,
    parts,
    inputs,
    encode,
    parameters: {
      ...Object.assign({}, ...parts.map((part) => part.parameters)),
      ...denseParameters("joint", features, hidden, 1.5),
      ...denseParameters("mean", hidden, latent, 0.3),
      // How unsure the code is depends on the frame, and how that spreads over the dimensions does not.
      "deviation.weight": { shape: [hidden, 1] },
      "deviation.bias": { shape: [latent], mean: -6 },
      ...headParameters(schema, design),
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
    heads: (weights, z) => heads(weights, z, schema, design),
    roundTripError(weights, z) {
      const once = softly(weights, z);
      const again = encode(weights, Object.assign({}, ...parts.map((part, i) => part.reread(once[i])))).mean;
      const errors = softly(weights, again).map((twice, i) => tf.sum(tf.square(tf.sub(once[i], twice)), 1));
      return errors.reduce((a, b) => tf.add(a, b));
    },
  };
}
