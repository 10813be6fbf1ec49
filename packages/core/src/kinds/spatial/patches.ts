// A large grid or an image: convolutions over patches that do not overlap.
//
// Every depth adds its pooled features to the shared stretch of z. The first also gives a short code for each patch,
// which is the part's detail, because no single code for the whole picture keeps small things.
// Where most patches show only the background, just the busy ones are fed, and rebuilt in training. Their
// codes are then also read by slow waves across the picture, which tell where things are long before the depths do.

import { dense, denseParameters, type Parameters, silu, type Tensor, type Tensors, tf } from "@elsewise/engine";
import { cellIndex, type Grid } from "@elsewise/gym";
import { isSparse } from "../../library/frames.ts";
import type { Library } from "../../library/library.ts";
import { classChannels, type Coding, codingsOf, FAINT, readChannels, reconstructionLoss, soften } from "../channels.ts";
import type { Autoencoder, Network, Sizes } from "../autoencoder.ts";
import { type Busy, busyOf, busyPatches } from "./busy.ts";
import { spatial, type SpatialLeaf } from "./cells.ts";
import { everyPatch, type PatchMap } from "./coverage.ts";
import { type Nesting, nestingOf } from "./nesting.ts";

export interface PatchesDesign {
  network: "patches";
  leaf: number;
  /** One for each layer. */
  codings: Coding[];
  /** Absent when every patch is fed. */
  busy?: Busy;
  /** Its patches are large, as those of a screen are. */
  coarse?: boolean;
}

/** The width of the layer on either side of a patch's code. */
const PATCH_HIDDEN = 48;
const COARSE_AREA = 64;
const FREQUENCIES = 5;
const WAVES = FREQUENCIES ** 2;

/** `code` is the width of a patch's code, and `gain` sizes the first layer's weights. Most of a coarse patch is empty. */
const TUNINGS = {
  fine: { code: 12, gain: 1.5, lossWeight: 4, plan: { updates: 2000, batch: 32, rate: 0.005 } },
  coarse: { code: 16, gain: 3, lossWeight: 384, plan: { updates: 1500, batch: 32, rate: 0.004 } },
};

const tuningOf = ({ coarse }: PatchesDesign): typeof TUNINGS.fine => (coarse ? TUNINGS.coarse : TUNINGS.fine);

export const patchesNetwork: Network<PatchesDesign> = {
  plan: (design) => tuningOf(design).plan,
  needs: () => ({ shared: 48, hidden: 128 }),
  build: (name, design, { leaves }, sizes) => patchesAutoencoder(name, design, spatial(leaves[design.leaf]), sizes),
};

/** None if nothing in the leaf has varied. */
export function patchesDesigns(library: Library, leaf: number): PatchesDesign[] {
  const codings = codingsOf(library, [leaf]);
  if (classChannels(codings).length === 0) return [];
  const stored = library.cases.frames.leaves[leaf];
  const picture = spatial(library.layout.leaves[leaf]);
  const busy = isSparse(stored) ? busyOf(picture, stored) : undefined;
  const coarse = nestingOf(picture.grid, 1).area >= COARSE_AREA;
  return [{ network: "patches", leaf, codings, coarse, ...(busy && { busy }) }];
}

