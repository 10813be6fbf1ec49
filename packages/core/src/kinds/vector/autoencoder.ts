// The elements outside grids: an MLP each way, beside a linear path that starts as the identity.

import { dense, denseParameters, type Parameter, silu, tf } from "@elsewise/engine";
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

export interface VectorDesign {
  network: "vector";
  /** The position in a frame of each coding's element. */
  positions: number[];
  codings: Coding[];
  /** Scales a wide input down. An update moves every weight about as far, so a sum of thousands would swing wildly. */
  damping?: number;
}

const WIDEST_UNDAMPED = 192;

export const vectorNetwork: Network<VectorDesign> = {
  // A wide network has learned what it can from one recording much sooner, and needs smaller steps.
  plan: ({ damping = 1 }) =>
    damping < 1 ? { updates: 800, batch: 256, rate: 0.005 } : { updates: 3000, batch: 256, rate: 0.012 },
  needs: ({ codings }) => ({ shared: 2 * classChannels(codings).length, hidden: 0 }),
  build: (name, design, _, sizes) => vectorAutoencoder(name, design, sizes),
};

/** None if nothing in the leaves has varied. */
export function vectorDesigns(library: Library, leaves: number[]): VectorDesign[] {
  const codings = codingsOf(library, leaves);
  const width = classChannels(codings).length;
  const damping = Math.min(1, WIDEST_UNDAMPED / width);
  return width > 0 ? [{ network: "vector", positions: library.vector, codings, damping }] : [];
}

function vectorAutoencoder(name: string, { positions, codings, damping = 1 }: VectorDesign, sizes: Sizes): Autoencoder {
  const { shared: latent, hidden } = sizes;
  const isClass = classChannels(codings);
  const width = isClass.length;
  const narrow = Math.max(32, hidden / 2);
  const weight = 2 / width;
  return {
    parameters: {
      [`${name}.in`]: identity(width, latent),
      ...denseParameters(`${name}.encoder`, width, hidden, 1.5),
      [`${name}.out`]: identity(latent, width),
      ...denseParameters(`${name}.decoder`, latent, narrow),
      ...denseParameters(`${name}.output`, narrow, width, 0),
    },
    inputs: { [name]: { shape: [null, width] } },
    features: hidden,
    feed(frame, row, inputs) {
      const channels = inputs[name];
      for (let i = 0; i < codings.length; i++) writeChannels(codings[i], frame[positions[i]], channels, row * width);
    },
    encode(weights, inputs) {
      const x = damping < 1 ? tf.mul(inputs[name], damping) : inputs[name];
      return { features: silu(dense(weights, `${name}.encoder`, x)), linear: tf.matMul(x, weights[`${name}.in`]) };
    },
    decode: (weights, z) =>
      tf.add(
        dense(weights, `${name}.output`, silu(dense(weights, `${name}.decoder`, z))),
        tf.matMul(z, weights[`${name}.out`]),
      ),
    loss: (decoded, inputs) => tf.mul(reconstructionLoss(decoded, inputs[name], isClass), weight),
    soften: (decoded) => soften(decoded, isClass),
    reread: (soft) => ({ [name]: soft }),
    harden(decoded, frame) {
      for (let i = 0; i < codings.length; i++) frame[positions[i]] = readChannels(codings[i], decoded, 0);
    },
  };
}

function identity(rows: number, columns: number): Parameter {
  const mean = Float32Array.from({ length: rows * columns }, (_, i) => Number(Math.floor(i / columns) === i % columns));
  return { shape: [rows, columns], mean };
}
