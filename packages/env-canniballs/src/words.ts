// What the parts of Canniballs are called.

import type { Feature } from "@elsewise/gym";

/** The four binary layers. */
export const LAYERS: Feature[] = [
  { name: "player", categorical: true, words: { thing: "player", player: true } },
  { name: "threat", categorical: true, words: { thing: "threat" } },
  { name: "prey", categorical: true, words: { thing: "prey" } },
  { name: "wall", categorical: true, words: { thing: "wall" } },
];

export const NATIVE_LAYERS: Feature[] = [
  { name: "type", categorical: true, labels: { 0: "empty", 2: "wall", 6: "ball", 7: "food", 11: "player" } },
  {
    name: "colour",
    categorical: true,
    labels: { 0: "none", 1: "red", 2: "green", 3: "blue", 4: "purple", 6: "yellow", 7: "grey" },
    words: { adjective: true },
  },
  { name: "strength" },
];

export const ACTION: Feature = { name: "action", labels: { 0: "left", 1: "right", 2: "up", 3: "down" } };
