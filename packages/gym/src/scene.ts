// How an environment looks, what its parts are called, and which observations it can produce.

import type { Frame, Layout } from "./layout.ts";
import type { Space } from "./space.ts";

/** A CSS colour, or "ink" or "faint", which follow the page's theme. */
export type Colour = string;

export type Shape =
  | { type: "rect"; x: number; y: number; width: number; height: number; fill: Colour }
  | { type: "circle"; x: number; y: number; radius: number; fill: Colour }
  | { type: "line"; points: [number, number][]; width: number; stroke: Colour; arrow?: boolean }
  | { type: "text"; x: number; y: number; size: number; text: string; fill: Colour }
  | { type: "image"; x: number; y: number; width: number; height: number; png: Uint8Array };

/** A drawing as data, with the origin at the top left. A grid's picture has one unit for each cell. */
export interface Picture {
  width: number;
  height: number;
  shapes: Shape[];
  legend?: { label: string; colour: Colour }[];
}

/** What Elsewise cannot tell from a recording alone. Every part but `matches` may be left out. */
export interface Adapter {
  /** Whether this adapter is for a run of that environment with that observation space. The id may be empty. */
  matches(envId: string, space: Space): boolean;
  /** The observation space with the domain's names and words, where the user gave none. */
  nameObservations?(space: Space): Space;
  /** The action space with labels for its choices, where the user gave none. */
  nameActions?(space: Space): Space;
  draw?(layout: Layout, frame: Frame): Picture;
  /** The picture for a terminal, as lines of equal width. */
  text?(layout: Layout, frame: Frame): string[];
  /** The environment's rules that this frame breaks. Empty when it is possible. */
  violations?(layout: Layout, frame: Frame): string[];
  /** Non-zero for each action that is legal in this frame, with the factors side by side. */
  mask?(layout: Layout, frame: Frame): number[];
}

export const ADAPTER_PARTS = ["nameObservations", "nameActions", "draw", "text", "violations", "mask"] as const;

/** An adapter with names, a picture and rules, which may guess the environment of a run that has no id. */
export type Scene = Adapter & Required<Pick<Adapter, "nameObservations" | "nameActions" | "draw" | "violations">>;
