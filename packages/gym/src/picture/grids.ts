// The default pictures of spatial parts: a board of things, a colour image, or one map for each layer.

import { cellIndex, type Frame, type Grid, type Leaf } from "../layout.ts";
import type { Shape } from "../scene.ts";
import { ACCENT, CATEGORY_COUNT, categoryColour, channelsOf } from "./palette.ts";
import type { Panel, Ranges } from "./panel.ts";

const MOST_BOARD_CELLS = 32 * 32;
type Pixel = [red: number, green: number, blue: number, opacity: number];

export function gridPanels(leaf: Leaf, grid: Grid, frame: Frame, ranges?: Ranges[number]): Panel[] {
  const { width, height } = grid;
  const layers = leaf.features.map((_, layer) => layer);
  const at = (cell: number, layer: number): number => frame[cellIndex(leaf, grid, cell, layer)];
  const rangeOf = (layer: number): [number, number] => ranges?.[layer] ?? [0, leaf.dtype === "uint8" ? 255 : 1];
  const map = (title: string, shown: number[], pixel: (cell: number) => Pixel): Panel => {
    const raster = new Uint8ClampedArray(width * height * 4);
    for (let cell = 0; cell < width * height; cell++) raster.set(pixel(cell), cell * 4);
    return { title, width, height, shapes: [], raster, cells: { leaf, layers: shown } };
  };

  const amounts = leaf.features.every((feature) => !feature.categorical);
  const binary = leaf.dtype === "bool" || (ranges && layers.every((layer) => isFlag(leaf, ranges[layer])));
  if (binary && width * height <= MOST_BOARD_CELLS && layers.length <= CATEGORY_COUNT) return [board(leaf, grid, at)];

  const brightest = Math.max(...layers.map((layer) => rangeOf(layer)[1]));
  const pixels = amounts && !binary && width * height > MOST_BOARD_CELLS && layers.every((l) => rangeOf(l)[0] >= 0);
  const gain = brightest <= 1 ? 255 : Math.min(1, 255 / brightest);
  if (pixels && (layers.length === 3 || grid.cellStride === 3)) {
    return Array.from({ length: layers.length / 3 }, (_, i) => {
      const rgb = layers.slice(3 * i, 3 * i + 3);
      const title = layers.length > 3 ? `${leaf.name} frame ${i}`.trim() : leaf.name;
      return map(title, rgb, (cell) => [
        at(cell, rgb[0]) * gain,
        at(cell, rgb[1]) * gain,
        at(cell, rgb[2]) * gain,
        255,
      ]);
    });
  }

  const [above, below] = [channelsOf(ACCENT), channelsOf(categoryColour(1))];
  return leaf.features.map(({ name, categorical }, layer) => {
    const reach = Math.max(...rangeOf(layer).map(Math.abs)) || 1;
    return map(name, [layer], (cell) => {
      const value = at(cell, layer);
      if (categorical) return [...channelsOf(categoryColour(value - 1)), value === 0 ? 0 : 255];
      if (pixels && leaf.dtype === "uint8" && brightest > 127) return [value, value, value, 255];
      return [...(value < 0 ? below : above), (255 * Math.abs(value)) / reach];
    });
  });
}

function isFlag(leaf: Leaf, [low, high]: [number, number]): boolean {
  return low >= 0 && high <= 1 && leaf.dtype.includes("int");
}

/** Things that share a cell are drawn as rings, so that none hides another. */
function board(leaf: Leaf, { width, height }: Grid, at: (cell: number, layer: number) => number): Panel {
  const layers = leaf.features.map((_, layer) => layer);
  const shapes: Shape[] = [];
  for (let cell = 0; cell < width * height; cell++) {
    const [x, y] = [cell % width, Math.floor(cell / width)];
    shapes.push({ type: "rect", x: x + 0.03, y: y + 0.03, width: 0.94, height: 0.94, fill: "faint" });
    const here = layers.filter((layer) => at(cell, layer) !== 0);
    here.forEach((layer, i) => {
      const radius = 0.38 * (1 - i / here.length);
      shapes.push({ type: "circle", x: x + 0.5, y: y + 0.5, radius, fill: categoryColour(layer) });
    });
  }
  const legend = leaf.features.map(({ name }, layer) => ({ label: name, colour: categoryColour(layer) }));
  return { title: leaf.name, width, height, shapes, legend, cells: { leaf, layers } };
}
