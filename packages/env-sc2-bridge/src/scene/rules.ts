// Which screens are possible.

import { ENEMY, SELF } from "../protocol/codes.ts";
import { POST, ROSTER } from "../stand-in/roster.ts";
import type { Sight, Thing } from "./things.ts";
import { kindOf } from "./units.ts";

const place = ({ x, y }: Thing): string => `row ${Math.floor(y)}, column ${Math.floor(x)}`;

/** What holds on any map: a cell that shows anything of a unit says whose it is. */
export function layerViolations({ things }: Sight): string[] {
  const strays = things.filter(({ side }) => !(Number.isInteger(side) && side >= SELF && side <= ENEMY));
  return strays.map((thing) => `the cells at ${place(thing)} belong to no side`);
}

/** The rules of the stand-in game's Assault scenario, for the units of a frame on which the player can still act. */
export function assaultViolations({ things }: Sight): string[] {
  const faults = things.flatMap((thing) => {
    const kind = kindOf(thing);
    if (!kind) return [`the cells at ${place(thing)} are no unit of the scenario`];
    const fault =
      (!thing.whole && "is not a whole unit") ||
      (!kind.sides.includes(thing.side) && "is on a side that has no such unit") ||
      (thing.health !== undefined && (thing.health <= 0 || thing.health > 255) && "has impossible health");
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
