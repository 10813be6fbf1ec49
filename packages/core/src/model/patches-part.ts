// A large grid or an image: convolutions over patches that do not overlap.
//
// Cells are fed in nested patch order, so that each convolution is one reshape and one matrix product.
// Every depth adds its pooled features to the code, so that small things survive, and the decoder
// reads z again at every depth through a learned affine map.

import { dense, denseParameters, type Parameters, silu, type Tensor, tf } from "@elsewise/engine";
import { cellIndex, type Grid, type Leaf } from "@elsewise/gym";
import { classChannels, type Coding, readChannels, reconstructionLoss, soften, writeChannels } from "./channels.ts";
import type { Part, Sizes } from "./part.ts";

export interface PatchesDesign {
  kind: "patches";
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

export function patchesPart(name: string, { codings }: PatchesDesign, leaf: Leaf, grid: Grid, sizes: Sizes): Part {
  const { latent, hidden } = sizes;
  const isClass = classChannels(codings);
  const channels = isClass.length;
  const { depths, top } = depthsOf(grid, channels);
  const places = placesOf(grid, depths, top);
  const code = top[0] * top[1] * depths[depths.length - 1].outputs;
  const width = depths.reduce((cells, { patch }) => cells * patch[0] * patch[1], top[0] * top[1]) * channels;
  const firsts = codings.map((_, layer) => cellIndex(leaf, grid, 0, layer));

  const parameters: Parameters = {
    ...denseParameters(`${name}.code`, code, hidden),
    ...denseParameters(`${name}.top`, latent, code),
    [`${name}.background`]: {
      shape: [width],
      mean: Float32Array.from({ length: width }, (_, i) => (isClass[i % channels] ? -5 : 0)),
    },
  };
  depths.forEach(({ inputs, outputs }, i) => {
    Object.assign(parameters, {
      ...denseParameters(`${name}.down${i}`, inputs, outputs, 1.5),
      ...denseParameters(`${name}.style${i}`, latent, outputs, 0),
      ...denseParameters(`${name}.up${i}`, outputs, inputs, i === 0 ? 0.3 : 1.5),
    });
  });

  return {
    parameters,
    inputs: { [name]: { shape: [null, width] } },
    features: depths.reduce((sum, { outputs }) => sum + outputs, hidden),
    feed(frame, row, inputs) {
      const data = inputs[name];
      codings.forEach((coding, layer) => {
        for (let cell = 0, at = firsts[layer]; cell < places.length; cell++, at += grid.cellStride) {
          if (frame[at] !== coding.base) writeChannels(coding, frame[at], data, row * width + places[cell] * channels);
        }
      });
    },
    encode(weights, inputs) {
      const rows = inputs[name].shape[0];
      let x = inputs[name];
      const pooled = depths.map(({ inputs: size, outputs }, i) => {
        x = silu(dense(weights, `${name}.down${i}`, tf.reshape(x, [-1, size])));
        // Between the mean, in which a few small things vanish, and the sum, which a busy image would blow up.
        return tf.mul(tf.sum(tf.reshape(x, [rows, -1, outputs]), 1), (x.shape[0] / rows) ** -0.75);
      });
      return { features: tf.concat([...pooled, silu(dense(weights, `${name}.code`, tf.reshape(x, [rows, code])))], 1) };
    },
    decode(weights, z) {
      const rows = z.shape[0];
      const unpatch = (x: Tensor, { outputs }: Depth, i: number): Tensor => {
        const style = tf.expandDims(tf.add(dense(weights, `${name}.style${i}`, z), 1), 1);
        const styled = tf.mul(tf.reshape(silu(x), [rows, -1, outputs]), style);
        return dense(weights, `${name}.up${i}`, tf.reshape(styled, [-1, outputs]));
      };
      const cells = depths.reduceRight(unpatch, dense(weights, `${name}.top`, z));
      return tf.add(tf.reshape(cells, [rows, width]), weights[`${name}.background`]);
    },
    loss: (decoded, inputs) => tf.mul(reconstructionLoss(decoded, inputs[name], isClass), 4 / places.length),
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
    const side = depths.length === 0 && height * width > 1024 ? 4 : 2;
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
