// A small, mostly empty grid, read as the set of things on it.
//
// A slot is one class of one layer in one cell. Each thing adds an embedding of its slot, and one of its position
// relative to a reference: the anchor (a class that is nearly always there exactly once, such as the player) or,
// without one, every other thing. Those offsets decide what an agent does, and absolute positions generalise badly.

import { dense, silu, stopGradient, type Tensor, type Tensors, tf } from "@elsewise/engine";
import { cellIndex } from "@elsewise/gym";
import { reconstructionLoss } from "../channels.ts";
import type { Autoencoder, Network, Sizes } from "../autoencoder.ts";
import { spatial, type SpatialLeaf } from "../spatial/cells.ts";

export interface CellsDesign {
  network: "cells";
  leaf: number;
  /** The classes that differ from the background somewhere. An anchor comes first. */
  categories: { layer: number; value: number }[];
  relativeTo: "anchor" | "each other" | "nothing";
  /** How many things the encoder reads. */
  things: number;
  background: Float64Array;
}

export const cellsNetwork: Network<CellsDesign> = {
  plan: () => ({ updates: 2000, batch: 256, rate: 0.008 }),
  needs: ({ things }) => ({ shared: 20 * things, hidden: 0 }),
  build: (name, design, { leaves }, sizes) => cellsAutoencoder(name, design, spatial(leaves[design.leaf]), sizes),
};

