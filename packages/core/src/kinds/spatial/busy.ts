// The busy patches of a grid or an image: those that differ from its background.

import { type Tensor, type Tensors, tf } from "@elsewise/engine";
import type { SparseLeaf } from "../../library/frames.ts";
import { mix } from "../../library/hash.ts";
import { classChannels, type Coding, writeChannels } from "../channels.ts";
import type { SpatialLeaf } from "./cells.ts";
import { channelWriter, type Coverage, UNLIKELY } from "./coverage.ts";
import { nestingOf } from "./nesting.ts";

export interface Busy {
  /** How many patches of a frame the model reads. */
  most: number;
  background: Float64Array;
}

/** There is room for the busy patches of this share of the frames, and for this many more, which an edit may add. */
const [COVERED, SPARE] = [0.99, 8];
/** With more than this share of the patches, choosing them saves nothing. */
const LARGEST_SHARE = 0.5;

export function busyOf(leaf: SpatialLeaf, { background, starts, positions }: SparseLeaf): Busy | undefined {
  const { patches, patchOf } = patchesOf(leaf);
  const lastRows = new Int32Array(patches).fill(-1);
  const counts = new Uint32Array(starts.length - 1);
  for (let row = 0; row < counts.length; row++) {
    for (let j = starts[row]; j < starts[row + 1]; j++) {
      const patch = patchOf[positions[j]];
      if (lastRows[patch] < row) counts[row]++;
      lastRows[patch] = row;
    }
  }
  const most = counts.sort()[Math.floor(COVERED * counts.length)] + SPARE;
  return most <= LARGEST_SHARE * patches ? { most, background: Float64Array.from(background) } : undefined;
}

/**
 * The model is fed how the busy patches differ from the background, so a quiet one has a code of zeros. Quiet patches
 * that vary fill the room that is left, so that they get trained too. Where a frame has too many busy ones, as when the
 * whole screen flashes, those that are left out get the mean code of the others.
 */
export function busyPatches(name: string, leaf: SpatialLeaf, codings: Coding[], busy: Busy): Coverage {
  const isClass = classChannels(codings);
  const { patches, area } = nestingOf(leaf.grid, isClass.length);
  const [size, { most }] = [area * isClass.length, busy];
  const [ids, rest] = [`${name}.patches`, `${name}.rest`];
  const [frame, usual] = [new Float64Array(leaf.offset + leaf.size), new Float32Array(patches * size)];
  frame.set(busy.background, leaf.offset);
  channelWriter(leaf, codings)(frame, usual, 0);
  // A learned background would see a patch mostly when it is busy, and so paint things where there are none.
  const expected = usual.map((value, i) => (isClass[i % isClass.length] ? UNLIKELY * (1 - 2 * value) : value));
  const tableOf = (values: Float32Array): Tensor => tf.tensor2d(values, [patches, size]);
  /** Rows × fed × patches: 1 where a patch that was fed belongs. */
  const placing = (inputs: Tensors): Tensor => tf.oneHot(inputs[ids], patches, 1, 0, "float32");

  return {
    inputs: {
      [name]: { shape: [null, most * size] },
      [ids]: { shape: [null, most], dtype: "int32" },
      [rest]: { shape: [null, patches] },
    },
    parameters: {},
    feed: feederOf(leaf, codings, busy, [name, ids, rest]),
    encode(inputs, encoder) {
      const codes = tf.sub(encoder(tf.reshape(inputs[name], [-1, size])), encoder(tf.zeros([1, size])));
      // A soft decoding has every patch, and so no ids.
      if (!inputs[ids]) return codes;
      const fed = tf.reshape(codes, [-1, most, codes.shape[1] ?? 0]);
      const leftOut = tf.mul(tf.expandDims(inputs[rest], 2), tf.mean(fed, 1, true));
      return tf.add(tf.matMul(placing(inputs), fed, true), leftOut);
    },
    decode(_, every, decoder, inputs) {
      const [rows, , code] = every.shape as number[];
      const codes = inputs ? tf.matMul(placing(inputs), every) : every;
      const base = inputs ? tf.gather(tableOf(expected), inputs[ids]) : tableOf(expected);
      return tf.reshape(tf.add(tf.reshape(decoder(tf.reshape(codes, [-1, code])), [rows, -1, size]), base), [rows, -1]);
    },
    truth: (inputs) => tf.add(inputs[name], tf.reshape(tf.gather(tableOf(usual), inputs[ids]), [-1, most * size])),
    reread: (soft) => ({ [name]: tf.sub(soft, tf.tensor1d(usual)) }),
  };
}

