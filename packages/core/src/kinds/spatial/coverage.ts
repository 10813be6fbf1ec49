// Which patches of a grid or an image the model is fed. Here it is all of them, and busy.ts has the other way.

import { type Arrays, type InputSpecs, type Parameters, type Tensor, type Tensors, tf } from "@elsewise/engine";
import { cellIndex, type Frame } from "@elsewise/gym";
import { classChannels, type Coding, writeChannels } from "../channels.ts";
import type { SpatialLeaf } from "./cells.ts";
import { nestingOf } from "./nesting.ts";

/** From some patches to their codes, or back, with one patch in each row. */
export type PatchMap = (patches: Tensor) => Tensor;

export interface Coverage {
  inputs: InputSpecs;
  parameters: Parameters;
  feed(frame: Frame, row: number, inputs: Arrays): void;
  /** The code of every patch of every row. */
  encode(inputs: Tensors, encoder: PatchMap): Tensor;
  /** From rows × patches × code to rows × channels. Given the inputs, only the patches that were fed are decoded. */
  decode(weights: Tensors, codes: Tensor, decoder: PatchMap, inputs?: Tensors): Tensor;
  /** What that decoding should be. */
  truth(inputs: Tensors): Tensor;
  /** A soft decoding of every patch as the inputs. */
  reread(soft: Tensor): Tensors;
}

/** The logit of a class that a cell is not expected to hold. */
export const UNLIKELY = -5;

export function everyPatch(name: string, leaf: SpatialLeaf, codings: Coding[]): Coverage {
  const isClass = classChannels(codings);
  const { patches, area } = nestingOf(leaf.grid, isClass.length);
  const size = area * isClass.length;
  const write = channelWriter(leaf, codings);
  const mean = Float32Array.from({ length: patches * size }, (_, i) => (isClass[i % isClass.length] ? UNLIKELY : 0));
  return {
    inputs: { [name]: { shape: [null, patches * size] } },
    parameters: { [`${name}.background`]: { shape: [patches, size], mean, table: true } },
    feed: (frame, row, inputs) => write(frame, inputs[name], row * patches * size),
    encode: (inputs, encoder) => encoder(tf.reshape(inputs[name], [-1, size])),
    decode(weights, codes, decoder) {
      const decoded = tf.reshape(decoder(tf.reshape(codes, [-1, codes.shape[2] ?? 0])), [-1, patches, size]);
      return tf.reshape(tf.add(decoded, weights[`${name}.background`]), [-1, patches * size]);
    },
    truth: (inputs) => inputs[name],
    reread: (soft) => ({ [name]: soft }),
  };
}

/** Writes the channels of every patch of a frame, from `at`. */
export function channelWriter(
  leaf: SpatialLeaf,
  codings: Coding[],
): (frame: Frame, data: { [i: number]: number }, at: number) => void {
  const { grid } = leaf;
  const channels = classChannels(codings).length;
  const { places } = nestingOf(grid, channels);
  return (frame, data, at) =>
    codings.forEach((coding, layer) => {
      const [{ base }, { cellStride }] = [coding, grid];
      for (let cell = 0, i = cellIndex(leaf, grid, 0, layer); cell < places.length; cell++, i += cellStride) {
        if (frame[i] !== base) writeChannels(coding, frame[i], data, at + places[cell] * channels);
      }
    });
}
