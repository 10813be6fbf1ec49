// Any observation as a row of panels: its adapter's picture where it has one, and a default for each part that is left.

import type { Frame, Layout } from "../layout.ts";
import type { Picture } from "../scene.ts";
import { type FrozenRegion, shadeFrozen } from "./frozen.ts";
import { gridPanels } from "./grids.ts";
import { isScreen, type Move, outlineChanges } from "./marks.ts";
import type { Panel, Ranges } from "./panel.ts";
import { trailsOf } from "./screens.ts";
import { upright } from "./upright.ts";
import { vectorPanel } from "./vectors.ts";

export interface Look {
  /** The adapter's picture of the frame. */
  picture?: Picture | null;
  ranges?: Ranges;
  /** Another frame. Whatever differs from it is marked. */
  against?: Frame;
  /** The picture of that frame, to draw faintly beneath a picture that has no cells to outline. */
  ghost?: Picture | null;
  moves?: Move[];
  frozen?: FrozenRegion[];
  /** Puts before the frames of a stack of screens one picture of them all. */
  trails?: boolean;
}

export function panelsOf(layout: Layout, frame: Frame, look: Look = {}): Panel[] {
  const { picture, ranges, against, ghost, moves, frozen, trails } = look;
  const grids = layout.leaves.flatMap((leaf, i) => (leaf.grid ? [{ leaf, grid: leaf.grid, ranges: ranges?.[i] }] : []));
  const panels: Panel[] = [];
  const leaf = picture && grids.find(({ grid }) => grid.width === picture.width && grid.height <= picture.height)?.leaf;
  if (leaf) panels.push({ ...picture, cells: { leaf, layers: leaf.features.map((_, layer) => layer) } });
  else {
    if (picture) panels.push({ ...picture, ghost: ghost?.shapes });
    // Changes are outlined, and edits made, on cells.
    for (const part of grids) {
      const own = gridPanels(part.leaf, part.grid, frame, part.ranges);
      const whole = trails && own.every((panel) => isScreen(panel) && panel.age !== undefined) && trailsOf(own);
      panels.push(...(whole ? [whole] : []), ...own);
    }
  }
  if (grids.length < layout.leaves.length) panels.push(vectorPanel(layout, frame, ranges, against));
  const marked = against ? panels.map((panel) => outlineChanges(panel, frame, against, moves)) : panels;
  return marked.map((panel) => upright(shadeFrozen(panel, frozen)));
}
