// What the Assault agent makes of the screen: for each side's type of unit, how many, how healthy, and where.

import { type Tensor, tf } from "@elsewise/engine";
import { FIELD, ROSTER } from "@elsewise/env-sc2-bridge";

const CELLS = FIELD * FIELD;
const FRIENDLY = 1;
/** Above any unit type, so that a side and a type make one number. */
const SIDE = 4096;

const GROUPS = ROSTER.filter(({ weapon, bounty }) => weapon || bounty > 0).flatMap((kind) =>
  kind.sides.map((side) => ({ side, kind })),
);

export function assaultFeatures([screen]: Tensor[]): Tensor {
  const rows = screen.shape[0];
  const [sides, types, health] = tf.split(tf.reshape(screen, [rows, 3, CELLS]), 3, 1);
  const keys = GROUPS.map(({ side, kind }) => [side * SIDE + kind.id]);
  const covered = tf.cast(tf.equal(tf.add(tf.mul(sides, SIDE), types), keys), "float32");

  // For each cell: 1, and its column and row from −1 to 1. So the sums are each group's area and first moments.
  const scaled = (i: number): number => (2 * i + 1) / FIELD - 1;
  const basis = Array.from({ length: CELLS }, (_, cell) => [1, scaled(cell % FIELD), scaled(Math.floor(cell / FIELD))]);
  const sums = tf.reshape(tf.matMul(tf.reshape(covered, [-1, CELLS]), basis), [rows, GROUPS.length, 3]);
  const [area, moments] = tf.split(sums, [1, 2], 2);
  const healthyArea = tf.div(tf.matMul(covered, tf.reshape(health, [rows, CELLS, 1])), 255);

  const own = GROUPS.map(({ side }) => [Number(side === FRIENDLY)]);
  const overArmy = (values: Tensor): Tensor => tf.sum(tf.mul(values, own), 1, true);
  const army = tf.div(overArmy(moments), tf.maximum(overArmy(area), 1));
  const present = tf.minimum(area, 1);
  const offsets = tf.mul(tf.sub(tf.div(moments, tf.maximum(area, 1)), army), present);
  const distances = tf.sum(tf.abs(offsets), 2, true);

  // About a half for each unit.
  const perCell = GROUPS.map(({ kind }) => [0.5 / (Math.PI * kind.radius ** 2)]);
  const parts = [present, tf.mul(area, perCell), tf.mul(healthyArea, perCell), offsets, distances, army];
  return tf.concat(
    parts.map((part) => tf.reshape(part, [rows, -1])),
    1,
  );
}
