// Any observation as a row of panels: its scene's picture where it has one, and a default for each part that is left.

import type { Frame, Layout, Leaf } from "../layout.ts";
import type { Picture, Scene } from "../scene.ts";
import { gridPanels } from "./grids.ts";
import { type Move, outlineChanges } from "./marks.ts";
import { vectorPanel } from "./vectors.ts";

/** Pixels that lie beneath a picture's shapes, one for each of its units. */
export type Raster = Uint8ClampedArray;

export interface Panel extends Picture {
  title?: string;
  /** Red, green, blue and opacity, row by row. */
  raster?: Raster;
  /** What the picture was before a change, to be drawn faintly beneath it. */
  ghost?: Picture["shapes"];
  /** Present when one unit of the picture is one cell of this part, with the layers that it shows. */
  cells?: { leaf: Leaf; layers: number[] };
  /** Lines of text that start or end at a point, where a shape's text is centred on it. */
  labels?: { x: number; y: number; text: string; fill: string; anchor: "start" | "end" }[];
  /** Set for the default picture of vectors, which is a list of bars. */
  bars?: boolean;
}

/** For each leaf and each of its features, the lowest and highest recorded value. */
export type Ranges = [number, number][][];

export interface Look {
  scene?: Scene;
  ranges?: Ranges;
  /** Another frame. Whatever differs from it is marked. */
  against?: Frame;
  /** Also draws that frame faintly beneath a scene that has no cells to outline. */
  ghost?: boolean;
  moves?: Move[];
}

export function panelsOf(layout: Layout, frame: Frame, { scene, ranges, against, ghost, moves }: Look = {}): Panel[] {
  const grids = layout.leaves.flatMap((leaf, i) => (leaf.grid ? [{ leaf, grid: leaf.grid, ranges: ranges?.[i] }] : []));
  const panels: Panel[] = [];
  if (scene) {
    const picture = scene.draw(layout, frame);
    const leaf = grids.find(({ grid }) => grid.width === picture.width && grid.height <= picture.height)?.leaf;
    if (leaf) panels.push({ ...picture, cells: { leaf, layers: leaf.features.map((_, layer) => layer) } });
    else panels.push({ ...picture, ghost: ghost && against ? scene.draw(layout, against).shapes : undefined });
  }
  if (!scene) panels.push(...grids.flatMap((part) => gridPanels(part.leaf, part.grid, frame, part.ranges)));
  if (grids.length < layout.leaves.length) panels.push(vectorPanel(layout, frame, ranges, against));
  return against ? panels.map((panel) => outlineChanges(panel, frame, against, moves)) : panels;
}
