// Marks on a grid's picture: an outline round the cells that differ, and an arrow for each thing that moved.

import { cellIndex, type Frame, isFine } from "../layout.ts";
import type { Shape } from "../scene.ts";
import { CHANGED } from "./palette.ts";
import type { Panel } from "./panel.ts";
import { screenMarks } from "./screens.ts";

/** A thing of one part of the observation went from one `[row, column]` to another. */
export interface Move {
  part: string;
  from: [number, number];
  to: [number, number];
  /** The same in each frame of a stack, oldest first. */
  from_path?: ([number, number] | null)[];
  to_path?: ([number, number] | null)[];
}

/** The moves among an answer's changes. */
export function movesIn(changes: readonly { kind: string; from?: unknown; to?: unknown }[]): Move[] {
  return changes.filter(
    (change): change is typeof change & Move => change.kind === "move" && [change.from, change.to].every(Array.isArray),
  );
}

/** A picture of pixels, where a map of categories or one layer among many is not. */
export function isScreen({ cells, raster }: Panel): boolean {
  if (!raster || !cells?.leaf.grid || !isFine(cells.leaf.grid)) return false;
  const newest = cells.leaf.features.filter(({ age }) => !age);
  return [1, 3].includes(newest.length) && newest.every(({ categorical }) => !categorical);
}

/** The cells in which the layers that the panel shows differ. */
export function changedCellsOf({ cells }: Panel, frame: Frame, against: Frame): number[] {
  const grid = cells?.leaf.grid;
  if (!cells || !grid) return [];
  return [...Array(grid.width * grid.height).keys()].filter((cell) =>
    cells.layers.some((layer) => {
      const index = cellIndex(cells.leaf, grid, cell, layer);
      return !Object.is(frame[index], against[index]);
    }),
  );
}

export function outlineChanges(panel: Panel, frame: Frame, against: Frame, moves: Move[] = []): Panel {
  const grid = panel.cells?.leaf.grid;
  if (!panel.cells || !grid) return panel;
  const { leaf, layers } = panel.cells;
  const changed = changedCellsOf(panel, frame, against);
  if (panel.raster && isScreen(panel)) {
    const own = moves.filter(({ part }) => part === leaf.name).flatMap((move) => endsOf(move, panel.age));
    return { ...panel, shapes: [...panel.shapes, ...screenMarks(panel, panel.raster, changed, own)] };
  }
  const inside = (y: number, x: number): boolean => x >= 0 && x < grid.width && y >= 0 && y < grid.height;
  // On a fine grid an outline would hide the thing that it marks, so it keeps a cell away.
  const margin = isFine(grid) ? [-1, 0, 1] : [0];
  const marked = new Uint8Array(grid.width * grid.height);
  changed.forEach((cell) => {
    const [y, x] = [Math.floor(cell / grid.width), cell % grid.width];
    for (const down of margin) {
      for (const right of margin) if (inside(y + down, x + right)) marked[cell + down * grid.width + right] = 1;
    }
  });
  const differs = (y: number, x: number): boolean => inside(y, x) && marked[y * grid.width + x] === 1;
  // A map of one layer among several is drawn small.
  const strokes = layers.length === 1 && leaf.features.length > 1 ? 60 : isFine(grid) ? 190 : 130;
  const pen = { type: "line", width: grid.width / strokes, stroke: CHANGED } as const;
  const marks: Shape[] = [];
  for (let y = 0; y <= grid.height; y++) {
    for (let x = 0; x <= grid.width; x++) {
      if (differs(y, x) !== differs(y - 1, x))
        marks.push({
          ...pen,
          points: [
            [x, y],
            [x + 1, y],
          ],
        });
      if (differs(y, x) !== differs(y, x - 1))
        marks.push({
          ...pen,
          points: [
            [x, y],
            [x, y + 1],
          ],
        });
    }
  }
  for (const { part, from, to } of moves) {
    if (part !== leaf.name || !(differs(...from) || differs(...to))) continue;
    // The head stops short of the thing, which it would otherwise cover.
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    const reach = 1 - Math.min(0.5, (isFine(grid) ? 3 : 0.55) / length);
    const head = from.map((start, axis) => start + reach * (to[axis] - start));
    marks.push({ ...pen, arrow: true, points: [from, head].map(([y, x]) => [x + 0.5, y + 0.5]) });
  }
  return { ...panel, shapes: [...panel.shapes, ...marks] };
}

/** Where a move starts and ends in the frame of that age, if the thing is seen there on both sides. */
function endsOf(move: Move, age = 0): [Move["from"], Move["to"]][] {
  const [from, to] = [move.from_path ?? [move.from], move.to_path ?? [move.to]].map((path) => path.at(-1 - age));
  return from && to ? [[from, to]] : [];
}
