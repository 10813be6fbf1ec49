// For an agent with memory: heads that read the traces of the past beside the latent of the present.

import { constantsOf, type Parameters, type Tensor, type Tensors, tf } from "@elsewise/engine";
import type { Design } from "../design.ts";
import { headParameters, heads } from "../heads.ts";
import type { Encoded, Model } from "../inference.ts";
import { tracesWidth } from "./traces.ts";

/** Plain data, as a snapshot stores it. */
export interface PastHeads {
  weights: Float32Array;
  /** Each input is (value − centre) × gain. The shared stretch of z comes first, and then its traces. */
  centres: Float32Array;
  gains: Float32Array;
}

export function inputsWidth({ shared }: Design): number {
  return shared + tracesWidth(shared);
}

export function pastParameters(design: Design): Parameters {
  return headParameters(design.schema, inputsWidth(design), design.hidden);
}

/** `inputs` are rows of z's shared stretch and its traces. */
export function pastHeads(
  design: Design,
  { centres, gains }: Omit<PastHeads, "weights">,
  weights: Tensors,
  inputs: Tensor,
): ReturnType<typeof heads> {
  return heads(weights, tf.mul(tf.sub(inputs, tf.tensor1d(centres)), tf.tensor1d(gains)), design.schema, design);
}

/** The same with the trained weights, for whole latents. */
export function headsAfter(design: Design, past: PastHeads, z: Tensor, traces: Tensor): ReturnType<typeof heads> {
  const inputs = tf.concat([tf.slice(z, [0, 0], [-1, design.shared]), traces], 1);
  return pastHeads(design, past, constantsOf(pastParameters(design), past.weights), inputs);
}

/** The outcomes of latents, each after its own traces. */
export async function readAfter(
  model: Model,
  past: PastHeads,
  z: Float32Array,
  traces: Float32Array,
): Promise<Encoded> {
  const { design, latent } = model.vae;
  const { scales, shared } = design;
  const specs = { z: { shape: [null, latent] }, traces: { shape: [null, tracesWidth(shared)] } };
  const program = await model.program("past", specs, (_, inputs) => headsAfter(design, past, inputs.z, inputs.traces));
  const { y, doubt } = await program.run({ z, traces });
  const errors = Float64Array.from(doubt, (value, i) => Math.exp(value) * scales[i % scales.length]);
  return { z, y: model.unscale(y), errors };
}
