// The way of a slider through a changed past: as near as its speed allows to where it is wanted, and just where it was
// whenever something is at its rail.

import type { Motion, Rail } from "./motion.ts";

/** One step, with places along the rail. */
export interface Waypoint {
  /** Where the scene of that step has it, and had it in the step before. */
  shown: number;
  came: number;
  wanted: number;
  pinned: boolean;
}

/** A slider is moved at this share of its longest usual step. */
const PACE = 0.8;

/**
 * Its place at each step, from where the first shows it to where the last wants it. Nothing if it cannot get to where
 * it is pinned in time.
 */
export function steer({ speed }: Motion, { axis, scenes }: Rail, waypoints: Waypoint[]): number[] | undefined {
  const pace = Math.max(1, Math.floor(PACE * speed[axis]));
  const [low, high] = [-Infinity, Infinity].map((bound) => waypoints.map(() => bound));
  for (let i = waypoints.length - 1; i >= 0; i--) {
    const { shown, wanted, pinned } = waypoints[i];
    if (pinned) [low[i], high[i]] = [shown, shown];
    else if (i === waypoints.length - 1) [low[i], high[i]] = [wanted, wanted];
    else [low[i], high[i]] = [low[i + 1] - pace, high[i + 1] + pace];
  }

  // A recorded step is possible at any speed, so it may stay as it is shown wherever that leads on.
  const leadsOn = waypoints.map(() => true);
  for (let i = waypoints.length - 2; i >= 0; i--) {
    const { shown } = waypoints[i];
    const isWithin = shown >= low[i + 1] - pace && shown <= high[i + 1] + pace;
    leadsOn[i] = isWithin || (waypoints[i + 1].came === shown && leadsOn[i + 1]);
  }

  const way = [waypoints[0].shown];
  for (let i = 1; i < waypoints.length; i++) {
    const { shown, came, wanted, pinned } = waypoints[i];
    const at = way[i - 1];
    const canShow = at === came || Math.abs(shown - at) <= pace;
    if (pinned && !canShow) return undefined;
    if (pinned || Number.isNaN(at) || (canShow && wanted === shown && leadsOn[i])) {
      way.push(shown);
      continue;
    }
    const towards = Math.max(low[i], Math.min(high[i], wanted));
    const place = Math.round(Math.max(at - pace, Math.min(at + pace, towards)));
    const visited = [place, place - 1, place + 1].find((one) => scenes.has(one));
    if (visited === undefined) return undefined;
    way.push(visited);
  }
  return way;
}
