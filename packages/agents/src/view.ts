// A board as the player sees it. What matters in a game is where things are relative to the player, and a network
// that is given this need not learn the same lesson again at every cell.

import { type Tensor, tf } from "@elsewise/engine";

const RADIUS = 4;
const SIDE = 2 * RADIUS + 1;

/**
 * `board` is `[rows, height, width, layers]` and `player` is `[rows, height, width]`, with a one where it stands.
 * The result holds a square of cells around the player, whose outermost ring takes in all that lies beyond it.
 */
export function centredView(board: Tensor, player: Tensor): Tensor {
  const [rows, height, width, layers] = board.shape as number[];
  const near = tf.matMul(selection(tf.sum(player, 2)), tf.reshape(board, [rows, height, -1]));
  const columns = tf.transpose(tf.reshape(near, [rows, SIDE, width, layers]), [0, 2, 1, 3]);
  const view = tf.matMul(selection(tf.sum(player, 1)), tf.reshape(columns, [rows, width, -1]));
  return tf.reshape(tf.minimum(view, 1), [rows, -1]);
}

/** For the player's one-hot place along an axis, the matrix that sends each line of the board to a line of the view. */
function selection(place: Tensor): Tensor {
  const [rows, length] = place.shape as number[];
  const matrices = tf.buffer([length, SIDE, length]);
  for (let at = 0; at < length; at++) {
    for (let line = 0; line < length; line++) {
      matrices.set(1, at, RADIUS + Math.max(-RADIUS, Math.min(RADIUS, line - at)), line);
    }
  }
  return tf.reshape(tf.matMul(place, tf.reshape(matrices.toTensor(), [length, -1])), [rows, SIDE, length]);
}
