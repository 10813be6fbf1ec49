// A large grid or an image: convolutions over patches that do not overlap.
//
// Cells are fed in nested patch order, so that each convolution is one reshape and one matrix product.
// Its stretch of z is a short code for each patch, because no single code for the whole picture keeps small things.
// The heads read those codes through the deeper convolutions, and every depth adds its pooled features.

import { dense, denseParameters, type Parameters, silu, type Tensor, type Tensors, tf } from "@elsewise/engine";
import { cellIndex, type Grid } from "@elsewise/gym";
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
import { spatial, type SpatialLeaf } from "./cells.ts";

export interface PatchesDesign {
  network: "patches";
  leaf: number;
  /** One for each layer. */
  codings: Coding[];
}

interface Depth {
  /** The rows and columns of the depth below that one patch covers. */
  patch: [number, number];
  inputs: number;
  outputs: number;
}

/** Depths are added until no side has more patches than this. */
const TOP_SIDE = 4;
/** The width of a patch's code, and of the layer on either side of it. */
const PATCH_CODE = 12;
const PATCH_HIDDEN = 48;
const LOSS_WEIGHT = 4;

export const patchesNetwork: Network<PatchesDesign> = {
  plan: { updates: 2000, batch: 32, rate: 0.005 },
  needs: () => ({ shared: 0, hidden: 128 }),
  build: (name, design, { leaves }, sizes) => patchesAutoencoder(name, design, spatial(leaves[design.leaf]), sizes),
};

/** None if nothing in the leaf has varied. */
export function patchesDesigns(library: Library, leaf: number): PatchesDesign[] {
  const codings = codingsOf(library, [leaf]);
  return classChannels(codings).length > 0 ? [{ network: "patches", leaf, codings }] : [];
}

function patchesAutoencoder(name: string, { codings }: PatchesDesign, leaf: SpatialLeaf, sizes: Sizes): Autoencoder {
  const { grid } = leaf;
  const { hidden } = sizes;
  const isClass = classChannels(codings);
  const channels = isClass.length;
  const { depths, top } = depthsOf(grid, channels);
  const places = placesOf(grid, depths, top);
  const [first, ...deeper] = depths;
  const summit = top[0] * top[1] * depths[depths.length - 1].outputs;
  const width = depths.reduce((cells, { patch }) => cells * patch[0] * patch[1], top[0] * top[1]) * channels;
  const firsts = codings.map((_, layer) => cellIndex(leaf, grid, 0, layer));
  const code = Math.min(PATCH_CODE, first.inputs);
  const stretch = (width / first.inputs) * code;

  const parameters: Parameters = {
    ...denseParameters(`${name}.patch`, first.inputs, PATCH_HIDDEN, 1.5),
    ...denseParameters(`${name}.code`, PATCH_HIDDEN, code),
    ...denseParameters(`${name}.decoder`, code, PATCH_HIDDEN, 1.5),
    ...denseParameters(`${name}.output`, PATCH_HIDDEN, first.inputs, 0.3),
    [`${name}.background`]: {
      shape: [width],
      mean: Float32Array.from({ length: width }, (_, i) => (isClass[i % channels] ? -5 : 0)),
    },
    ...denseParameters(`${name}.summit`, summit, hidden),
  };
  const readings = [{ inputs: code, outputs: first.outputs }, ...deeper];
  readings.forEach(({ inputs, outputs }, i) =>
    Object.assign(parameters, denseParameters(`${name}.depth${i}`, inputs, outputs, 1.5)),
  );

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
    inputs: { [name]: { shape: [null, width] } },
    features: stretch,
    own: { width: depths.reduce((sum, { outputs }) => sum + outputs, hidden), read },
    feed(frame, row, inputs) {
      const data = inputs[name];
      codings.forEach((coding, layer) => {
        for (let cell = 0, at = firsts[layer]; cell < places.length; cell++, at += grid.cellStride) {
          if (frame[at] !== coding.base) writeChannels(coding, frame[at], data, row * width + places[cell] * channels);
        }
      });
    },
    encode(weights, inputs) {
      const patches = silu(dense(weights, `${name}.patch`, tf.reshape(inputs[name], [-1, first.inputs])));
      return { features: tf.reshape(dense(weights, `${name}.code`, patches), [-1, stretch]) };
    },
    decode(weights, codes) {
      const patches = silu(dense(weights, `${name}.decoder`, tf.reshape(codes, [-1, code])));
      return tf.add(tf.reshape(dense(weights, `${name}.output`, patches), [-1, width]), weights[`${name}.background`]);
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

function depthsOf({ height, width }: Grid, channels: number): { depths: Depth[]; top: number[] } {
  const depths: Depth[] = [];
  let top = [height, width];
  do {
    const side = depths.length > 0 || height * width <= 2 ** 10 ? 2 : height * width <= 2 ** 14 ? 4 : 8;
    const [rows, columns] = top.map((length) => (length > TOP_SIDE ? side : 1));
    const inputs = rows * columns * (depths.at(-1)?.outputs ?? channels);
    depths.push({ patch: [rows, columns], inputs, outputs: Math.min(64, 24 + 16 * depths.length) });
    top = [Math.ceil(top[0] / rows), Math.ceil(top[1] / columns)];
  } while (top.some((length) => length > TOP_SIDE));
  return { depths, top };
}

/** Each cell's place in nested patch order. Places past the edge of the grid stay empty. */
function placesOf({ height, width }: Grid, depths: Depth[], top: number[]): Uint32Array {
  return new Uint32Array(height * width).map((_, cell) => {
    let [y, x, place, stride] = [Math.floor(cell / width), cell % width, 0, 1];
    for (const [rows, columns] of [...depths.map(({ patch }) => patch), top]) {
      place += stride * ((y % rows) * columns + (x % columns));
      [y, x, stride] = [Math.floor(y / rows), Math.floor(x / columns), stride * rows * columns];
    }
    return place;
  });
}
