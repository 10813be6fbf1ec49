// A small game on a 40 × 40 screen whose every state is known: a ball bounces about, a bat wanders on the right, a
// follower on the left keeps level with the ball, and a score stands at the top.

import { createRandom } from "@elsewise/gym";

export const SIDE = 40;
export const [GROUND, BAT, FOLLOWER, SCORE, BALL] = [20, 90, 140, 180, 250];
const EPISODE = 20;

/** The state at a step, which may be up to three before its episode began. The ball moves 2 across and 1 or 2 down. */
export function stateAt(episode, time) {
  const { integer, pick } = createRandom(episode);
  const bounce = (at, low, high) => high - Math.abs(((at + 400) % (2 * (high - low))) - (high - low));
  const y = bounce(integer(56) + pick([-2, -1, 1, 2]) * time, 7, 35);
  const x = bounce(2 * integer(24) + pick([-2, 2]) * time, 8, 30);
  return { ball: [y, x], bat: bounce(integer(52) + pick([-2, 0, 2]) * time, 6, 32), score: 1 + (episode % 3) };
}

export function draw({ ball: [y, x], bat, score }) {
  const screen = Array(SIDE * SIDE).fill(GROUND);
  const fill = (top, left, height, width, shade) => {
    for (let row = top; row < top + height; row++) screen.fill(shade, row * SIDE + left, row * SIDE + left + width);
  };
  fill(y, x, 2, 2, BALL);
  fill(bat, 36, 7, 2, BAT);
  fill(y - 2, 2, 6, 2, FOLLOWER);
  fill(0, 10 * score, 2, 3, SCORE);
  return screen;
}

/** The last `depth` screens, oldest first. */
export function screensAt(step, depth) {
  const [episode, time] = [Math.floor(step / EPISODE), step % EPISODE];
  return Array.from({ length: depth }, (_, i) => draw(stateAt(episode, time + i + 1 - depth)));
}

/** The rows and columns of the pixels of one shade. */
export function find(screen, shade) {
  return [...screen.keys()].filter((at) => screen[at] === shade).map((at) => [Math.floor(at / SIDE), at % SIDE]);
}