function patchesAutoencoder(name: string, design: PatchesDesign, leaf: SpatialLeaf, sizes: Sizes): Autoencoder {
  const { codings, busy } = design;
  const { grid } = leaf;
  const { shared, hidden } = sizes;
  const isClass = classChannels(codings);
  const channels = isClass.length;
  const nesting = nestingOf(grid, channels);
  const { depths, summits, patches, places } = nesting;
  const [first, ...deeper] = depths;
  const summit = summits * depths[depths.length - 1].outputs;
  const { code: widest, gain, lossWeight } = tuningOf(design);
  const code = Math.min(widest, first.inputs);
  const features = depths.reduce((sum, { outputs }) => sum + outputs, busy ? 2 * hidden : hidden);
  const coverage = busy ? busyPatches(name, leaf, codings, busy) : everyPatch(name, leaf, codings);

  const parameters: Parameters = {
    ...denseParameters(`${name}.patch`, first.inputs, PATCH_HIDDEN, gain),
    ...denseParameters(`${name}.code`, PATCH_HIDDEN, code),
    ...denseParameters(`${name}.decoder`, code, PATCH_HIDDEN, 1.5),
    ...denseParameters(`${name}.output`, PATCH_HIDDEN, first.inputs, 0.3),
    ...coverage.parameters,
    ...denseParameters(`${name}.summit`, summit, hidden),
    ...(busy && denseParameters(`${name}.waves`, WAVES * code, hidden, 1.5)),
    [`${name}.linear`]: { shape: [features, shared], deviation: 1 / Math.sqrt(features) },
  };
  const readings = [{ inputs: code, outputs: first.outputs }, ...deeper];
  readings.forEach(({ inputs, outputs }, i) =>
    Object.assign(parameters, denseParameters(`${name}.depth${i}`, inputs, outputs, 1.5)),
  );
  const twoLayers =
    (weights: Tensors, inner: string, outer: string): PatchMap =>
    (x) =>
      dense(weights, `${name}.${outer}`, silu(dense(weights, `${name}.${inner}`, x)));

  function read(weights: Tensors, codes: Tensor): Tensor {
    const rows = codes.shape[0];
    let x = codes;
    const pooled = readings.map(({ inputs, outputs }, i) => {
      x = silu(dense(weights, `${name}.depth${i}`, tf.reshape(x, [-1, inputs])));
      // Between the mean, in which a few small things vanish, and the sum, which a busy image would blow up.
      return tf.mul(tf.sum(tf.reshape(x, [rows, -1, outputs]), 1), (x.shape[0] / rows) ** -0.75);
    });
    pooled.push(silu(dense(weights, `${name}.summit`, tf.reshape(x, [rows, summit]))));
    if (!busy) return tf.concat(pooled, 1);
    const waves = tf.tensor2d(wavesOf(grid, nesting, busy.most), [patches, WAVES]);
    const byPatch = tf.reshape(tf.transpose(tf.reshape(codes, [rows, patches, code]), [0, 2, 1]), [-1, patches]);
    const spectrum = tf.reshape(tf.matMul(byPatch, waves), [rows, code * WAVES]);
    return tf.concat([...pooled, silu(dense(weights, `${name}.waves`, spectrum))], 1);
  }

  return {
    parameters,
    inputs: coverage.inputs,
    features,
    detail: patches * code,
    feed: coverage.feed,
    encode(weights, inputs) {
      const detail = tf.reshape(coverage.encode(inputs, twoLayers(weights, "patch", "code")), [-1, patches * code]);
      const pooled = read(weights, busy ? damped(detail, busy.most * code) : detail);
      return { features: pooled, linear: tf.matMul(pooled, weights[`${name}.linear`]), detail };
    },
    decode: (weights, detail, inputs) =>
      coverage.decode(
        weights,
        tf.reshape(detail, [-1, patches, code]),
        twoLayers(weights, "decoder", "output"),
        inputs,
      ),
    loss: (decoded, inputs) =>
      tf.mul(reconstructionLoss(decoded, coverage.truth(inputs), isClass), lossWeight / places.length),
    soften: (decoded) => soften(decoded, isClass),
    reread: coverage.reread,
    harden(decoded, frame) {
      codings.forEach((coding, layer) => {
        const faint = coding.classes ? 0 : FAINT * coding.scale;
        for (let cell = 0, at = cellIndex(leaf, grid, 0, layer); cell < places.length; cell++, at += grid.cellStride) {
          const value = readChannels(coding, decoded, places[cell] * channels);
          const usual = busy ? busy.background[at - leaf.offset] : value;
          frame[at] = Math.abs(value - usual) < faint ? usual : value;
        }
      });
    },
  };
}

/** Each row, scaled so that its squares sum to less than `most`. A flash of the whole screen would blow the heads up. */
function damped(codes: Tensor, most: number): Tensor {
  return tf.div(codes, tf.sqrt(tf.add(tf.mul(tf.sum(tf.square(codes), 1, true), 1 / most), 1)));
}

/** Patches × waves: the slowest cosines down and across the grid, scaled for a sum over `most` patches. */
function wavesOf({ height, width }: Grid, { patches, area, places }: Nesting, most: number): Float32Array {
  const waves = new Float32Array(patches * WAVES);
  const cosine = (turns: number, at: number, side: number): number => Math.cos((Math.PI * turns * (at + 0.5)) / side);
  places.forEach((place, cell) => {
    for (let wave = 0; wave < WAVES; wave++) {
      const down = cosine(Math.floor(wave / FREQUENCIES), Math.floor(cell / width), height);
      const across = cosine(wave % FREQUENCIES, cell % width, width);
      waves[Math.floor(place / area) * WAVES + wave] += (1.5 * down * across) / (area * Math.sqrt(most));
    }
  });
  return waves;
}
