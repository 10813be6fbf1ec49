// The default pictures of spatial parts: a board of things, a colour image, or one map for each layer.

import { cellIndex, type Frame, type Grid, type Leaf } from "../layout.ts";
import { binaryBoard, labelledBoard, type Layers, nameOf, NOTHING } from "./boards.ts";
import { formatAge } from "./labels.ts";
import { ACCENT, CATEGORY_COUNT, categoryColour, channelsOf, coloursFor } from "./palette.ts";
import type { Panel, Ranges } from "./panel.ts";

const MOST_BOARD_CELLS = 32 * 32;
const MOST_KEYS = 24;
type Pixel = [red: number, green: number, blue: number, opacity: number];

/** A stack is shown frame by frame, oldest first. */
export function gridPanels(leaf: Leaf, grid: Grid, frame: Frame, ranges?: Ranges[number]): Panel[] {
  const at = (cell: number, layer: number): number => frame[cellIndex(leaf, grid, cell, layer)];
  const ages = leaf.features.map(({ age = 0 }) => age);
  const frames = [...new Set(ages)].sort((a, b) => b - a);
  return frames.flatMap((age) => {
    const layers = [...ages.keys()].filter((layer) => ages[layer] === age);
    const panels = framePanels({ leaf, grid, layers, at }, ranges);
    if (frames.length === 1) return panels;
    const titleOf = (title = ""): string =>
      [panels.length > 1 ? title : leaf.name, formatAge(age)].filter(Boolean).join(", ");
    return panels.map((panel) => ({ ...panel, title: titleOf(panel.title), age }));
  });
}

function framePanels(shown: Layers, ranges?: Ranges[number]): Panel[] {
  const { leaf, grid, layers, at } = shown;
  const small = grid.width * grid.height <= MOST_BOARD_CELLS;
  const rangeOf = (layer: number): [number, number] => ranges?.[layer] ?? [0, leaf.dtype === "uint8" ? 255 : 1];

  const labelled = layers.some((layer) => leaf.features[layer].labels);
  const binary = leaf.dtype === "bool" || (!labelled && ranges && layers.every((l) => isFlag(leaf, ranges[l])));
  const board = small && (binary && layers.length <= CATEGORY_COUNT ? binaryBoard(shown) : labelledBoard(shown));
  if (board) return [{ ...board, title: leaf.name, cells: { leaf, layers } }];

  const amounts = layers.every((layer) => !leaf.features[layer].categorical);
  const brightest = Math.max(...layers.map((layer) => rangeOf(layer)[1]));
  const pixels = amounts && !binary && !small && layers.every((layer) => rangeOf(layer)[0] >= 0);
  const gain = brightest <= 1 ? 255 : Math.min(1, 255 / brightest);
  if (pixels && layers.length % 3 === 0 && (layers.length === 3 || grid.cellStride === 3)) {
    return Array.from({ length: layers.length / 3 }, (_, i) => {
      const [red, green, blue] = layers.slice(3 * i, 3 * i + 3);
      const title = layers.length > 3 ? `${leaf.name} frame ${i}`.trim() : leaf.name;
      const pixel = (cell: number): Pixel => [at(cell, red) * gain, at(cell, green) * gain, at(cell, blue) * gain, 255];
      return mapOf({ ...shown, layers: [red, green, blue] }, title, pixel);
    });
  }

  const [above, below] = [channelsOf(ACCENT), channelsOf(categoryColour(1))];
  return layers.map((layer) => {
    if (leaf.features[layer].categorical) return categoryMap(shown, layer);
    const reach = Math.max(...rangeOf(layer).map(Math.abs)) || 1;
    return mapOf({ ...shown, layers: [layer] }, nameOf(leaf, layer), (cell) => {
      const value = at(cell, layer);
      if (pixels && leaf.dtype === "uint8" && brightest > 127) return [value, value, value, 255];
      return [...(value < 0 ? below : above), (255 * Math.abs(value)) / reach];
    });
  });
}

/** The legend has the categories that are in sight. An unlabelled 0 is taken for an empty cell. */
function categoryMap(shown: Layers, layer: number): Panel {
  const { leaf, layers, at } = shown;
  const [{ labels }, name] = [leaf.features[layer], nameOf(leaf, layer)];
  const colourOf = coloursFor(labels);
  const isEmpty = (id: number): boolean => (labels?.[id] ? NOTHING.test(labels[id]) : id === 0 || !Number.isFinite(id));
  const seen = new Map<number, Pixel>();
  const panel = mapOf({ ...shown, layers: [layer] }, name, (cell) => {
    const id = at(cell, layer);
    const pixel = seen.get(id) ?? [...channelsOf(colourOf(id)), isEmpty(id) ? 0 : 255];
    seen.set(id, pixel);
    return pixel;
  });
  const ids = [...seen.keys()].filter((id) => !isEmpty(id)).sort((a, b) => a - b);
  const legend = ids.slice(0, MOST_KEYS).map((id) => ({
    label: layers.length === 1 && labels?.[id] ? labels[id] : `${name}: ${labels?.[id] ?? id}`,
    colour: colourOf(id),
  }));
  if (ids.length > MOST_KEYS) legend.push({ label: `${name}: ${ids.length - MOST_KEYS} more`, colour: "faint" });
  return { ...panel, legend };
}

function mapOf(
  { leaf, grid: { width, height }, layers }: Layers,
  title: string,
  pixel: (cell: number) => Pixel,
): Panel {
  const raster = new Uint8ClampedArray(width * height * 4);
  for (let cell = 0; cell < width * height; cell++) raster.set(pixel(cell), cell * 4);
  return { title, width, height, shapes: [], raster, cells: { leaf, layers } };
}

function isFlag(leaf: Leaf, [low, high]: [number, number]): boolean {
  return low >= 0 && high <= 1 && leaf.dtype.includes("int");
}
