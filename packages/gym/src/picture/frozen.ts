// Shades the cells that a question forbade to change.

import { ACCENT } from "./palette.ts";
import type { Panel } from "./panel.ts";

/** Both ends of a span are included; what is left out covers everything. */
export interface FrozenRegion {
  layer?: string;
  rows?: [number, number];
  columns?: [number, number];
}

const SHADE = `${ACCENT}38`;

export function shadeFrozen(panel: Panel, regions: FrozenRegion[] = []): Panel {
  const grid = panel.cells?.leaf.grid;
  if (!panel.cells || !grid) return panel;
  const { leaf, layers } = panel.cells;
  const shown = [leaf.name, ...layers.map((layer) => leaf.features[layer].name)];
  const shades = regions
    .filter(({ layer }) => layer === undefined || shown.includes(layer))
    .map(({ rows: [top, bottom] = [0, Infinity], columns: [left, right] = [0, Infinity] }) => {
      const [width, height] = [Math.min(grid.width, right + 1) - left, Math.min(grid.height, bottom + 1) - top];
      return { type: "rect", x: left, y: top, width, height, fill: SHADE } as const;
    })
    .filter(({ width, height }) => width > 0 && height > 0);
  return { ...panel, shapes: [...panel.shapes, ...shades] };
}
