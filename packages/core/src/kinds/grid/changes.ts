// Changes to a grid of layers, as things that appear, vanish, move or are altered.

import type { Change, GridChange } from "@elsewise/client";
import { type Frame, regionAt, regionsOf } from "@elsewise/gym";
import { differ } from "../../library/odiff.ts";
import { type Cell, centreOf, changedCells, type SpatialLeaf, valueAt } from "../spatial/cells.ts";
import { paired } from "../spatial/pairing.ts";
import { playerIn, type Population, populationsOf } from "./things.ts";

/** A thing in one of the two frames. */
interface Piece {
  name: string;
  cells: number[];
}

export function gridChanges(leaf: SpatialLeaf, before: Frame, after: Frame): GridChange[] {
  const changed = changedCells(leaf, before, after);
  if (changed.length === 0) return [];
  const populations = populationsOf(leaf, [before, after]);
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
  const categories = populations.find(({ binary }) => !binary);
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
      if (told.has(cell) && (categories || naming.includes(l) || was === 0 || is === 0)) continue;
      const key = `${categorical ? `${was} ${is}` : Math.sign(is - was)}:${categories?.nameAt(before, cell) ?? layer}`;
      if (!groups.get(key)?.push(cell)) groups.set(key, [cell]);
    }
    for (const [key, all] of groups) {
      const name = key.slice(key.indexOf(":") + 1);
      const regions =
        name === layer || categories?.bodies ? regionsOf(grid, all, "corners") : all.map((cell) => [cell]);
      for (const cells of regions) alter(name, cells, cells, name !== layer && cells[0] === players[0]);
    }
    if (!categories || naming.includes(l)) return;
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

/** The changes, with each new place told from where the player stands in this frame. */
export function seenFromPlayer(leaf: SpatialLeaf, changes: readonly Change[], frame: Frame): readonly Change[] {
  const cell = playerIn(leaf, populationsOf(leaf, [frame]), frame);
  if (cell === undefined) return changes;
  const [row, column] = centreOf(leaf.grid, [cell]);
  return changes.map((change) =>
    change.kind !== "feature" && change.to && change.to_player
      ? { ...change, to_player: [change.to[0] - row, change.to[1] - column] }
      : change,
  );
}

/** The things that only the first frame has, and those that only the second has. */
function piecesOf(
  leaf: SpatialLeaf,
  population: Population,
  before: Frame,
  after: Frame,
  swapped: number[],
): Piece[][] {
  const { nameAt, bodies } = population;
  const sides = [before, after].map((frame) => {
    const names = new Map(swapped.map((cell) => [cell, nameAt(frame, cell)]));
    const filled = swapped.filter((cell) => names.get(cell) !== undefined);
    const regions = regionsOf(leaf.grid, filled, "corners", (a, b) => bodies && names.get(a) === names.get(b));
    return regions.map((cells): Piece => ({ name: names.get(cells[0]) ?? "", cells }));
  });
  if (!bodies || sides[0].length * sides[1].length > 64) return sides;

  // A body that slid a little uncovers one strip and covers another; the whole of it tells how far it went.
  const whole = (frame: Frame, { name, cells }: Piece): number[] =>
    regionAt(leaf.grid, cells[0], "corners", (cell) => nameAt(frame, cell) === name).sort((a, b) => a - b);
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
