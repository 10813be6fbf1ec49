// The encoder and decoder of one part of an observation: all its vectors together, or one grid or image.

import type { Arrays, InputSpecs, Parameters, Tensor, Tensors } from "@elsewise/engine";
import type { Frame, Layout } from "@elsewise/gym";

/** The widths that the parts share. */
export interface Sizes {
  /** The stretch at the start of z that the parts' features lead to together, and that the heads read. */
  shared: number;
  hidden: number;
}

/** Plain data, as a snapshot stores it. Each network adds what it needs. */
export interface PartDesign {
  network: string;
}

/** A full round of training. */
export interface Plan {
  updates: number;
  batch: number;
  rate: number;
}

/** One design of autoencoder. */
export interface Network<Design extends PartDesign = PartDesign> {
  plan(design: Design): Plan;
  /** What the part adds to the shared stretch of z, and the least hidden width that it works with. */
  needs(design: Design): Sizes;
  /** `name` begins the names of its parameters and inputs. */
  build(name: string, design: Design, layout: Layout, sizes: Sizes): Autoencoder;
}

export interface Autoencoder {
  parameters: Parameters;
  /** What the encoder takes, with the number of rows left open. */
  inputs: InputSpecs;
  /** The width of the features that `encode` returns. */
  features: number;
  /** The width of its detail, a code of its own for what the shared stretch of z is too short to hold. */
  detail?: number;
  /** Writes one row of the inputs, which start as zeros. */
  feed(frame: Frame, row: number, inputs: Arrays): void;
  /** `linear` is added straight to the shared mean, so that detail survives without passing through the MLP. */
  encode(weights: Tensors, inputs: Tensors): { features: Tensor; linear?: Tensor; detail?: Tensor };
  /**
   * From its detail, or else the shared stretch of z, to rows × channels: a logit for each class, and a scaled amount
   * for each number. Given the encoder's inputs, it need only decode what `loss` compares with them.
   */
  decode(weights: Tensors, z: Tensor, inputs?: Tensors): Tensor;
  /** The reconstruction loss, summed over the rows. */
  loss(decoded: Tensor, inputs: Tensors): Tensor;
  /** The decoding with probabilities in place of logits, which unlike an argmax has a gradient. */
  soften(decoded: Tensor): Tensor;
  /** A soft decoding as the encoder's inputs. */
  reread(soft: Tensor): Tensors;
  /** Writes the likeliest values of one decoded row into the frame. */
  harden(decoded: Float32Array, frame: Frame): void;
}
