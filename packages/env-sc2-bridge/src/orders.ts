// The action space: one choice of order for each type of unit under the agent's command.

import { type MultiDiscrete, multiDiscrete } from "@elsewise/gym";
import { ABILITIES, ENEMY, NEUTRAL, PLAIN_MOVE, SELF } from "./protocol/codes.ts";
import type { Reply } from "./protocol/api.ts";
import type { Action, Unit, UnitTypeData } from "./protocol/world.ts";

export interface OrderOptions {
  /** The types under command, by the game's names. Defaults to those of the player's mobile units at the start. */
  units?: string[];
  /** Types that can be named as a target. Defaults to those of the enemies in sight at the start. */
  targets?: string[];
}

export interface Orders {
  space: MultiDiscrete;
  /** The ids of the types under command. */
  types: number[];
  /** The raw commands for one choice a type. An order with no units to give it to, or no target, is dropped. */
  actionsFor(choices: ArrayLike<number>, units: Unit[]): Action[];
}

/** How far a move order sends units, in world units. */
const STRIDE = 8;
const DIRECTIONS = { north: [0, 1], south: [0, -1], west: [-1, 0], east: [1, 0] };

interface Order {
  label: string;
  command(x: number, y: number, units: Unit[]): NonNullable<Action["action_raw"]>["unit_command"];
}

export function ordersOf(options: OrderOptions, data: Reply<"data">, atStart: Unit[]): Orders {
  const { units: types = [], abilities = [] } = data;
  const hasGeneralMove = abilities.some(({ ability_id, available }) => ability_id === ABILITIES.move && available);
  const inSight = (side: number): UnitTypeData[] =>
    types.filter(({ unit_id }) => atStart.some((unit) => unit.alliance === side && unit.unit_type === unit_id));
  const named = (name: string): UnitTypeData => {
    const type = types.find((known) => known.name === name);
    if (!type) throw new RangeError(`the game has no unit type "${name}"`);
    return type;
  };
  const commanded = options.units?.map(named) ?? inSight(SELF).filter((type) => type.movement_speed);
  if (commanded.length === 0) throw new RangeError("the player has no units that can move; name the types to command");

  const orders: Order[] = [
    { label: "stop", command: () => ({ ability_id: ABILITIES.stop }) },
    ...Object.entries(DIRECTIONS).map(([direction, [dx, dy]]): Order => ({
      label: `move ${direction}`,
      command: (x, y) => ({
        ability_id: hasGeneralMove ? ABILITIES.move : PLAIN_MOVE,
        target_world_space_pos: { x: Math.max(0, x + STRIDE * dx), y: Math.max(0, y + STRIDE * dy) },
      }),
    })),
    attack("the nearest enemy", (unit) => unit.alliance === ENEMY),
    ...(options.targets?.map(named) ?? inSight(ENEMY)).map(({ name, unit_id }) =>
      attack(
        `the ${name}`,
        (unit) => unit.unit_type === unit_id && (unit.alliance === ENEMY || unit.alliance === NEUTRAL),
      ),
    ),
  ];
  const labels = Object.fromEntries(orders.map(({ label }, i) => [i, label]));
  return {
    space: multiDiscrete(
      commanded.map(() => orders.length),
      { features: commanded.map(({ name = "" }) => ({ name, labels })) },
    ),
    types: commanded.map(({ unit_id = 0 }) => unit_id),
    actionsFor(choices, units) {
      const list = Array.from(choices);
      if (list.length !== commanded.length || !list.every((choice) => orders[choice])) {
        const needed = `${commanded.length} whole numbers from 0 to ${orders.length - 1}`;
        throw new RangeError(`an action must be ${needed}, but is [${list.join(", ")}]`);
      }
      return commanded.flatMap(({ unit_id }, i) => {
        const group = units.filter((unit) => unit.alliance === SELF && unit.unit_type === unit_id);
        if (group.length === 0) return [];
        const mean = (axis: "x" | "y"): number =>
          group.reduce((sum, { pos }) => sum + (pos?.[axis] ?? 0), 0) / group.length;
        const command = orders[list[i]].command(mean("x"), mean("y"), units);
        return command
          ? [{ action_raw: { unit_command: { ...command, unit_tags: group.map(({ tag = 0 }) => tag) } } }]
          : [];
      });
    },
  };
}

function attack(what: string, fits: (unit: Unit) => boolean): Order {
  return {
    label: `attack ${what}`,
    command(x, y, units) {
      const distance = ({ pos }: Unit): number => Math.hypot((pos?.x ?? 0) - x, (pos?.y ?? 0) - y);
      const [target] = units.filter(fits).sort((a, b) => distance(a) - distance(b));
      if (!target) return undefined;
      // A unit under the fog cannot be targeted, but its place can.
      return target.display_type === "Visible"
        ? { ability_id: ABILITIES.attack, target_unit_tag: target.tag }
        : { ability_id: ABILITIES.attack, target_world_space_pos: { x: target.pos?.x, y: target.pos?.y } };
    },
  };
}
