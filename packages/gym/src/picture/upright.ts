// Turns the picture of a grid that is indexed by column first, so that it shows what the environment would.

import type { Shape } from "../scene.ts";
import type { Panel } from "./panel.ts";

export function upright(panel: Panel): Panel {
  const { cells, width, height, raster, shapes } = panel;
  if (!cells?.leaf.features.some(({ words }) => words?.transposed)) return panel;
  return {
    ...panel,
    width: height,
    height: width,
    shapes: shapes.map(transposed),
    cells: { ...cells, transposed: true },
    raster: raster?.map((_, i) => {
      const [row, column] = [(i >> 2) % height, Math.floor((i >> 2) / height)];
      return raster[4 * (row * width + column) + (i & 3)];
    }),
  };
}

function transposed(shape: Shape): Shape {
  if (shape.type === "line") return { ...shape, points: shape.points.map(([x, y]) => [y, x]) };
  const moved = { ...shape, x: shape.y, y: shape.x };
  return moved.type === "rect" ? { ...moved, width: moved.height, height: moved.width } : moved;
}