/** Writes the positions at which the two differ, and returns their number. Most runs of four are alike. */
function findDifferences(frame: Float64Array, background: Float64Array, positions: Uint32Array): number {
  let [count, i] = [0, 0];
  while (i < background.length) {
    while (
      i + 3 < background.length &&
      frame[i] === background[i] &&
      frame[i + 1] === background[i + 1] &&
      frame[i + 2] === background[i + 2] &&
      frame[i + 3] === background[i + 3]
    )
      i += 4;
    for (const end = Math.min(i + 4, background.length); i < end; i++) {
      if (frame[i] !== background[i]) positions[count++] = i;
    }
  }
  return count;
}

/** `names` are those of the inputs: the differences, the patches that they belong to, and the busy ones left out. */
function feederOf(leaf: SpatialLeaf, codings: Coding[], { most, background }: Busy, names: string[]): Coverage["feed"] {
  const { offset, grid } = leaf;
  const channels = classChannels(codings).length;
  const { area, places } = nestingOf(grid, channels);
  const { patches, patchOf } = patchesOf(leaf);
  const layerOf = new Uint16Array(leaf.size);
  const channelOf = new Uint32Array(leaf.size);
  grid.layerOffsets.forEach((first, layer) =>
    places.forEach((place, cell) => {
      layerOf[first + cell * grid.cellStride] = layer;
      channelOf[first + cell * grid.cellStride] = (place % area) * channels;
    }),
  );
  const [differing, slots] = [new Uint32Array(leaf.size), new Int32Array(patches)];
  const [QUIET, LEFT_OUT] = [-1, -2];

  return (frame, row, inputs) => {
    const [data, ids, rest] = names.map((name) => inputs[name]);
    const count = findDifferences(frame.subarray(offset), background, differing);
    slots.fill(QUIET);
    for (let j = 0; j < count; j++) slots[patchOf[differing[j]]] = LEFT_OUT;
    const all: number[] = [];
    for (let patch = 0; patch < patches; patch++) if (slots[patch] === LEFT_OUT) all.push(patch);

    const taken = Math.min(most, all.length);
    const chosen = all.slice(0, taken).map((_, i) => all[Math.floor((i * all.length) / taken)]);
    for (let next = chosen.reduce(mix, 0) >>> 0; chosen.length < most; next++) {
      if (slots[next % patches] === QUIET) chosen.push(next % patches);
    }
    chosen.forEach((patch, slot) => (slots[patch] = slot));
    ids.set(chosen, row * most);
    for (const patch of all) if (slots[patch] === LEFT_OUT) rest[row * patches + patch] = 1;

    for (let j = 0; j < count; j++) {
      const i = differing[j];
      if (slots[patchOf[i]] === LEFT_OUT) continue;
      const at = (row * most + slots[patchOf[i]]) * area * channels + channelOf[i];
      writeChannels(codings[layerOf[i]], frame[offset + i], data, at);
      writeChannels(codings[layerOf[i]], background[i], data, at, -1);
    }
  };
}

/** The patch of each element of the leaf. */
function patchesOf({ grid, size }: SpatialLeaf): { patches: number; patchOf: Uint32Array } {
  const { patches, area, places } = nestingOf(grid, 1);
  const cellOf = (i: number): number => Math.floor(i / grid.cellStride) % places.length;
  return { patches, patchOf: new Uint32Array(size).map((_, i) => Math.floor(places[cellOf(i)] / area)) };
}
