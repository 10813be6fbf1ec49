// How the things of a screen move from step to step: where each sort is in each row, and how it can change its course.

import type { Library } from "../../library/library.ts";
import type { Catalogue, Mover } from "./rules.ts";

/** Its y and x. NaN where it is not to be seen, and infinite where that is unknown or there are several. */
export type Place = [number, number];

export interface Motion extends Mover {
  /** By row of the library: y, then x. */
  places: Float32Array;
  /** By row: it is there, but mostly cut off or touching another. */
  obscured: Uint8Array;
  /** Along each axis: the longest usual step, and the largest usual change from one step to the next. */
  speed: Place;
  swerve: Place;
  /** For a slider, which is always there and moves along one axis, as a bat does: a row for each place that it has had. */
  track?: { axis: number; rows: Map<number, number> };
}

/** The shares of recorded steps that count as usual. Bounces are among the swerves, and must not count. */
const USUAL = { speed: 0.98, swerve: 0.8 };

/** A thing that is out of sight for no longer than this has only run together with another, or is cut off by the edge. */
const HIDDEN_STEPS = 3;
/** So has one that is to be seen in this share of all steps, for however long. */
const ALWAYS = 0.85;

/** A slider is moved at this share of its longest usual step. */
const PACE = 0.8;

const known = new WeakMap<Catalogue, Motion[]>();

export function motionsOf(library: Library, catalogue: Catalogue): Motion[] {
  const motions = known.get(catalogue) ?? [...catalogue.movers.values()].map((one) => learn(library, catalogue, one));
  known.set(catalogue, motions);
  return motions;
}

export function placeIn({ places }: Pick<Motion, "places">, row: number): Place {
  return [places[2 * row], places[2 * row + 1]];
}

export function isSeen([y]: Place): boolean {
  return Number.isFinite(y);
}

/** Whether a thing that has followed `from` until before this lag could follow `to` from it on. Both are by lag. */
export function canSwitch({ speed, swerve, share }: Motion, from: Place[], to: Place[], lag: number): boolean {
  if (lag + 2 >= Math.min(from.length, to.length)) return false;
  const course = [from[lag + 2], from[lag + 1], to[lag], ...(lag > 0 ? [to[lag - 1]] : [])];
  if (!course.every(isSeen)) {
    // What brings a thing back cannot be seen, so it must have been gone from both for about as long.
    if (share >= ALWAYS || !Number.isNaN(from[lag][0]) || !Number.isNaN(to[lag][0])) return false;
    const [one, other] = [from, to].map((way) => absenceAt(way, lag));
    return Math.min(one, other) > HIDDEN_STEPS && Math.abs(one - other) <= HIDDEN_STEPS;
  }
  return [0, 1].every((axis) => {
    const steps = course.slice(1).map((place, i) => place[axis] - course[i][axis]);
    const own = to[lag][axis] - to[lag + 1][axis];
    const spread = Math.max(...steps, own) - Math.min(...steps, own);
    return Math.abs(steps[1]) <= speed[axis] && spread <= swerve[axis];
  });
}

/**
 * The rows that take a slider from a place towards a course, which `courseAt` gives for each further step, until it is
 * within a step of that or the course ends. Nothing if it would pass where it has never been.
 */
export function slideOf(
  motion: Motion,
  from: Place,
  courseAt: (steps: number) => Place | undefined,
): { rows: number[]; arrives: boolean } | undefined {
  if (!motion.track || !isSeen(from)) return undefined;
  const { axis, rows: byPlace } = motion.track;
  const pace = PACE * motion.speed[axis];
  const rows: number[] = [];
  for (let at = from[axis], next; (next = courseAt(rows.length + 1));) {
    const way = isSeen(next) ? next[axis] - at : 0;
    if (isSeen(next) && Math.abs(way) <= pace) return { rows, arrives: true };
    const row = byPlace.get(Math.round(at + Math.sign(way) * Math.max(1, pace - 0.5)));
    if (row === undefined) return undefined;
    rows.push(row);
    at = placeIn(motion, row)[axis];
  }
  return { rows, arrives: false };
}

/** The course with the thing, wherever it is only hidden, at the place where it was last seen. */
export function withHidden({ share }: Motion, course: Place[]): Place[] {
  const whole = course.slice();
  for (let lag = course.length - 2, unseen = 0; lag >= 0; lag--) {
    unseen = Number.isNaN(course[lag][0]) ? unseen + 1 : 0;
    if (unseen > 0 && (unseen <= HIDDEN_STEPS || share >= ALWAYS)) whole[lag] = whole[lag + 1];
  }
  return whole;
}

/** For how many steps, up to this lag, the thing has been out of sight. */
function absenceAt(course: Place[], lag: number): number {
  let steps = 0;
  while (lag + steps < course.length && Number.isNaN(course[lag + steps][0])) steps++;
  return steps;
}

/** Whether two things are near enough to meet in the step before or after. */
export function mayMeet(one: Motion, a: Place, other: Motion, b: Place): boolean {
  const sizes = [one.height + other.height, one.width + other.width];
  const reach = (axis: number): number => sizes[axis] / 2 + Math.max(one.speed[axis], other.speed[axis]) + 1;
  return Math.abs(a[0] - b[0]) <= reach(0) && Math.abs(a[1] - b[1]) <= reach(1);
}

function learn({ count, cases }: Library, { paths, encounters }: Catalogue, mover: Mover): Motion {
  const places = new Float32Array(2 * count).fill(Infinity);
  const obscured = new Uint8Array(count);
  paths.rows.forEach((row, scene) => {
    places.fill(NaN, 2 * row, 2 * row + 2);
    for (let path = paths.starts[scene]; path < paths.starts[scene + 1]; path++) {
      if (paths.sorts[path] !== mover.sort) continue;
      obscured[row] = Number(!encounters.has(paths.keys[path]));
      const isFirst = Number.isNaN(places[2 * row]);
      places.set(isFirst ? paths.centres.subarray(2 * path, 2 * path + 2) : [Infinity, Infinity], 2 * row);
    }
  });
  const before = (row: number): number => cases.previous?.[row] ?? -1;
  const stepInto = (row: number, axis: number): number => places[2 * row + axis] - places[2 * before(row) + axis];
  const usual = (share: number, amountAt: (row: number, axis: number) => number): Place =>
    [0, 1].map((axis) => {
      const amounts = new Float64Array(count).map((_, row) => Math.abs(amountAt(row, axis)));
      const sorted = amounts.filter(Number.isFinite).sort();
      return sorted[Math.floor(share * sorted.length)] ?? 0;
    }) as Place;
  const swerve = usual(USUAL.swerve, (row, axis) => stepInto(row, axis) - stepInto(before(row), axis));
  const speed = usual(USUAL.speed, stepInto);
  if (mover.share < ALWAYS || Math.min(...speed) >= 1 || Math.max(...speed) < 1)
    return { ...mover, places, obscured, speed, swerve };
  const axis = Number(speed[1] > speed[0]);
  const line = paths.rows.filter((row) => Number.isFinite(places[2 * row]));
  // Where it looks a little out of line, something else is touching it.
  const across = Float64Array.from(line, (row) => places[2 * row + 1 - axis]).sort()[line.length >> 1];
  const offLine = (row: number): number => Math.abs(places[2 * row + 1 - axis] - across);
  const straightLast = line.sort((a, b) => offLine(b) - offLine(a));
  const rows = new Map(Array.from(straightLast, (row) => [Math.round(places[2 * row + axis]), row]));
  return { ...mover, places, obscured, speed, swerve, track: { axis, rows } };
}
