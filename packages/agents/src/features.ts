// What a network sees of an observation, unless its caller says otherwise.

import { ElsewiseError } from "@elsewise/client";
import { type Tensor, tf } from "@elsewise/engine";
import { type Layout, type Leaf, type LeafSpace, leafSpaces } from "@elsewise/gym";
import { centredView } from "./view.ts";

/**
 * Turns observations into `[rows, n]` numbers for the network. It gets one float32 tensor for each leaf of the space,
 * `[rows, ...shape]` in raw units. It has no weights, runs once for each observation, and is exported with the policy.
 */
export type Features = (leaves: Tensor[]) => Tensor;

const MOST_CLASSES = 256;

/** Numbers scaled by their bounds, categories one-hot, and a grid that names its player as seen from the player. */
export function defaultFeatures(layout: Layout): Features {
  const spaces = leafSpaces(layout.space).map(([, space]) => space);
  return (inputs) => {
    const parts = layout.leaves.map((leaf, i) => {
      const { grid, features } = leaf;
      const rows = inputs[i].shape[0];
      const cells = grid ? grid.height * grid.width : 1;
      const stride = grid?.cellStride ?? leaf.size;
      // Whatever the order of the array, this is [rows, cells, features].
      const table = tf.reshape(tf.transpose(tf.reshape(inputs[i], [rows, -1, cells, stride]), [0, 2, 1, 3]), [
        rows,
        cells,
        features.length,
      ]);
      const encoded = encode(table, leaf, spaces[i]);
      const player = grid && playerOf(table, leaf);
      if (!player) return tf.reshape(encoded, [rows, -1]);
      const board = [rows, grid.height, grid.width];
      return centredView(tf.reshape(encoded, [...board, -1]), tf.reshape(player, board));
    });
    return tf.concat(parts, 1);
  };
}

/** Each feature becomes one column if it is a number or a flag, and otherwise one for each of its classes. */
function encode(table: Tensor, leaf: Leaf, space: LeafSpace): Tensor {
  if (leaf.dtype === "bool") return table;
  const columns = leaf.features.flatMap(({ name, categorical, labels }, feature) => {
    const [low, high] = boundsOf(space, leaf.grid?.layerOffsets[feature] ?? feature);
    // Gymnasium's environments often give the largest float as a bound, which says nothing of scale.
    const extent = Math.max(Math.abs(low), Math.abs(high));
    if (!categorical) return [{ feature, id: 0, isClass: 0, scale: extent > 0 && extent < 1e6 ? 1 / extent : 1 }];
    if (!labels && !(high - low < MOST_CLASSES)) {
      const advice = `labels, bounds that allow at most ${MOST_CLASSES} classes, or a feature function`;
      throw new ElsewiseError("bad_input", `"${name}" runs from ${low} to ${high}, so an agent needs its ${advice}`);
    }
    const ids = labels ? Object.keys(labels).map(Number) : Array.from({ length: high - low + 1 }, (_, i) => low + i);
    return ids.map((id) => ({ feature, id, isClass: 1, scale: 0 }));
  });
  const each = (key: keyof (typeof columns)[0]): number[] => columns.map((column) => column[key]);
  if (!each("isClass").includes(1)) return tf.mul(table, each("scale"));
  const values = tf.gather(table, tf.tensor1d(each("feature"), "int32"), 2);
  const hits = tf.cast(tf.equal(values, each("id")), "float32");
  return tf.add(tf.mul(values, each("scale")), tf.mul(hits, each("isClass")));
}

function boundsOf(space: LeafSpace, element: number): [number, number] {
  if (space.type === "MultiBinary") return [0, 1];
  const at = (values?: number | null | (number | null)[]): number | null | undefined =>
    Array.isArray(values) ? values[element] : values;
  if (space.type === "Box") return [at(space.low) ?? -Infinity, at(space.high) ?? Infinity];
  const start = at(space.start) ?? 0;
  return [start, start + (space.type === "Discrete" ? space.n : space.nvec[element]) - 1];
}

/** One where the player stands, if the space's words say which layer or class that is. */
function playerOf(table: Tensor, { features }: Leaf): Tensor | undefined {
  for (const [layer, { words, labels = {} }] of features.entries()) {
    const labelled = Object.keys(labels).find((id) => labels[id] === "player");
    const id = words?.player ? 1 : (words?.playerId ?? labelled);
    if (id !== undefined) return tf.cast(tf.equal(tf.slice(table, [0, 0, layer], [-1, -1, 1]), Number(id)), "float32");
  }
}
