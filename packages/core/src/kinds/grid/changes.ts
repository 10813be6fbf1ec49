// Changes to a grid of layers, as things that appear, vanish, move or are altered.

import type { GridChange } from "@elsewise/client";
import type { Frame } from "@elsewise/gym";
import { paired } from "../spatial/pairing.ts";
import { type Cell, centreOf, flood, type GridLeaf, playerIn, type Population, regionsOf, valueAt } from "./things.ts";

/** A thing in one of the two frames. */
interface Piece {
  name: string;
  cells: number[];
}

export function gridChanges(
  leaf: GridLeaf,
  populations: Population[],
  before: Frame,
  after: Frame,
  changed: number[],
): GridChange[] {
  const { grid, name: part } = leaf;
  const players = [before, after].map((frame) => playerIn(leaf, populations, frame));
  const found: GridChange[] = [];
  const cellsOf = new Map<Cell | undefined, number[]>();
  const told = new Set<number>();

  for (const population of populations) {
    const swapped = changed.filter((cell) => population.nameAt(before, cell) !== population.nameAt(after, cell));
    swapped.forEach((cell) => told.add(cell));
    const sides = piecesOf(leaf, population, before, after, swapped);
    [before, after].forEach((frame, side) => {
      for (const { name, cells } of sides[side]) {
        const at = centreOf(grid, cells);
        const player = cells[0] === players[side] && population.isPlayerAt(frame, cells[0]);
        const thing = { name, part, cells: cells.length, ...(player && { player }) };
        found.push(side === 0 ? { kind: "vanish", ...thing, from: at } : { kind: "appear", ...thing, to: at });
        cellsOf.set(at, cells);
      }
    });
  }
  const changes = paired(found);
  for (const { kind, from } of changes) if (kind === "move") cellsOf.get(from)?.forEach((cell) => told.add(cell));

  // Every other layer says something of the thing in its cell, or else of the bare ground.
  const naming = populations.flatMap(({ layers }) => layers);
  const kinds = populations.find(({ binary }) => !binary);
  leaf.features.forEach(({ name: layer, categorical }, l) => {
    const read = (frame: Frame, cells: number[]): number =>
      categorical
        ? valueAt(leaf, frame, cells[0], l)
        : cells.reduce((sum, cell) => sum + valueAt(leaf, frame, cell, l), 0) / cells.length;
    const alter = (name: string, from: number[], to: number[], player: boolean): void => {
      const values: [number, number] = [read(before, from), read(after, to)];
      const where = { from: centreOf(grid, from), to: centreOf(grid, to), ...(player && { player }) };
      changes.push({ kind: "alter", name, part, cells: from.length, ...where, layer, values });
    };
    const groups = new Map<string, number[]>();
    for (const cell of changed) {
      const [was, is] = [valueAt(leaf, before, cell, l), valueAt(leaf, after, cell, l)];
      if (!differ(was, is)) continue;
      if (told.has(cell) && (kinds || naming.includes(l) || was === 0 || is === 0)) continue;
      const key = `${categorical ? `${was} ${is}` : Math.sign(is - was)}:${kinds?.nameAt(before, cell) ?? layer}`;
      if (!groups.get(key)?.push(cell)) groups.set(key, [cell]);
    }
    for (const [key, all] of groups) {
      const name = key.slice(key.indexOf(":") + 1);
      const regions = name === layer || kinds?.bodies ? regionsOf(grid, all) : all.map((cell) => [cell]);
      for (const cells of regions) alter(name, cells, cells, name !== layer && cells[0] === players[0]);
    }
    if (!kinds || naming.includes(l)) return;
    for (const { name, from, to, player } of changes.filter(({ kind }) => kind === "move")) {
      const [old, fresh] = [cellsOf.get(from), cellsOf.get(to)];
      if (old && fresh && Math.abs(read(before, old) - read(after, fresh)) > 1e-9) alter(name, old, fresh, !!player);
    }
  });

  const [old, fresh] = players.map((cell) => (cell === undefined ? undefined : centreOf(grid, [cell])));
  for (const change of changes) {
    const { from, to, player } = change;
    if (from && old && !player) change.from_player = [from[0] - old[0], from[1] - old[1]];
    if (to && fresh && !player) change.to_player = [to[0] - fresh[0], to[1] - fresh[1]];
  }
  return changes;
}

/** NaN equals itself here: a missing value that stays missing has not changed. */
export function differ(a: number, b: number): boolean {
  return a !== b && !Object.is(a, b);
}

/** The things that only the first frame has, and those that only the second has. */
function piecesOf(leaf: GridLeaf, population: Population, before: Frame, after: Frame, swapped: number[]): Piece[][] {
  const { nameAt, bodies } = population;
  const members = new Set(swapped);
  const sides = [before, after].map((frame) => {
    const seen = new Set<number>();
    return swapped.flatMap((cell) => {
      const name = seen.has(cell) ? undefined : nameAt(frame, cell);
      if (name === undefined) return [];
      const joins = (next: number): boolean => members.has(next) && nameAt(frame, next) === name;
      return [{ name, cells: bodies ? flood(leaf.grid, cell, seen, joins) : [cell] }];
    });
  });
  if (!bodies || sides[0].length * sides[1].length > 64) return sides;

  // A body that slid a little uncovers one strip and covers another; the whole of it tells how far it went.
  const whole = (frame: Frame, { name, cells }: Piece): number[] =>
    flood(leaf.grid, cells[0], new Set(), (cell) => nameAt(frame, cell) === name).sort((a, b) => a - b);
  for (const old of sides[0]) {
    for (const fresh of sides[1].filter(({ name }) => name === old.name)) {
      if (!sides[0].includes(old)) break;
      const [from, to] = [whole(before, old), whole(after, fresh)];
      if (from.length !== to.length || from.some((cell, i) => cell - from[0] !== to[i] - to[0])) continue;
      sides[0] = [...sides[0].filter(({ cells }) => !from.includes(cells[0])), { name: old.name, cells: from }];
      sides[1] = [...sides[1].filter(({ cells }) => !to.includes(cells[0])), { name: old.name, cells: to }];
    }
  }
  return sides;
}
