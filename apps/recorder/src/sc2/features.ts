// What a small agent makes of a StarCraft II screen: for each group of units, how many, how healthy, and where.

import type { Features } from "@elsewise/agents";
import { ElsewiseError } from "@elsewise/client";
import { type Tensor, tf } from "@elsewise/engine";
import { ENEMY, NEUTRAL, ROSTER, SELF } from "@elsewise/env-sc2-bridge";
import type { Layout } from "@elsewise/gym";

/** Above any unit type, so that a side and a type make one number. */
const SIDE = 2 ** 16;

/** The stand-in game's units are grouped by side and type, and those of any other map by side. */
export function screenFeatures({ leaves: [{ shape, features }] }: Layout, standIn: boolean): Features {
  const [depth, height, width] = shape;
  const cells = height * width;
  const [sides, types, health] = ["player_relative", "unit_type", "unit_hit_points_ratio"].map((name) =>
    features.findIndex((feature) => feature.name === name),
  );
  if (sides < 0) throw new ElsewiseError("bad_input", 'an agent can be trained only with the layer "player_relative"');
  const typed = standIn && types >= 0;
  // `usual` is the share of the screen that counts as 1: about two units, or a small army.
  const groups = typed
    ? ROSTER.filter(({ weapon, bounty }) => weapon || bounty > 0).flatMap(({ sides, id, radius }) =>
        sides.map((side) => ({ side, id, usual: (2 * Math.PI * radius ** 2) / 64 ** 2 })),
      )
    : [SELF, NEUTRAL, ENEMY].map((side) => ({ side, id: 0, usual: 0.02 }));
  const keys = groups.map(({ side, id }) => [side * SIDE + id]);
  const own = groups.map(({ side }) => [Number(side === SELF)]);
  const perCell = groups.map(({ usual }) => [1 / (usual * cells)]);
  // For each cell: 1, and its column and row from −1 to 1. So the sums are each group's area and first moments.
  const basis = Array.from({ length: cells }, (_, cell) => [
    1,
    (2 * (cell % width) + 1) / width - 1,
    (2 * Math.floor(cell / width) + 1) / height - 1,
  ]);

  return ([screen]) => {
    const rows = screen.shape[0];
    const layer = (i: number): Tensor => tf.slice(tf.reshape(screen, [rows, depth, cells]), [0, i, 0], [-1, 1, -1]);
    const key = tf.add(tf.mul(layer(sides), SIDE), typed ? layer(types) : 0);
    const covered = tf.cast(tf.equal(key, keys), "float32");
    const sums = tf.reshape(tf.matMul(tf.reshape(covered, [-1, cells]), basis), [rows, groups.length, 3]);
    const [area, moments] = tf.split(sums, [1, 2], 2);
    const healthy = health < 0 ? area : tf.div(tf.matMul(covered, tf.reshape(layer(health), [rows, cells, 1])), 255);

    const overArmy = (values: Tensor): Tensor => tf.sum(tf.mul(values, own), 1, true);
    const army = tf.div(overArmy(moments), tf.maximum(overArmy(area), 1));
    const present = tf.minimum(area, 1);
    const offsets = tf.mul(tf.sub(tf.div(moments, tf.maximum(area, 1)), army), present);
    const distances = tf.sum(tf.abs(offsets), 2, true);
    const parts = [present, tf.mul(area, perCell), tf.mul(healthy, perCell), offsets, distances, army];
    return tf.concat(
      parts.map((part) => tf.reshape(part, [rows, -1])),
      1,
    );
  };
}
