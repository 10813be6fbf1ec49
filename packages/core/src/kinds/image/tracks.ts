// One thing followed through successive frames: those of a stack, or any others.

import { mix } from "../../library/hash.ts";
import { type Bounds, distanceBetween, gapBetween, type Thing } from "./things.ts";

export interface Track {
  sort: number;
  /** One for each frame, oldest first. Undefined where it is not to be seen. */
  things: (Thing | undefined)[];
  /** A hash of its pixels in every frame. */
  key: number;
  /** Worked out when it is first needed. */
  reach?: (Bounds | undefined)[];
}

/** Everything on a screen over some frames. */
export type Scene = Track[];

/** In the step in which a thing appears or vanishes, it is taken to cover this many times its own thickness. */
const HIDING = 2;

/** Each thing continues the nearest track of its sort. */
export function tracksThrough(frames: Thing[][], sortOf: (thing: Thing) => number): Scene {
  const tracks: Track[] = [];
  frames.forEach((things, frame) => {
    const sorts = things.map(sortOf);
    const continued = nearestPairs(tracks, things, (track, thing, i) =>
      track.sort === sorts[i] ? distanceBetween(latestOf(track), thing) : Infinity,
    );
    things.forEach((thing, i) => {
      let track = continued.get(thing);
      if (!track) tracks.push((track = { sort: sorts[i], things: frames.map(() => undefined), key: 0 }));
      track.things[frame] = thing;
      track.key = mix(mix(track.key, frame), thing.key);
    });
  });
  return tracks;
}

export function latestOf({ things }: Track): Thing {
  return things.findLast((thing) => thing) as Thing;
}

/** A track of one scene and what stands for it in another. One of them may be missing. */
export type Match = [from: Track | undefined, to: Track | undefined];

/** The tracks that differ between two scenes, each with the nearest of its sort in the other. */
export function differencesOf(from: Scene, to: Scene): Match[] {
  const [gone, come] = [without(from, to), without(to, from)];
  const pairs = nearestPairs(gone, come, (a, b) =>
    a.sort === b.sort ? distanceBetween(latestOf(a), latestOf(b)) : Infinity,
  );
  const matched = new Set(pairs.values());
  return [
    ...come.map((track): Match => [pairs.get(track), track]),
    ...gone.filter((track) => !matched.has(track)).map((track): Match => [track, undefined]),
  ];
}

export function without(scene: Scene, others: Scene): Scene {
  return scene.filter(({ key }) => !others.some((other) => other.key === key));
}

/** The scene with each match's first track replaced by its second. */
export function replaced(scene: Scene, matches: Match[]): Scene {
  const [gone, come] = [0, 1].map((side) => matches.flatMap((match) => match[side] ?? []));
  return [...without(scene, gone), ...come];
}

/** The track with all that it meets, and all that those meet. A ball that bounces makes no sense without its bat. */
export function encounterOf(scene: Scene, track: Track): Scene {
  const met = [track];
  for (const member of met) for (const other of scene) if (!met.includes(other) && meet(member, other)) met.push(other);
  return met;
}

export function keyOf(tracks: Scene): number {
  return tracks.reduce((sum, { key }) => (sum + key) | 0, 0);
}

/** Whether the two touch in a frame, or may have between two frames. */
function meet(a: Track, b: Track): boolean {
  const [one, other] = [(a.reach ??= reachOf(a)), (b.reach ??= reachOf(b))];
  return one.some((bounds, step) => bounds && other[step] && gapBetween(bounds, other[step]) <= 0);
}

/** Where the thing may have been during each step. */
function reachOf({ things }: Track): (Bounds | undefined)[] {
  if (things.length === 1) return things;
  const steps = things.slice(1).map((after, step) => [things[step], after]);
  // One that turns has gone further than any frame shows, by up to half of its change of velocity.
  const [down, across] = (["y", "x"] as const).map((axis) => {
    const speeds = steps.flatMap(([a, b]) => (a && b ? [b[axis] - a[axis]] : []));
    return speeds.length > 1 ? (Math.max(...speeds) - Math.min(...speeds)) / 2 : 0;
  });
  return steps.map(([before, after]) => {
    const [a, b] = [before ?? after, after ?? before];
    if (!a || !b) return undefined;
    // One that appears or vanishes may have come out of another, or gone into it.
    const unseen = before && after ? 0 : HIDING * Math.min(a.bottom - a.top + 1, a.right - a.left + 1);
    return {
      top: Math.min(a.top, b.top) - down - unseen,
      left: Math.min(a.left, b.left) - across - unseen,
      bottom: Math.max(a.bottom, b.bottom) + down + unseen,
      right: Math.max(a.right, b.right) + across + unseen,
    };
  });
}

/** For each of the second list, one of the first: the nearest pairs are made first. */
function nearestPairs<A, B>(first: A[], second: B[], distance: (a: A, b: B, j: number) => number): Map<B, A> {
  const options: { a: A; b: B; gap: number }[] = [];
  for (const a of first) {
    second.forEach((b, j) => {
      const gap = distance(a, b, j);
      if (gap < Infinity) options.push({ a, b, gap });
    });
  }
  const [pairs, taken] = [new Map<B, A>(), new Set<A>()];
  for (const { a, b } of options.sort((one, other) => one.gap - other.gap)) {
    if (pairs.has(b) || taken.has(a)) continue;
    pairs.set(b, a);
    taken.add(a);
  }
  return pairs;
}
