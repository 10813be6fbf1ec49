// Screens: marks that stand clear of the things that they mark, and a whole stack of frames as one picture.

import { regionAt, regionsOf } from "../regions.ts";
import type { Shape } from "../scene.ts";
import { CHANGED } from "./palette.ts";
import type { Panel, Raster } from "./panel.ts";

/** In pixels, from the outer edge of the first to that of the last. */
export interface Box {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

type Point = [row: number, column: number];

/** A box keeps this share of the screen's width away from its thing. */
const MARGIN = 1 / 56;
/** What covers more than this share of the screen is scenery, and no box goes round it. */
const LARGEST_THING = 1 / 50;
/** How much of an older frame's things shows, from the latest of them to the oldest. */
const [LATEST_TRAIL, OLDEST_TRAIL] = [0.55, 0.25];

/** A box round each changed thing, whole, and round each place that one has left. None crosses another. */
export function boxesAround(panel: Panel, raster: Raster, changed: number[]): (Box & { filled: boolean })[] {
  const { width, height } = panel;
  const pixels = packed(raster);
  const ground = commonest(pixels);
  const [cells, scenery] = [new Set<number>(), new Set<number>()];
  for (const cell of changed) {
    if (cells.has(cell)) continue;
    const known = pixels[cell] === ground || scenery.has(cell);
    const thing = known ? [cell] : regionAt(panel, cell, "corners", (other) => pixels[other] !== ground);
    for (const member of thing) (thing.length > LARGEST_THING * pixels.length ? scenery : cells).add(member);
    cells.add(cell);
  }
  const margin = Math.max(1, MARGIN * width);
  const boxes: (Box & { filled: boolean })[] = [];
  for (const region of regionsOf(panel, cells, "corners")) {
    const [rows, columns] = [region.map((cell) => Math.floor(cell / width)), region.map((cell) => cell % width)];
    let box = {
      top: rows.reduce((a, b) => Math.min(a, b), height) - margin,
      left: columns.reduce((a, b) => Math.min(a, b), width) - margin,
      bottom: rows.reduce((a, b) => Math.max(a, b)) + 1 + margin,
      right: columns.reduce((a, b) => Math.max(a, b)) + 1 + margin,
      filled: region.some((cell) => pixels[cell] !== ground),
    };
    for (let i; (i = boxes.findIndex((other) => overlap(box, other))) >= 0;) {
      const [other] = boxes.splice(i, 1);
      box = { ...union(box, other), filled: box.filled || other.filled };
    }
    boxes.push(box);
  }
  return boxes;
}

/** The boxes, faint where they are empty, and an arrow between two of them for each move. */
export function screenMarks(panel: Panel, raster: Raster, changed: number[], moves: [Point, Point][]): Shape[] {
  const boxes = boxesAround(panel, raster, changed);
  const pen = { type: "line", width: panel.width / 220, stroke: CHANGED } as const;
  const outlines = boxes.map(({ top, left, bottom, right, filled }): Shape => {
    const [xs, ys] = [
      [left, right, right, left, left],
      [top, top, bottom, bottom, top],
    ];
    return { ...pen, ...(!filled && { stroke: `${CHANGED}80` }), points: xs.map((x, i) => [x, ys[i]]) };
  });
  const arrows = moves.flatMap(([from, to]): Shape[] => {
    const way = Array.from({ length: 101 }, (_, i) =>
      [1, 0].map((axis) => 0.5 + from[axis] + (i / 100) * (to[axis] - from[axis])),
    ) as [number, number][];
    const clear = way.filter(([x, y]) => !boxes.some((box) => overlap(box, { top: y, bottom: y, left: x, right: x })));
    const [tail, head] = [clear[0], clear[clear.length - 1]];
    const fits = clear.length > 1 && Math.hypot(head[0] - tail[0], head[1] - tail[1]) > 4 * pen.width;
    return fits ? [{ ...pen, arrow: true, points: [tail, head] }] : [];
  });
  return [...outlines, ...arrows];
}

/** The frames of a stack, oldest first, as one: the newest, with the things of the others as fading trails. */
export function trailsOf(frames: Panel[]): Panel | undefined {
  const newest = frames[frames.length - 1];
  const rasters = frames.flatMap(({ raster }) => (raster ? [raster] : []));
  if (frames.length < 2 || rasters.length < frames.length || !newest.cells) return undefined;
  const now = rasters[rasters.length - 1];
  const [raster, shown] = [now.slice(), packed(now)];
  const ground = commonest(shown);
  rasters.slice(0, -1).forEach((older, i) => {
    const strength = OLDEST_TRAIL + ((LATEST_TRAIL - OLDEST_TRAIL) * (i + 1)) / (rasters.length - 1);
    packed(older).forEach((pixel, cell) => {
      if (pixel === ground || shown[cell] !== ground) return;
      for (let at = 4 * cell; at < 4 * cell + 4; at++) raster[at] = now[at] + strength * (older[at] - now[at]);
    });
  });
  const { width, height, cells } = newest;
  const layers = frames.flatMap((frame) => frame.cells?.layers ?? []);
  return { width, height, raster, shapes: [], cells: { ...cells, layers }, trails: true };
}

function packed(raster: Raster): Uint32Array {
  return new Uint32Array(raster.buffer, raster.byteOffset, raster.length / 4);
}

function commonest(pixels: Uint32Array): number {
  const counts = new Map<number, number>();
  for (let i = 0; i < pixels.length; i += 7) counts.set(pixels[i], (counts.get(pixels[i]) ?? 0) + 1);
  return [...counts].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
}

function overlap(a: Box, b: Box): boolean {
  return a.top <= b.bottom && b.top <= a.bottom && a.left <= b.right && b.left <= a.right;
}

function union(a: Box, b: Box): Box {
  return {
    top: Math.min(a.top, b.top),
    left: Math.min(a.left, b.left),
    bottom: Math.max(a.bottom, b.bottom),
    right: Math.max(a.right, b.right),
  };
}
