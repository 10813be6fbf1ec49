// How each kind of ball moves.

import type { Random } from "@elsewise/gym";
import { type Ball, type Board, isFree, reach } from "./board.ts";
import type { BallKind } from "./variants.ts";

type Step = [dx: number, dy: number];

const NEIGHBOURS = [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dx): Step => [dx, dy]));

export const MOVES: Record<BallKind, (ball: Ball, board: Board, random: Random) => void> = {
  walker(ball, board, random) {
    if (random.uniform() >= 0.9) takeOneOf(NEIGHBOURS, ball, board, random);
  },

  bouncer(ball, board, random) {
    if (random.uniform() < 0.3) return;
    if (random.uniform() < 0.02) return void takeOneOf(NEIGHBOURS, ball, board, random);
    for (let tries = 0; tries < 2; tries++) {
      if (takeOneOf([[ball.dx, ball.dy]], ball, board, random)) return;
      const y = ball.y + ball.dy;
      if (ball.dx === 0 || (ball.dy !== 0 && (y < 2 || y >= board.size - 1))) ball.dy = -ball.dy;
      else ball.dx = -ball.dx;
    }
  },

  chaser(ball, board, random) {
    const { player } = board;
    ball.awake ||= reach(ball, player) <= 3;
    if (!ball.awake) return;
    const closer: Step[] = [
      [Math.sign(player.x - ball.x), 0],
      [0, Math.sign(player.y - ball.y)],
    ];
    takeOneOf(random.uniform() < 0.75 ? closer : NEIGHBOURS, ball, board, random);
  },
};

/** Takes one of the steps that lead to a free cell, if any does. The ball's own cell is never free. */
function takeOneOf(steps: Step[], ball: Ball, board: Board, random: Random): boolean {
  const open = steps.filter(([dx, dy]) => isFree(board, ball.x + dx, ball.y + dy));
  if (open.length === 0) return false;
  const [dx, dy] = random.pick(open);
  ball.x += dx;
  ball.y += dy;
  return true;
}
