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
type Spot = [x: number, y: number];

const LEFT_EMPTY = `${CHANGED}80`;

/** A box keeps this share of the screen's width away from its thing. */
const MARGIN = 1 / 56;
/** What covers more than this share of the screen is scenery, and no box goes round it. */
const LARGEST_THING = 1 / 50;
/** How much of an older frame's things shows, from the latest of them to the oldest. */
const [LATEST_TRAIL, OLDEST_TRAIL] = [0.55, 0.25];
/** Dim things on black are brightened by this power, so that their trails can be seen. */
const GAMMA = 0.55;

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
  if (boxes.length === 0) return [];
  const pen = { type: "line", width: panel.width / 220, stroke: CHANGED } as const;
  const isClear = clearOfThings(panel, raster, pen.width);
  const outlines = boxes.flatMap(({ top, left, bottom, right, filled }) => {
    const corners = [left, right, right, left].map((x, i): Spot => [x, i < 2 ? top : bottom]);
    const strokes = corners.flatMap((corner, i) => strokesOf(corner, corners[(i + 1) % 4], isClear));
    return strokes.map((points): Shape => ({ ...pen, stroke: filled ? CHANGED : LEFT_EMPTY, points }));
  });
  const isOutside = ([x, y]: Spot): boolean =>
    isClear([x, y]) && !boxes.some((box) => overlap(box, { top: y, bottom: y, left: x, right: x }));
  const arrows = moves.flatMap((ends) => {
    const [from, to] = ends.map(([row, column]): Spot => [column + 0.5, row + 0.5]);
    const strokes = strokesOf(from, to, isOutside).filter(([a, b]) => lengthOf(a, b) > 4 * pen.width);
    return strokes.map((points, i): Shape => ({ ...pen, points, arrow: i === strokes.length - 1 }));
  });
  return [...outlines, ...arrows];
}

/** The stretches of a straight line on which the pen may be down. */
function strokesOf(from: Spot, to: Spot, isClear: (spot: Spot) => boolean): [Spot, Spot][] {
  const steps = Math.ceil(4 * lengthOf(from, to));
  const strokes: [Spot, Spot][] = [];
  for (let i = 0, down = false; i <= steps && steps > 0; i++) {
    const spot = from.map((start, axis) => start + (i / steps) * (to[axis] - start)) as Spot;
    const clear = isClear(spot);
    if (clear && down) strokes[strokes.length - 1][1] = spot;
    else if (clear) strokes.push([spot, spot]);
    down = clear;
  }
  return strokes;
}

function lengthOf(from: Spot, to: Spot): number {
  return Math.hypot(to[0] - from[0], to[1] - from[1]);
}

/** Whether no thing lies within `reach` of a spot. Scenery does not count, or nothing on it could be marked. */
function clearOfThings(panel: Panel, raster: Raster, reach: number): (spot: Spot) => boolean {
  const pixels = packed(raster);
  const ground = commonest(pixels);
  const shown = [...pixels.keys()].filter((cell) => pixels[cell] !== ground);
  const regions = regionsOf(panel, shown, "corners");
  const things = new Set(regions.filter(({ length }) => length <= LARGEST_THING * pixels.length).flat());
  const covers = (x: number, y: number): boolean =>
    x >= 0 && x < panel.width && things.has(Math.floor(y) * panel.width + Math.floor(x));
  return ([x, y]) => ![-reach, reach].some((side) => covers(x + side, y + side) || covers(x + side, y - side));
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
  const black = now
    .subarray(4 * shown.indexOf(ground))
    .subarray(0, 3)
    .every((value) => value === 0);
  if (black) raster.forEach((value, at) => (raster[at] = 255 * (value / 255) ** GAMMA));
  const title = `The last ${frames.length} frames together${black ? ", brightened" : ""}`;
  const { width, height, cells } = newest;
  const layers = frames.flatMap((frame) => frame.cells?.layers ?? []);
  return { title, width, height, raster, shapes: [], cells: { ...cells, layers }, trails: true };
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
