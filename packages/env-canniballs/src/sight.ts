// Reads an observation of either form back into the things that it shows.

import { cellIndex, type Frame, type Layout } from "@elsewise/gym";
import { CODES, type Kind } from "./variants.ts";

/** The four layers tell only threats from prey. `unknown` is a cell whose values mean nothing in the game. */
export type Seen = Exclude<Kind, "empty"> | "threat" | "prey" | "unknown";

export interface Thing {
  kind: Seen;
  x: number;
  y: number;
  /** Only the native form shows it. */
  strength?: number;
}

export interface Sight {
  size: number;
  native: boolean;
  things: Thing[];
}

const LAYER_KINDS = ["player", "threat", "prey", "wall"] as const;
const NATIVE_KINDS = new Map(Object.entries(CODES).map(([kind, code]) => [code.join(), kind as Kind]));

export function sightOf({ leaves: [leaf] }: Layout, frame: Frame): Sight {
  const { grid } = leaf;
  if (!grid) throw new TypeError(`a Canniballs board is a grid, but this has shape (${leaf.shape.join(", ")})`);
  const [size, native] = [grid.width, grid.layerOffsets.length === 3];
  const things: Thing[] = [];
  for (let cell = 0; cell < size * size; cell++) {
    const values = grid.layerOffsets.map((_, layer) => frame[cellIndex(leaf, grid, cell, layer)]);
    const place = { x: cell % size, y: Math.floor(cell / size) };
    if (native) {
      const [type, colour, strength] = values;
      const kind = NATIVE_KINDS.get([type, colour].join()) ?? "unknown";
      const isInert = kind === "empty" || kind === "wall" || kind === "food";
      if (isInert && strength !== 0) things.push({ kind: "unknown", ...place });
      else if (kind !== "empty") things.push({ kind, ...place, ...(!isInert && { strength }) });
    } else {
      values.forEach((value, layer) => {
        if (value !== 0) things.push({ kind: value === 1 ? LAYER_KINDS[layer] : "unknown", ...place });
      });
    }
  }
  return { size, native, things };
}
