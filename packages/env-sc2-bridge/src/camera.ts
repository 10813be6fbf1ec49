// Keeps the agent's units on the screen. The game's camera stays where it is put, however far they walk.

import { SELF } from "./protocol/codes.ts";
import type { Action, Observation, Unit } from "./protocol/world.ts";

type Axis = "x" | "y";
type Point = Partial<Record<Axis, number>>;

export interface Frame {
  /** What the screen spans, in world units. */
  span: Record<Axis, number>;
  /** The playable area. */
  area: { p0?: Point; p1?: Point };
  /** The types of the units to follow. */
  types: number[];
}

/** In world units: about as far as a unit walks in a step. */
const MARGIN = 2;
/** A move that is no longer than this is not worth its jolt. */
const SLACK = 0.5;
const AXES = ["x", "y"] as const;

/** The action that brings the units back to the middle, once one of them nears an edge that has more map beyond it. */
export function cameraMove({ span, area, types }: Frame, observation: Observation | undefined): Action[] {
  const { player, units = [] } = observation?.raw_data ?? {};
  const army = units.filter(({ alliance, unit_type = 0 }) => alliance === SELF && types.includes(unit_type));
  if (!player?.camera || army.length === 0) return [];
  const now = { x: player.camera.x ?? 0, y: player.camera.y ?? 0 };
  const shown = gathered(army, span);
  const [x, y] = AXES.map((axis) => {
    const [least, most] = boundsOf(shown, axis);
    const [low, high] = [area.p0?.[axis] ?? -Infinity, area.p1?.[axis] ?? Infinity];
    const half = span[axis] / 2;
    const isInView =
      least >= Math.max(low, now[axis] - half + MARGIN) && most <= Math.min(high, now[axis] + half - MARGIN);
    if (isInView) return now[axis];
    return high - low <= span[axis]
      ? (low + high) / 2
      : Math.max(low + half, Math.min(high - half, (least + most) / 2));
  });
  if (Math.max(Math.abs(x - now.x), Math.abs(y - now.y)) <= SLACK) return [];
  return [{ action_raw: { camera_move: { center_world_space: { x, y } } } }];
}

/** All the units if they fit on one screen, and otherwise those around the one that has the most around it. */
function gathered(army: Unit[], span: Frame["span"]): Unit[] {
  const fits = AXES.every((axis) => boundsOf(army, axis).reduce((least, most) => most - least) <= span[axis] - MARGIN);
  if (fits) return army;
  const isNear = (a: Unit, b: Unit): boolean =>
    AXES.every((axis) => Math.abs((a.pos?.[axis] ?? 0) - (b.pos?.[axis] ?? 0)) <= Math.max(0, span[axis] / 2 - MARGIN));
  const groups = army.map((unit) => army.filter((other) => isNear(unit, other)));
  return groups.reduce((largest, group) => (group.length > largest.length ? group : largest));
}

function boundsOf(units: Unit[], axis: Axis): [least: number, most: number] {
  const places = units.map(({ pos }) => pos?.[axis] ?? 0);
  return [Math.min(...places), Math.max(...places)];
}