function cellsAutoencoder(name: string, design: CellsDesign, leaf: SpatialLeaf, sizes: Sizes): Autoencoder {
  const { grid } = leaf;
  const { categories, relativeTo, things, background } = design;
  const { shared: latent, hidden } = sizes;
  const cells = grid.height * grid.width;
  const slots = categories.length * cells;
  const positions = Int32Array.from({ length: slots }, (_, slot) =>
    cellIndex(leaf, grid, slot % cells, categories[Math.floor(slot / cells)].layer),
  );
  const values = Float64Array.from(positions, (_, slot) => categories[Math.floor(slot / cells)].value);
  // A slot that the background fills can never be a thing.
  const usable = [...positions.keys()].filter((slot) => values[slot] !== background[positions[slot] - leaf.offset]);
  const [ids, amounts] = [`${name}.slots`, `${name}.amounts`];
  const anchored = relativeTo === "anchor";

  // The row for a pair is from[reference] + to[thing], because offsets are differences of these codes.
  const span = (2 * grid.height - 1) * (2 * grid.width - 1);
  const code = (slot: number): number =>
    Math.floor((slot % cells) / grid.width) * (2 * grid.width - 1) + (slot % grid.width);
  const categoryOf = (slot: number): number => Math.floor(slot / cells);
  const from = positions.map((_, slot) => categoryOf(slot) * categories.length * span + (span - 1) / 2 - code(slot));
  const to = positions.map((_, slot) => Math.max(0, categoryOf(slot) - Number(anchored)) * span + code(slot));
  const offsets = span * (anchored ? categories.length - 1 : categories.length ** 2);

  const relative = (weights: Tensors, inputs: Tensors): Tensor => {
    const [reference, others] = anchored ? tf.split(inputs[ids], [1, things - 1], 1) : [inputs[ids], inputs[ids]];
    const [there, present] = anchored
      ? tf.split(inputs[amounts], [1, things - 1], 1)
      : [inputs[amounts], inputs[amounts]];
    const pairs = (a: Tensor, b: Tensor, join: typeof tf.add): Tensor =>
      tf.reshape(join(tf.expandDims(a, 2), tf.expandDims(b, 1)), [a.shape[0], -1]);
    const lookUp = (table: Int32Array, slot: Tensor): Tensor => tf.gather(tf.tensor1d(table, "int32"), slot);
    const rows = pairs(lookUp(from, reference), lookUp(to, others), tf.add);
    return bag(weights[`${name}.relative`], rows, pairs(there, present, tf.mul));
  };

  return {
    parameters: {
      [`${name}.linear`]: { shape: [slots, latent], deviation: 0.3, table: true },
      [`${name}.absolute`]: { shape: [slots, hidden], deviation: 0.05, table: true },
      ...(relativeTo !== "nothing" && {
        [`${name}.relative`]: { shape: [offsets, hidden], deviation: 0.05, table: true },
      }),
      [`${name}.bias`]: { shape: [hidden], deviation: 0.5 },
      [`${name}.output.weight`]: { shape: [latent, slots], table: true },
      [`${name}.output.bias`]: { shape: [slots], mean: Math.log(things / slots) },
    },
    inputs: { [ids]: { shape: [null, things], dtype: "int32" }, [amounts]: { shape: [null, things] } },
    features: hidden,
    feed(frame, row, inputs) {
      const [slotOf, amountOf] = [inputs[ids], inputs[amounts]];
      let free = Number(anchored);
      for (let i = 0; i < usable.length && free < things; i++) {
        const slot = usable[i];
        if (frame[positions[slot]] !== values[slot]) continue;
        const at = row * things + (anchored && slot < cells && amountOf[row * things] === 0 ? 0 : free++);
        slotOf[at] = slot;
        amountOf[at] = 1;
      }
    },
    encode(weights, inputs) {
      const sum = (table: string): Tensor => bag(weights[`${name}.${table}`], inputs[ids], inputs[amounts]);
      const placed = tf.add(sum("absolute"), weights[`${name}.bias`]);
      return {
        features: silu(relativeTo === "nothing" ? placed : tf.add(placed, relative(weights, inputs))),
        linear: sum("linear"),
      };
    },
    decode: (weights, z) => dense(weights, `${name}.output`, z),
    loss(decoded, inputs) {
      const rows = decoded.shape[0];
      const starts = tf.tensor2d(
        new Int32Array(rows).map((_, row) => row * slots),
        [rows, 1],
        "int32",
      );
      const flat = (x: Tensor): Tensor => tf.reshape(x, [-1]);
      const filled = tf.unsortedSegmentSum(
        flat(inputs[amounts]),
        flat(tf.add(inputs[ids], starts)) as never,
        rows * slots,
      );
      return tf.mul(reconstructionLoss(decoded, tf.reshape(filled, [rows, slots]), [true]), 0.3 / things);
    },
    soften: (decoded) => tf.sigmoid(decoded),
    reread(soft) {
      const likeliest = (x: Tensor, k: number, first: number): [Tensor, Tensor] => {
        const chosen = tf.topk(stopGradient(x), k).indices;
        const picked = tf.matMul(tf.oneHot(chosen, x.shape[1] ?? 0, 1, 0, "float32"), tf.expandDims(x, 2));
        return [tf.add(chosen, tf.scalar(first, "int32")), tf.reshape(picked, [-1, k])];
      };
      const [anchor, rest] = anchored ? tf.split(soft, [cells, slots - cells], 1) : [];
      const picks = anchored
        ? [likeliest(anchor, 1, 0), likeliest(rest, things - 1, cells)]
        : [likeliest(soft, things, 0)];
      const joined = (i: number): Tensor =>
        tf.concat(
          picks.map((pick) => pick[i]),
          1,
        );
      return { [ids]: joined(0), [amounts]: joined(1) };
    },
    harden(decoded, frame) {
      frame.set(background, leaf.offset);
      const likely = usable.filter((slot) => decoded[slot] > 0).sort((a, b) => decoded[a] - decoded[b]);
      for (const slot of likely) frame[positions[slot]] = values[slot];
    },
  };
}

/** For each row, the sum of the table's rows at `ids`, each times its amount. */
function bag(table: Tensor, ids: Tensor, amounts: Tensor): Tensor {
  return tf.reshape(tf.matMul(tf.expandDims(amounts, 1), tf.gather(table, ids)), [-1, table.shape[1] ?? 0]);
}
