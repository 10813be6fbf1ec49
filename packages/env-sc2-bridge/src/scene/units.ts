// Takes a screen of the stand-in game apart into units, which stand anywhere and may hide parts of each other.

import { cameraOver, pixelsOf } from "../draw.ts";
import { FIELD, GRAIN, type Kind, ROSTER } from "../stand-in/roster.ts";
import type { Sight, Thing } from "./things.ts";

/** The cells that a unit covers, as [columns, rows] from the cell of its centre, and a centre that gives them. */
interface Footprint {
  offsets: [number, number][];
  x: number;
  y: number;
}

const WHOLE_FIELD = cameraOver(0, 0, FIELD, FIELD, [FIELD, FIELD]);
const MIDDLE = FIELD / 2;
const footprintsByRadius = new Map<number, Footprint[]>();

export const kindOf = ({ type }: Thing): Kind | undefined => ROSTER.find(({ id }) => id === type);

/** The sight with one whole thing for each unit. Cells that no unit accounts for are left as things that are not whole. */
export function withUnits(sight: Sight): Sight {
  const owners = Array<Thing | undefined>(FIELD * FIELD);
  for (const thing of sight.things) for (const cell of thing.cells) owners[cell] = thing;
  const open = new Uint8Array(FIELD * FIELD).fill(1);
  const things = sight.things
    .toSorted((a, b) => b.cells.length - a.cells.length)
    .flatMap((thing) => {
      const kind = kindOf(thing);
      const units: Thing[] = [];
      for (;;) {
        const cells = thing.cells.filter((cell) => open[cell]);
        if (cells.length === 0) return units;
        const unit = kind && largestUnitOn({ ...thing, cells }, kind, owners, open);
        if (!unit) return [...units, { ...thing, cells }];
        for (const cell of unit.cells) open[cell] = 0;
        units.push(unit);
      }
    });
  return { ...sight, things };
}

/**
 * Of the units that cover the thing's first cell, the one that shows in the most open cells. Each other cell of its
 * footprint must hold something that could lie on top of it, which is any unit that is no larger.
 */
function largestUnitOn(thing: Thing, kind: Kind, owners: (Thing | undefined)[], open: Uint8Array): Thing | undefined {
  const [column, row] = [thing.cells[0] % FIELD, Math.floor(thing.cells[0] / FIELD)];
  const isAlike = ({ side, type, health }: Thing): boolean =>
    side === thing.side && type === thing.type && health === thing.health;
  const showing = ({ offsets }: Footprint, left: number, top: number): number[] => {
    const cells: number[] = [];
    for (const [dx, dy] of offsets) {
      const cell = (top + dy) * FIELD + left + dx;
      const owner = left + dx >= 0 && left + dx < FIELD ? owners[cell] : undefined;
      if (!owner) return [];
      if (!isAlike(owner)) {
        if ((kindOf(owner)?.radius ?? Infinity) > kind.radius) return [];
      } else if (open[cell]) cells.push(cell);
    }
    return cells;
  };
  let best: Thing | undefined;
  for (const footprint of footprintsOf(kind.radius)) {
    for (const [dx, dy] of footprint.offsets) {
      const cells = showing(footprint, column - dx, row - dy);
      if (cells.length <= (best?.cells.length ?? 0)) continue;
      const [x, y] = [column - dx + footprint.x, row - dy + footprint.y];
      best = { ...thing, cells, x, y, span: 2 * kind.radius, whole: true };
      if (cells.length === footprint.offsets.length && cells.length >= thing.cells.length) return best;
    }
  }
  return best;
}

/** Every footprint that the game can draw for a radius, largest first. */
function footprintsOf(radius: number): Footprint[] {
  let footprints = footprintsByRadius.get(radius);
  if (footprints) return footprints;
  const distinct = new Map<string, Footprint>();
  for (let step = 0; step < GRAIN * GRAIN; step++) {
    const [x, y] = [(step % GRAIN) / GRAIN, Math.floor(step / GRAIN) / GRAIN];
    const cells = pixelsOf({ pos: { x: MIDDLE + x, y: MIDDLE - y }, radius }, WHOLE_FIELD);
    const offsets = cells.map((cell): [number, number] => [(cell % FIELD) - MIDDLE, Math.floor(cell / FIELD) - MIDDLE]);
    distinct.set(String(cells.map((cell) => cell - cells[0])), { offsets, x, y });
  }
  footprints = [...distinct.values()].sort((a, b) => b.offsets.length - a.offsets.length);
  footprintsByRadius.set(radius, footprints);
  return footprints;
}
