// The two forms in which an agent sees the board, both as [y][x][layer].

import { box, type Space } from "@elsewise/gym";
import type { Board, Place } from "./board.ts";
import { CODES, isBorder, type Kind } from "./variants.ts";
import { LAYERS, NATIVE_LAYERS } from "./words.ts";

/** `layers` is the four binary layers of the paper; `native` is type, colour and strength. */
export type Form = "layers" | "native";

export function spaceOf(form: Form, size: number): Space {
  return form === "layers"
    ? box([size, size, 4], { dtype: "bool", low: 0, high: 1, features: LAYERS })
    : box([size, size, 3], { dtype: "uint8", low: 0, high: 255, features: NATIVE_LAYERS });
}

export function observer(form: Form, size: number): (board: Board) => Uint8Array {
  const depth = form === "layers" ? 4 : 3;
  const put = (cells: Uint8Array, { x, y }: Place, kind: Kind, strength: number, isThreat = false): void => {
    const at = (y * size + x) * depth;
    if (form === "native") return cells.set([...CODES[kind], Math.min(strength, 255)], at);
    cells.fill(0, at, at + depth)[at + (kind === "player" ? 0 : kind === "wall" ? 3 : isThreat ? 1 : 2)] = 1;
  };
  const walls = new Uint8Array(size * size * depth);
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < size; x++) if (isBorder(size, x, y)) put(walls, { x, y }, "wall", 0);
  }
  return ({ player, food, balls }) => {
    const cells = walls.slice();
    for (const place of food) put(cells, place, "food", 0);
    for (const ball of balls) put(cells, ball, ball.kind, ball.strength, ball.strength >= player.strength);
    // Last, because the player hides a ball that stands on its cell.
    put(cells, player, "player", player.strength);
    return cells;
  };
}
