// Where the stand-in game's units stand. They keep to whole cells, with a free cell between any two, so that at one
// pixel a world unit each type has one footprint and no unit hides another.

import type { Random } from "@elsewise/gym";
import { ENEMY, NEUTRAL, SELF } from "../protocol/codes.ts";
import { BARRACKS, EMPLACEMENT, FACTORY, FIELD, HELLION, type Kind, MARAUDER, MARINE, POST, ROCK } from "./roster.ts";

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
const HEADINGS = Array.from({ length: 8 }, (_, i) => [Math.cos, Math.sin].map((f) => Math.round(f((i * Math.PI) / 4))));

export class Field {
  pieces: Piece[] = [];
  #placed = 0;

  /** The opening: the enemy's base in the north, the player in the south, and rocks and objectives between. */
  constructor(random: Random) {
    const between = (low: number, high: number): number => low + random.integer(high - low + 1);
    const scatter = (count: number, kind: Kind, side: number, x: number, y: number, dx: number, dy: number): void => {
      for (let i = 0; i < count; i++) this.add(kind, side, { x: between(x - dx, x + dx), y: between(y - dy, y + dy) });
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

  /** Puts a new unit on the free cell that is nearest to a place. */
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
      for (let y = near.y - ring; y <= near.y + ring; y++) {
        for (let x = near.x - ring; x <= near.x + ring; x++) {
          if (this.#tryMove(piece, x, y)) return void this.pieces.push(piece);
        }
      }
    }
  }

  /** Moves one cell towards a place. A unit avoids its own trail, which leads it around what is in the way. */
  advance(piece: Piece, to: Place): void {
    const { x, y, trail } = piece;
    const heading = Math.round(Math.atan2(to.y - y, to.x - x) / (Math.PI / 4));
    for (const turn of [0, 1, -1, 2, -2, 3, -3, 4]) {
      const [dx, dy] = HEADINGS[(heading + turn + 8) % 8];
      if (trail.includes((y + dy) * FIELD + x + dx) || !this.#tryMove(piece, x + dx, y + dy)) continue;
      if (trail.push(y * FIELD + x) > TRAIL) trail.shift();
      return;
    }
    trail.length = 0;
  }

  #tryMove(piece: Piece, x: number, y: number): boolean {
    const reach = Math.floor(piece.kind.radius);
    if (Math.min(x, y) < reach || Math.max(x, y) + reach >= FIELD) return false;
    for (const other of this.pieces) {
      const apart = Math.max(Math.abs(other.x - x), Math.abs(other.y - y));
      if (other !== piece && apart < reach + Math.floor(other.kind.radius) + 2) return false;
    }
    piece.x = x;
    piece.y = y;
    return true;
  }
}
