// The pieces in play, and where there is room among them.

import type { Random } from "@elsewise/gym";
import { type BallKind, ballsOf, isBorder, type Variant } from "./variants.ts";

export interface Place {
  x: number;
  y: number;
}

export interface Ball extends Place {
  kind: BallKind;
  strength: number;
  /** A bouncer's heading. */
  dx: number;
  dy: number;
  /** Whether a chaser has noticed the player. */
  awake: boolean;
}

export interface Board {
  size: number;
  player: Place & { strength: number };
  food: Place[];
  balls: Ball[];
}

const HEADINGS = [
  [0, 1],
  [1, 0],
  [1, 1],
];

export function newBoard(variant: Variant, random: Random): Board {
  const { size } = variant;
  const board: Board = { size, player: { ...interior(size, random), strength: 1 }, food: [], balls: [] };
  for (let i = 0; i < variant.food; i++) board.food.push(spawningPlace(board, random));
  for (const { kind, strength } of ballsOf(variant)) {
    const sign = random.pick([1, -1]);
    const [dx, dy] = random.pick(HEADINGS).map((step) => sign * step);
    board.balls.push({ ...spawningPlace(board, random), kind, strength, dx, dy, awake: false });
  }
  return board;
}

/** An empty cell that does not touch the player. Every variant has room, so the search ends. */
export function spawningPlace(board: Board, random: Random): Place {
  for (;;) {
    const place = interior(board.size, random);
    if (isFree(board, place.x, place.y) && reach(place, board.player) > 1) return place;
  }
}

/** Whether a ball may enter the cell. The player is no obstacle. */
export function isFree({ size, food, balls }: Board, x: number, y: number): boolean {
  return !isBorder(size, x, y) && indexAt(food, x, y) < 0 && indexAt(balls, x, y) < 0;
}

export function indexAt(pieces: Place[], x: number, y: number): number {
  return pieces.findIndex((piece) => piece.x === x && piece.y === y);
}

/** The larger of the distances along the two axes. */
export function reach(a: Place, b: Place): number {
  return Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y));
}

function interior(size: number, random: Random): Place {
  return { x: 1 + random.integer(size - 2), y: 1 + random.integer(size - 2) };
}
