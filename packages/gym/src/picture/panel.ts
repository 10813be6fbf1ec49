// One picture of an observation, or of a part of it.

import type { Leaf } from "../layout.ts";
import type { Picture } from "../scene.ts";

/** Pixels that lie beneath a picture's shapes, one for each of its units. */
export type Raster = Uint8ClampedArray;

export interface Panel extends Picture {
  title?: string;
  /** Red, green, blue and opacity, row by row. */
  raster?: Raster;
  /** What the picture was before a change, to be drawn faintly beneath it. */
  ghost?: Picture["shapes"];
  /** Present when one unit of the picture is one cell of this part, with the layers that it shows. */
  cells?: { leaf: Leaf; layers: number[]; transposed?: boolean };
  /** Set for one frame of a stack: how many steps older it is than the newest. */
  age?: number;
  /** Set for the picture of all the frames of a stack at once. */
  trails?: boolean;
  /** Lines of text that start or end at a point, where a shape's text is centred on it. */
  labels?: { x: number; y: number; text: string; fill: string; anchor: "start" | "end" }[];
  /** Set for the default picture of vectors, which is a list of bars. */
  bars?: boolean;
}

/** For each leaf and each of its features, the lowest and highest recorded value. */
export type Ranges = [number, number][][];
