// Which screens are possible.

import { cameraOver, pixelsOf } from "../draw.ts";
import { ENEMY, SELF } from "../protocol/codes.ts";
import { FIELD, type Kind, POST, ROSTER } from "../stand-in/roster.ts";
import type { Sight, Thing } from "./things.ts";

const WHOLE_FIELD = cameraOver(0, 0, FIELD, FIELD, [FIELD, FIELD]);

const place = ({ x, y }: Thing): string => `row ${Math.floor(y)}, column ${Math.floor(x)}`;

/** What holds on any map: a cell that shows anything of a unit says whose it is. */
export function layerViolations({ things }: Sight): string[] {
  const strays = things.filter(({ side }) => !(Number.isInteger(side) && side >= SELF && side <= ENEMY));
  return strays.map((thing) => `the cells at ${place(thing)} belong to no side`);
}

/** The rules of the stand-in game's Assault scenario, for a frame on which the player can still act. */
export function assaultViolations({ things }: Sight): string[] {
  const faults = things.flatMap((thing) => {
    const kind = ROSTER.find(({ id }) => id === thing.type);
    if (!kind) return [`the cells at ${place(thing)} are no unit of the scenario`];
    const fault =
      (!isWhole(thing, kind) && "is not one whole unit") ||
      (!kind.sides.includes(thing.side) && "is on a side that has no such unit") ||
      (thing.health?.some((level, _, [first]) => level !== first) && "has uneven health") ||
      (thing.health?.some((level) => level <= 0 || level > 255) && "has impossible health");
    return fault ? [`the ${kind.name} at ${place(thing)} ${fault}`] : [];
  });
  for (const kind of ROSTER.filter(({ unique }) => unique)) {
    const count = things.filter(({ type }) => type === kind.id).length;
    if (count > 1) faults.push(`the ${kind.name} is there ${count} times`);
    if (count === 0 && kind === POST) faults.push(`the ${kind.name} is missing`);
  }
  if (!things.some(({ side }) => side === SELF)) faults.push("the player has no units");
  return faults;
}

/** Whether the cells are exactly those that the stand-in game draws for a unit of that kind. */
export function isWhole({ cells, x, y }: Thing, { radius }: Kind): boolean {
  const inside = Math.min(x, y, FIELD - x, FIELD - y) > Math.floor(radius) && x % 1 === 0.5 && y % 1 === 0.5;
  const footprint = pixelsOf({ pos: { x, y: FIELD - y }, radius }, WHOLE_FIELD);
  return inside && footprint.length === cells.length && footprint.every((cell, i) => cell === cells[i]);
}
