// How an environment looks, what its parts are called, and which observations it can produce.

import type { Frame, Layout } from "./layout.ts";
import type { Space } from "./space.ts";

/** A CSS colour, or "ink" or "faint", which follow the page's theme. */
export type Colour = string;

export type Shape =
  | { type: "rect"; x: number; y: number; width: number; height: number; fill: Colour }
  | { type: "circle"; x: number; y: number; radius: number; fill: Colour }
  | { type: "line"; points: [number, number][]; width: number; stroke: Colour; arrow?: boolean }
  | { type: "text"; x: number; y: number; size: number; text: string; fill: Colour };

/** Vector art as data, with the origin at the top left. A grid's picture has one unit for each cell. */
export interface Picture {
  width: number;
  height: number;
  shapes: Shape[];
  legend?: { label: string; colour: Colour }[];
}

export interface Scene {
  /** Whether this scene can show a run of that environment with that observation space. */
  matches(envId: string, space: Space): boolean;
  /** The observation space with the domain's names and words, where the user gave none. */
  nameObservations(space: Space): Space;
  /** The action space with labels for its choices, where the user gave none. */
  nameActions(space: Space): Space;
  draw(layout: Layout, frame: Frame): Picture;
  /** The picture for a terminal, as lines of equal width. */
  text?(layout: Layout, frame: Frame): string[];
  /** The environment's rules that this frame breaks. Empty when it is possible. */
  violations(layout: Layout, frame: Frame): string[];
}
