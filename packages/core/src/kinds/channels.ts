// How a feature's value becomes the network's channels: one scaled channel for a number, one for each class.

import { type Tensor, tf } from "@elsewise/engine";
import type { Library } from "../library/library.ts";

export interface Coding {
  /** Its first channel. */
  channel: number;
  /** The classes that have a channel each. Absent for a number. */
  classes?: number[];
  /** A number's zero point, or the class that is meant when no channel is on. */
  base: number;
  scale: number;
  /** An amount on a sparse grid, which is `base` in most cells. */
  sparse?: boolean;
}

/** A decoded amount this near to empty, as a share of its range, is an empty cell. */
export const FAINT = 0.08;

/** One for each feature or layer of the leaves. */
export function codingsOf({ layout, cases }: Library, leaves: number[]): Coding[] {
  const features = leaves.flatMap((leaf) =>
    layout.leaves[leaf].features.map(({ categorical }, i) => ({ categorical, profile: cases.profile[leaf][i] })),
  );
  let channel = 0;
  return features.map(({ profile: { low, high, mean, deviation, levels, empty }, categorical }) => {
    if (categorical && levels) {
      const base = empty ?? levels[0];
      const classes = levels.filter((level) => level !== base);
      return { channel: (channel += classes.length) - classes.length, classes, base, scale: 1 };
    }
    // The floor keeps the rare extremes of a feature that is nearly constant from becoming huge inputs.
    const scale = empty === undefined ? Math.max(deviation, (high - low) / 12) : high - low;
    return { channel: channel++, base: empty ?? mean, scale: scale || 1, sparse: empty !== undefined };
  });
}

/** For each channel, whether it is a class. */
export function classChannels(codings: Coding[]): boolean[] {
  return codings.flatMap(({ classes }) => classes?.map(() => true) ?? [false]);
}

/** Adds the value's channels to those from `at`, or with a `sign` of −1 takes them away. */
export function writeChannels(
  coding: Coding,
  value: number,
  channels: { [i: number]: number },
  at: number,
  sign = 1,
): void {
  if (value === coding.base) return;
  if (!coding.classes) channels[at + coding.channel] += (sign * (value - coding.base)) / coding.scale;
  else {
    const rank = coding.classes.indexOf(value);
    if (rank >= 0) channels[at + coding.channel + rank] += sign;
  }
}

export function readChannels(coding: Coding, decoded: Float32Array, at: number): number {
  const { channel, classes, base, scale, sparse } = coding;
  if (!classes) return sparse && Math.abs(decoded[at + channel]) < FAINT ? base : base + scale * decoded[at + channel];
  let [value, best] = [base, 0];
  for (let i = 0; i < classes.length; i++) {
    if (decoded[at + channel + i] > best) [value, best] = [classes[i], decoded[at + channel + i]];
  }
  return value;
}

/** `isClass` repeats along each row. */
export function soften(decoded: Tensor, isClass: boolean[]): Tensor {
  if (!isClass.includes(true)) return decoded;
  if (!isClass.includes(false)) return tf.sigmoid(decoded);
  const mask = maskOf(isClass, decoded);
  return tf.add(tf.mul(tf.sigmoid(decoded), mask), tf.mul(decoded, tf.sub(1, mask)));
}

/**
 * Cross-entropy for classes and half the squared error for numbers, summed.
 * The slope of both is the soft decoding less the truth.
 */
export function reconstructionLoss(decoded: Tensor, truth: Tensor, isClass: boolean[]): Tensor {
  return tf.customGrad((x, save) => {
    const error = tf.sub(soften(x as Tensor, isClass), truth);
    (save as (tensors: Tensor[]) => void)([error]);
    const squared = (): Tensor => tf.mul(tf.sum(tf.square(error), 0), 0.5);
    const entropy = (): Tensor => {
      // Logarithms are slow, so each is taken of the product of four rows' likelihoods.
      const likelihoods = tf.split(tf.maximum(tf.sub(1, tf.abs(error)), 1e-7), error.shape[0] % 4 === 0 ? 4 : 1);
      return tf.neg(tf.sum(tf.log(likelihoods.reduce((a, b) => tf.mul(a, b))), 0));
    };
    const mixed = (mask: Tensor): Tensor => tf.add(tf.mul(entropy(), mask), tf.mul(squared(), tf.sub(1, mask)));
    const losses = !isClass.includes(true)
      ? squared()
      : !isClass.includes(false)
        ? entropy()
        : mixed(maskOf(isClass, error));
    return { value: tf.sum(losses), gradFunc: (dy, [saved]) => tf.mul(saved, dy) };
  })(decoded);
}

function maskOf(isClass: boolean[], { shape }: Tensor): Tensor {
  return tf.tensor1d(Float32Array.from({ length: shape[1] ?? 0 }, (_, i) => Number(isClass[i % isClass.length])));
}
