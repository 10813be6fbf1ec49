// Which course each thing of a screen follows at each step of a changed past: its own, a neighbour's, or a slide between.
// A lag is a number of steps before the present.

import { canSwitch, isSeen, mayMeet, type Motion, type Place, placeIn, slideOf, withHidden } from "./motion.ts";

/** By sort, and then by lag. */
export type Courses = Place[][];

/** By sort, and then by lag: the row of the library that shows the thing. Nothing where it keeps to its own course. */
export type Plan = (number | undefined)[][];

/** The courses as they were seen, and with hidden things where they were last seen. */
export interface Side {
  seen: Courses;
  whole: Courses;
}

/** Things that do not slide are switched in every combination of this many, at each of so many joins. */
const [MOST_SORTS, JOINS] = [3, 2];
/** A slider that nothing holds to the neighbour's course visits it: from and to these lags. */
const VISITS = [
  [0, 0],
  [4, 0],
  [3, 2],
  [7, 4],
];

export function sideOf(motions: Motion[], seen: Courses): Side {
  return { seen, whole: motions.map((motion, s) => withHidden(motion, seen[s])) };
}

/** `rows` are the neighbour's, by lag. */
export function* plansFor(motions: Motion[], own: Side, neighbour: Side, rows: number[]): Generator<Plan> {
  const sorts = [...motions.keys()];
  const sliders = sorts.filter((s) => motions[s].track).slice(0, MOST_SORTS);
  const others = sorts.filter((s) => !motions[s].track).slice(0, MOST_SORTS);
  const joins = motions.map((motion, s) =>
    others.includes(s) ? [...rows.keys()].filter((lag) => canSwitch(motion, own.seen[s], neighbour.seen[s], lag)) : [],
  );

  /** It must be the neighbour's wherever it meets a switched thing on either side, or one of those is hidden. */
  const isNeeded = (s: number, plan: Plan, lag: number): boolean =>
    others.some(
      (o) =>
        plan[o][lag] !== undefined &&
        (isHidden(neighbour, o, lag) ||
          [own, neighbour].some(({ whole }) => mayMeet(motions[s], whole[s][lag], motions[o], whole[o][lag]))),
    );
  const waysOf = (s: number, plan: Plan): Plan => {
    const needs = [...Array(lengthOf(plan)).keys()].filter((lag) => isNeeded(s, plan, lag));
    const following = (first: number, last: number): Plan => {
      const way = slidingWay(motions[s], own.seen[s], neighbour.seen[s], rows, first, last);
      return way ? [way] : [];
    };
    if (needs.length === 0) return [[], ...VISITS.flatMap(([first, last]) => following(first, last))];
    const [last, first] = [needs[0], needs[needs.length - 1] + 1];
    return [...following(first, 0), ...(last > 1 ? following(first, last - 1) : [])];
  };

  for (let set = 0; set < 2 ** others.length; set++) {
    const switched = others.filter((_, i) => (set >> i) & 1);
    for (let join = 0; join < (set === 0 ? 1 : JOINS); join++) {
      // Joins come in runs, so the second that is tried is the earliest.
      const lagOf = (s: number): number | undefined => (join === 0 ? joins[s][0] : joins[s].slice(1).at(-1));
      if (switched.some((s) => lagOf(s) === undefined)) continue;
      const base: Plan = sorts.map((s) => (switched.includes(s) ? rows.slice(0, (lagOf(s) as number) + 1) : []));
      let plans = [base];
      for (const s of sliders) plans = waysOf(s, base).flatMap((way) => plans.map((plan) => plan.with(s, way)));
      yield* plans.filter((plan) => lengthOf(plan) > 0 && holds(motions, own, neighbour, rows, plan));
    }
  }
}

export function lengthOf(plan: Plan): number {
  return Math.max(...plan.map((way) => way.length));
}

/** It slides over to the neighbour's course by the lag `first`, and after `last` back towards its own. */
function slidingWay(
  motion: Motion,
  own: Place[],
  neighbour: Place[],
  rows: number[],
  first: number,
  last: number,
): Plan[number] | undefined {
  if (first >= rows.length) return undefined;
  const way: Plan[number] = rows
    .slice(0, first + 1)
    .fill(-1, 0, last)
    .map((row) => (row < 0 ? undefined : row));
  const arrival = slideOf(motion, neighbour[first], (steps) => own[first + steps]);
  const departure = last > 0 ? slideOf(motion, neighbour[last], (steps) => own[last - steps]) : { rows: [] };
  if (!arrival?.arrives || !departure) return undefined;
  departure.rows.forEach((row, i) => (way[last - 1 - i] = row));
  return [...way, ...arrival.rows];
}

/** Things from different courses never may meet, nor is one hidden while the screen is of several courses. */
function holds(motions: Motion[], own: Side, neighbour: Side, rows: number[], plan: Plan): boolean {
  for (let lag = lengthOf(plan) - 1; lag >= 0; lag--) {
    const sides = plan.map((way) => (way[lag] === undefined ? own : way[lag] === rows[lag] ? neighbour : undefined));
    if (sides.every((side) => side && side === sides[0])) continue;
    const places = sides.map((side, s) => side?.whole[s][lag] ?? placeIn(motions[s], plan[s][lag] as number));
    for (const [s, side] of sides.entries()) {
      if (side && (isHidden(side, s, lag) || places[s][0] === Infinity)) return false;
      for (const [o, other] of sides.entries()) {
        if (o === s || (side && side === other)) continue;
        const meets = (place: Place): boolean => mayMeet(motions[s], places[s], motions[o], place);
        if (meets(places[o]) || (side && !motions[s].track && meets(side.whole[o][lag]))) return false;
      }
    }
  }
  return true;
}

/** It is out of sight, and yet does not leave the screen. */
export function isHidden({ seen, whole }: Side, s: number, lag: number): boolean {
  const returns = (): boolean => seen[s].slice(Math.max(0, lag - 3), lag).some(isSeen) || lag === 0;
  return !isSeen(seen[s][lag]) && isSeen(whole[s][lag]) && returns();
}
