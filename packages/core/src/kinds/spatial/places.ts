// Where something is on a grid, and how far it went.

import { type Grid, isFine } from "@elsewise/gym";
import { counted, numeral } from "../../english/grammar.ts";
import type { Cell, SpatialLeaf } from "./cells.ts";

const REGIONS = [
  ["at the top left", "at the top", "at the top right"],
  ["on the left", "in the middle", "on the right"],
  ["at the bottom left", "at the bottom", "at the bottom right"],
];

/** A grid and its cells as they are drawn, which swaps the indices of one that is indexed by column first. */
export function asDrawn({ grid, features }: SpatialLeaf): { grid: Grid; cell<C extends Cell | undefined>(at: C): C } {
  if (!features.some(({ words }) => words?.transposed)) return { grid, cell: (at) => at };
  return { grid: { ...grid, height: grid.width, width: grid.height }, cell: (at) => at?.toReversed() as typeof at };
}

/** "two cells to its left", where "it" is the player. */
export function fromPlayer([down, right]: Cell): string {
  const [rows, columns] = [Math.abs(down), Math.abs(right)];
  const side = right < 0 ? "to its left" : "to its right";
  const far = (count: number): string => (count === 1 ? "just" : counted(count, "cell"));
  if (rows === 0) return columns === 0 ? "on its own cell" : `${far(columns)} ${side}`;
  if (columns === 0) return `${far(rows)} ${down < 0 ? "above" : "below"} it`;
  if (rows === 1 && columns === 1) return `just to its ${down < 0 ? "upper" : "lower"} ${right < 0 ? "left" : "right"}`;
  return `${counted(rows, "cell")} ${down < 0 ? "up" : "down"} and ${numeral(columns)} ${side}`;
}

/** Rows and columns count from 0 at the top left, as they do in the observation. */
export function onGrid(grid: Grid, [row, column]: Cell): string {
  return isFine(grid) ? region(grid, [row, column]) : `at row ${row}, column ${column}`;
}

/** One of nine: "at the top left". */
export function region(grid: Grid, [row, column]: Cell): string {
  return REGIONS[Math.floor((3 * row) / grid.height)][Math.floor((3 * column) / grid.width)];
}

/** "two cells further left". */
export function shift(from: Cell, to: Cell, unit: string): string {
  const [down, right] = [to[0] - from[0], to[1] - from[1]];
  const [vertical, horizontal] = [
    down < 0 ? "further up" : "further down",
    right < 0 ? "further left" : "further right",
  ];
  if (down === 0) return `${counted(Math.abs(right), unit)} ${horizontal}`;
  const rows = `${counted(Math.abs(down), unit)} ${vertical}`;
  return right === 0 ? rows : `${rows} and ${numeral(Math.abs(right))} ${horizontal}`;
}
