// Whether one observation could follow another, by the recorded steps between frames like them.

import { type Frame, locate } from "@elsewise/gym";
import { editBetween } from "../../library/edit.ts";
import type { Library } from "../../library/library.ts";

/** So many recorded frames speak for each end of a step. */
const WITNESSES = 32;
/** An element may move by this share of their moves' span beyond any of them. */
const LEEWAY = 0.25;

/** So many neighbours show how far apart the frames of some region lie. */
const AROUND = 8;

const followers = new WeakMap<Library, Int32Array>();

/** The positions that move from `a` to `b` as they do in no recorded step out of a frame like `a`, or into one like `b`. */
export function oddMoves(library: Library, a: Frame, b: Frame): number[] {
  const [previous, next] = [library.cases.previous, nextRowsOf(library)];
  const rowsLike = (frame: Frame): number[] => library.nearest(frame, WITNESSES).map(({ row }) => row);
  const steps = [
    ...rowsLike(a).map((row) => [row, next[row]]),
    ...rowsLike(b).map((row) => [previous?.[row] ?? -1, row]),
  ].filter(([from, to]) => from >= 0 && to >= 0);
  const [low, high] = [Infinity, -Infinity].map((bound) => new Float64Array(a.length).fill(bound));
  const [before, after] = [a.slice(), a.slice()];
  for (const [from, to] of steps) {
    library.frame(from, before);
    library.frame(to, after);
    for (let i = 0; i < a.length; i++) {
      low[i] = Math.min(low[i], after[i] - before[i]);
      high[i] = Math.max(high[i], after[i] - before[i]);
    }
  }
  return [...a.keys()].filter((i) => {
    const leeway = LEEWAY * (high[i] - low[i]) + 1e-6 * Math.abs(a[i]);
    return !(b[i] - a[i] >= low[i] - leeway && b[i] - a[i] <= high[i] + leeway);
  });
}

/**
 * A cue is rare, so frames like it lie far apart. It is enough that it differs from the nearest only in amounts, and by
 * no more than that one does from its own neighbours of the same categories.
 */
export function isAmongItsLike(library: Library, frame: Frame): boolean {
  const { layout, cases } = library;
  const isAlike = (other: Frame): boolean =>
    editBetween(frame, other).at.every((position) => {
      const { leaf, feature } = locate(layout, position);
      return !leaf.grid && !cases.profile[layout.leaves.indexOf(leaf)][feature].levels;
    });
  const [{ row, distance }] = library.nearest(frame, 1);
  const nearest = library.frame(row);
  const around = library.nearest(nearest, AROUND).filter((other) => isAlike(library.frame(other.row)));
  return isAlike(nearest) && around.some((other) => other.distance >= distance);
}

/** Whether episodes have begun with frames like it. */
export function couldBegin(library: Library, frame: Frame): boolean {
  return library.nearest(frame, WITNESSES).some(({ row }) => library.cases.previous?.[row] === -1);
}

/** The rows of the steps before a row and of the row itself, latest first, up to `most` of them. */
export function rowsBack({ cases }: Library, row: number, most: number): number[] {
  const rows: number[] = [];
  for (let at = row; at >= 0 && rows.length < most; at = cases.previous?.[at] ?? -1) rows.push(at);
  return rows;
}

function nextRowsOf(library: Library): Int32Array {
  const known = followers.get(library);
  if (known) return known;
  const next = new Int32Array(library.count).fill(-1);
  library.cases.previous?.forEach((before, row) => before >= 0 && (next[before] = row));
  followers.set(library, next);
  return next;
}
