// Connected regions of a grid. A cell is `y * width + x`.

import type { Grid } from "./layout.ts";

type Size = Pick<Grid, "height" | "width">;

/** Whether cells must share a side to touch, or a corner is enough. */
export type Touch = "sides" | "corners";

/** Flood fill: `start`, then each cell that touches the region and that `claim` takes. It must take a cell only once. */
function flood({ height, width }: Size, start: number, touch: Touch, claim: (cell: number) => boolean): number[] {
  const cells = [start];
  for (const cell of cells) {
    const row = Math.floor(cell / width);
    const column = cell % width;
    for (let y = Math.max(0, row - 1); y <= Math.min(height - 1, row + 1); y++) {
      for (let x = Math.max(0, column - 1); x <= Math.min(width - 1, column + 1); x++) {
        const touches = touch === "corners" || y === row || x === column;
        if (touches && claim(y * width + x)) cells.push(y * width + x);
      }
    }
  }
  return cells;
}

/** `start`, and the cells that belong and are connected to it. */
export function regionAt(grid: Size, start: number, touch: Touch, belongs: (cell: number) => boolean): number[] {
  const seen = new Set([start]);
  return flood(grid, start, touch, (cell) => {
    if (seen.has(cell) || !belongs(cell)) return false;
    seen.add(cell);
    return true;
  });
}

/** Splits cells into connected regions, each of cells that are alike. A region begins with the first of its cells. */
export function regionsOf(
  grid: Size,
  cells: Iterable<number>,
  touch: Touch,
  alike: (a: number, b: number) => boolean = () => true,
): number[][] {
  const open = new Set(cells);
  const regions: number[][] = [];
  for (const start of open) {
    open.delete(start);
    regions.push(flood(grid, start, touch, (cell) => open.has(cell) && alike(start, cell) && open.delete(cell)));
  }
  return regions;
}
