// A large grid or an image: convolutions over patches that do not overlap.
//
// Every depth adds its pooled features to the shared stretch of z. The first also gives a short code for each patch,
// which is the part's detail, because no single code for the whole picture keeps small things.
// Where most patches show only the background, just the busy ones are fed, and rebuilt in training.

import { dense, denseParameters, type Parameters, silu, type Tensor, type Tensors, tf } from "@elsewise/engine";
import { cellIndex, type Frame } from "@elsewise/gym";
import { isSparse } from "../../library/frames.ts";
import type { Library } from "../../library/library.ts";
import {
  classChannels,
  type Coding,
  codingsOf,
  readChannels,
  reconstructionLoss,
  soften,
  writeChannels,
} from "../channels.ts";
import type { Autoencoder, Network, Sizes } from "../autoencoder.ts";
import { type Busy, busyOf, patchChooser } from "./busy.ts";
import { spatial, type SpatialLeaf } from "./cells.ts";
import { nestingOf } from "./nesting.ts";

export interface PatchesDesign {
  network: "patches";
  leaf: number;
  /** One for each layer. */
  codings: Coding[];
  /** Absent when every patch is fed. */
  busy?: Busy;
}

/** The width of a patch's code, and of the layer on either side of it. */
const PATCH_CODE = 12;
const PATCH_HIDDEN = 48;
const LOSS_WEIGHT = 4;

export const patchesNetwork: Network<PatchesDesign> = {
  plan: { updates: 2000, batch: 32, rate: 0.005 },
  needs: () => ({ shared: 48, hidden: 128 }),
  build: (name, design, { leaves }, sizes) => patchesAutoencoder(name, design, spatial(leaves[design.leaf]), sizes),
};

/** None if nothing in the leaf has varied. */
export function patchesDesigns(library: Library, leaf: number): PatchesDesign[] {
  const codings = codingsOf(library, [leaf]);
  if (classChannels(codings).length === 0) return [];
  const stored = library.cases.frames.leaves[leaf];
  const busy = isSparse(stored) ? busyOf(spatial(library.layout.leaves[leaf]), stored) : undefined;
  return [{ network: "patches", leaf, codings, ...(busy && { busy }) }];
}

