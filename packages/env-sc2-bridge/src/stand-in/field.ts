// Where the stand-in game's units stand: anywhere, and close enough for one to hide part of another on the screen.

import type { Random } from "@elsewise/gym";
import { ENEMY, NEUTRAL, SELF } from "../protocol/codes.ts";
import {
  BARRACKS,
  EMPLACEMENT,
  FACTORY,
  FIELD,
  GRAIN,
  HELLION,
  type Kind,
  MARAUDER,
  MARINE,
  POST,
  ROCK,
} from "./roster.ts";

export interface Place {
  x: number;
  y: number;
}

export interface Piece extends Place {
  tag: number;
  kind: Kind;
  side: number;
  health: number;
  /** The game loop from which it can fire again. */
  loaded: number;
  /** The cells that it last left. */
  trail: number[];
  /** With an ability that attacks, it fights whatever it meets on the way to a place. */
  order?: { ability: number; attacks: boolean; target: Piece | Place };
}

/** Like the real game's, tags do not fit in 32 bits. */
const FIRST_TAG = 2 ** 32 + 1;
const TRAIL = 24;
/** Two units come no nearer than this share of the sum of their radii. */
const SQUEEZE = 0.7;
/** The turns that a blocked unit tries, in eighths of a circle. */
const TURNS = [0, 1, -1, 2, -2, 3, -3, 4];

const cellOf = (x: number, y: number): number => Math.floor(y) * FIELD + Math.floor(x);

export class Field {
  pieces: Piece[] = [];
  #placed = 0;

  /** The opening: the enemy's base in the north, the player in the south, and rocks and objectives between. */
  constructor(random: Random) {
    const between = (low: number, high: number): number => low + random.integer(high - low + 1);
    const around = (middle: number, spread: number): number => middle + (2 * random.uniform() - 1) * (spread + 0.5);
    const scatter = (count: number, kind: Kind, side: number, x: number, y: number, dx: number, dy: number): void => {
      for (let i = 0; i < count; i++) this.add(kind, side, { x: around(x, dx), y: around(y, dy) });
    };
    const [base, camp] = [between(20, 43), between(20, 43)];
    scatter(1, POST, ENEMY, base, 57, 0, 1);
    const flanks = random.shuffle([10, 53]);
    [BARRACKS, FACTORY].forEach((kind, i) =>
      scatter(Number(random.uniform() < 0.8), kind, NEUTRAL, flanks[i], 22, 4, 4),
    );
    scatter(between(2, 4), ROCK, NEUTRAL, 32, 31, 18, 4);
    scatter(between(0, 2), EMPLACEMENT, ENEMY, base, 52, 13, 2);
    scatter(between(0, 3), HELLION, ENEMY, base, 46, 14, 3);
    scatter(between(1, 5), MARINE, ENEMY, base, 47, 14, 4);
    scatter(between(1, 3), MARAUDER, SELF, camp, 9, 7, 2);
    scatter(between(2, 6), MARINE, SELF, camp, 5, 8, 3);
  }

  /** Puts a new unit on free ground near a place. */
  add(kind: Kind, side: number, near: Place): void {
    const piece = {
      ...near,
      tag: FIRST_TAG + 2 ** 18 * this.#placed++,
      kind,
      side,
      health: kind.health,
      loaded: 0,
      trail: [],
    };
    for (let ring = 0; ring < FIELD; ring++) {
      for (let dy = -ring; dy <= ring; dy++) {
        for (let dx = -ring; dx <= ring; dx++) {
          if (this.#tryMove(piece, near.x + dx, near.y + dy)) return void this.pieces.push(piece);
        }
      }
    }
  }

  /** Moves one world unit towards a place. A unit avoids its own trail, which leads it around what is in the way. */
  advance(piece: Piece, to: Place): void {
    const { x, y, trail } = piece;
    const heading = Math.atan2(to.y - y, to.x - x);
    for (const turn of TURNS) {
      const angle = heading + (turn * Math.PI) / 4;
      const [nextX, nextY] = [x + Math.cos(angle), y + Math.sin(angle)];
      if (trail.includes(cellOf(nextX, nextY)) || !this.#tryMove(piece, nextX, nextY)) continue;
      if (trail.push(cellOf(x, y)) > TRAIL) trail.shift();
      return;
    }
    trail.length = 0;
  }

  #tryMove(piece: Piece, ...wanted: [x: number, y: number]): boolean {
    const [x, y] = wanted.map((along) => Math.round(along * GRAIN) / GRAIN);
    const { radius } = piece.kind;
    if (Math.min(x, y) < radius || Math.max(x, y) + radius >= FIELD) return false;
    for (const other of this.pieces) {
      const nearest = SQUEEZE * (radius + other.kind.radius);
      if (other !== piece && (other.x - x) ** 2 + (other.y - y) ** 2 < nearest ** 2) return false;
    }
    piece.x = x;
    piece.y = y;
    return true;
  }
}
