// What the parts of Canniballs are called.

import type { Feature } from "@elsewise/gym";
import { CODES } from "./variants.ts";

/** The four binary layers. */
export const LAYERS: Feature[] = [
  { name: "player", categorical: true, words: { thing: "player", player: true } },
  { name: "threat", categorical: true, words: { thing: "threat" } },
  { name: "prey", categorical: true, words: { thing: "prey" } },
  { name: "wall", categorical: true, words: { thing: "wall" } },
];

export const NATIVE_LAYERS: Feature[] = [
  { name: "type", categorical: true, labels: { 0: "empty", 2: "wall", 6: "ball", 7: "food", 11: "player" } },
  // Each colour belongs to one kind of thing, which is the more useful name.
  {
    name: "colour",
    categorical: true,
    labels: Object.fromEntries(Object.entries(CODES).map(([kind, [, colour]]) => [colour, kind])),
  },
  { name: "strength" },
];

export const ACTION: Feature = { name: "action", labels: { 0: "left", 1: "right", 2: "up", 3: "down" } };