function patchesAutoencoder(name: string, design: PatchesDesign, leaf: SpatialLeaf, sizes: Sizes): Autoencoder {
  const { codings, busy } = design;
  const { grid } = leaf;
  const { shared, hidden } = sizes;
  const isClass = classChannels(codings);
  const channels = isClass.length;
  const { depths, summits, patches, area, places } = nestingOf(grid, channels);
  const [first, ...deeper] = depths;
  const summit = summits * depths[depths.length - 1].outputs;
  const width = patches * first.inputs;
  const firsts = codings.map((_, layer) => cellIndex(leaf, grid, 0, layer));
  const code = Math.min(PATCH_CODE, first.inputs);
  const features = depths.reduce((sum, { outputs }) => sum + outputs, hidden);
  const ids = `${name}.patches`;
  const fed = busy?.most ?? patches;
  const choose = busy && patchChooser(leaf, busy);
  const cellAt = new Int32Array(patches * area).fill(-1);
  places.forEach((place, cell) => (cellAt[place] = cell));

  const parameters: Parameters = {
    ...denseParameters(`${name}.patch`, first.inputs, PATCH_HIDDEN, 1.5),
    ...denseParameters(`${name}.code`, PATCH_HIDDEN, code),
    ...denseParameters(`${name}.decoder`, code, PATCH_HIDDEN, 1.5),
    ...denseParameters(`${name}.output`, PATCH_HIDDEN, first.inputs, 0.3),
    [`${name}.background`]: {
      shape: [patches, first.inputs],
      mean: Float32Array.from({ length: width }, (_, i) => (isClass[i % channels] ? -5 : 0)),
      table: true,
    },
    ...denseParameters(`${name}.summit`, summit, hidden),
    [`${name}.linear`]: { shape: [features, shared], deviation: 1 / Math.sqrt(features) },
  };
  const readings = [{ inputs: code, outputs: first.outputs }, ...deeper];
  readings.forEach(({ inputs, outputs }, i) =>
    Object.assign(parameters, denseParameters(`${name}.depth${i}`, inputs, outputs, 1.5)),
  );

  function writePatch(frame: Frame, patch: number, data: { [i: number]: number }, at: number): void {
    for (let place = patch * area; place < (patch + 1) * area; place++, at += channels) {
      const cell = cellAt[place];
      for (let layer = 0; cell >= 0 && layer < codings.length; layer++) {
        writeChannels(codings[layer], frame[firsts[layer] + cell * grid.cellStride], data, at);
      }
    }
  }

  /** As `writePatch` for every patch, but a layer at a time, which passes over empty cells sooner. */
  function writeAll(frame: Frame, data: { [i: number]: number }, at: number): void {
    const { cellStride } = grid;
    codings.forEach((coding, layer) => {
      const { base } = coding;
      for (let cell = 0, position = firsts[layer]; cell < places.length; cell++, position += cellStride) {
        if (frame[position] !== base) writeChannels(coding, frame[position], data, at + places[cell] * channels);
      }
    });
  }

  function backgroundPatches({ background }: Busy): Tensor {
    const [frame, data] = [new Float64Array(leaf.offset + leaf.size), new Float32Array(width)];
    frame.set(background, leaf.offset);
    for (let patch = 0; patch < patches; patch++) writePatch(frame, patch, data, patch * first.inputs);
    return tf.tensor2d(data, [patches, first.inputs]);
  }

  /** Rows × fed × patches: 1 where a patch that was fed belongs. */
  const placing = (inputs: Tensors): Tensor => tf.oneHot(inputs[ids], patches, 1, 0, "float32");

  /** A soft decoding has every patch, and so no ids. */
  function codesOf(weights: Tensors, inputs: Tensors): Tensor {
    const encode = (x: Tensor): Tensor =>
      dense(weights, `${name}.code`, silu(dense(weights, `${name}.patch`, tf.reshape(x, [-1, first.inputs]))));
    const codes = encode(inputs[name]);
    if (!busy || !inputs[ids]) return codes;
    const quiet = encode(backgroundPatches(busy));
    const changes = tf.sub(tf.reshape(codes, [-1, fed, code]), tf.gather(quiet, inputs[ids]));
    return tf.add(tf.matMul(placing(inputs), changes, true), quiet);
  }

  function read(weights: Tensors, codes: Tensor): Tensor {
    const rows = codes.shape[0];
    let x = codes;
    const pooled = readings.map(({ inputs, outputs }, i) => {
      x = silu(dense(weights, `${name}.depth${i}`, tf.reshape(x, [-1, inputs])));
      // Between the mean, in which a few small things vanish, and the sum, which a busy image would blow up.
      return tf.mul(tf.sum(tf.reshape(x, [rows, -1, outputs]), 1), (x.shape[0] / rows) ** -0.75);
    });
    return tf.concat([...pooled, silu(dense(weights, `${name}.summit`, tf.reshape(x, [rows, summit])))], 1);
  }

  return {
    parameters,
    inputs: {
      [name]: { shape: [null, fed * first.inputs] },
      ...(busy && { [ids]: { shape: [null, fed], dtype: "int32" } }),
    },
    features,
    detail: patches * code,
    feed(frame, row, inputs) {
      if (!choose) return writeAll(frame, inputs[name], row * width);
      const chosen = choose(frame);
      inputs[ids].set(chosen, row * fed);
      for (let i = 0; i < fed; i++) writePatch(frame, chosen[i], inputs[name], (row * fed + i) * first.inputs);
    },
    encode(weights, inputs) {
      const detail = tf.reshape(codesOf(weights, inputs), [-1, patches * code]);
      const pooled = read(weights, detail);
      return { features: pooled, linear: tf.matMul(pooled, weights[`${name}.linear`]), detail };
    },
    decode(weights, detail, inputs) {
      const [every, background] = [tf.reshape(detail, [-1, patches, code]), weights[`${name}.background`]];
      const [codes, base] =
        busy && inputs ? [tf.matMul(placing(inputs), every), tf.gather(background, inputs[ids])] : [every, background];
      const decoded = dense(
        weights,
        `${name}.output`,
        silu(dense(weights, `${name}.decoder`, tf.reshape(codes, [-1, code]))),
      );
      const rows = detail.shape[0];
      return tf.reshape(tf.add(tf.reshape(decoded, [rows, -1, first.inputs]), base), [rows, -1]);
    },
    loss: (decoded, inputs) => tf.mul(reconstructionLoss(decoded, inputs[name], isClass), LOSS_WEIGHT / places.length),
    soften: (decoded) => soften(decoded, isClass),
    reread: (soft) => ({ [name]: soft }),
    harden(decoded, frame) {
      codings.forEach((coding, layer) => {
        for (let cell = 0, at = firsts[layer]; cell < places.length; cell++, at += grid.cellStride) {
          frame[at] = readChannels(coding, decoded, places[cell] * channels);
        }
      });
    },
  };
}
