// How the things of a screen move from step to step: where each sort is in each recorded scene, and how fast it goes.

import type { Library } from "../../library/library.ts";
import type { Catalogue, Mover } from "./rules.ts";
import type { Scene } from "./tracks.ts";

/** Its y and x. NaN where it is not to be seen, and infinite where there are several. */
export type Place = [number, number];

/** Where each free sort is in some scenes. The sorts are in the order of the catalogue's movers. */
export interface Footage {
  /** For each scene: the scene of the step before, or -1. That comes earlier in the list. */
  previous: Int32Array;
  /** By sort, and then by scene: y, then x. */
  places: Float32Array[];
  /** The same way: it is there, but mostly cut off or touching another. */
  obscured: Uint8Array[];
}

export interface Motion extends Mover {
  /** The longest usual step along each axis. */
  speed: Place;
  /** For a slider, which is always there and goes back and forth along one axis, as a bat does. */
  rail?: Rail;
}

export interface Rail {
  axis: number;
  /** Where it lies on the other axis. */
  across: number;
  /** A recorded scene for each whole place along it. */
  scenes: Map<number, number>;
}

/** The share of recorded steps that count as usual. */
const USUAL = 0.98;
/** A slider is to be seen in this share of all steps, and makes this share of its moves in each direction. */
const [ALWAYS, EACH_WAY] = [0.85, 0.2];

export function placeIn({ places }: Footage, sort: number, scene: number): Place {
  return [places[sort][2 * scene], places[sort][2 * scene + 1]];
}

export function isSeen([y]: Place): boolean {
  return Number.isFinite(y);
}

/** How near two things must be, along an axis, to meet in the step before or after. */
export function reachOf(one: Motion, other: Pick<Motion, "height" | "width" | "speed">, axis: number): number {
  const size = axis === 0 ? one.height + other.height : one.width + other.width;
  return size / 2 + Math.max(one.speed[axis], other.speed[axis]) + 1;
}

/** About the odiff between a thing at two places. */
export function odiffBetween({ odiff, height, width }: Motion, a: Place, b: Place): number {
  if (!isSeen(a) || !isSeen(b)) return odiff * Number(isSeen(a) !== isSeen(b));
  const overlap = Math.max(0, 1 - Math.abs(a[0] - b[0]) / height) * Math.max(0, 1 - Math.abs(a[1] - b[1]) / width);
  return 2 * odiff * (1 - overlap);
}

/** Its scenes are those of the catalogue's paths. */
export function recordedFootage({ cases }: Library, { paths, movers, encounters }: Catalogue): Footage {
  const sceneOfRow = new Map(Array.from(paths.rows, (row, scene) => [row, scene]));
  const footage = blank(
    movers.size,
    Int32Array.from(paths.rows, (row) => sceneOfRow.get(cases.previous?.[row] ?? -1) ?? -1),
  );
  const sorts = [...movers.keys()];
  for (let scene = 0; scene < paths.rows.length; scene++) {
    for (let path = paths.starts[scene]; path < paths.starts[scene + 1]; path++) {
      const place: Place = [paths.centres[2 * path], paths.centres[2 * path + 1]];
      note(footage, sorts.indexOf(paths.sorts[path]), scene, place, encounters.has(paths.keys[path]));
    }
  }
  return footage;
}

/** Of successive scenes, oldest first. */
export function footageOf({ movers, encounters, isFree }: Catalogue, scenes: Scene[]): Footage {
  const footage = blank(
    movers.size,
    Int32Array.from(scenes, (_, i) => i - 1),
  );
  const sorts = [...movers.keys()];
  scenes.forEach((tracks, scene) => {
    for (const { sort, things, key } of tracks.filter(isFree)) {
      if (things[0]) note(footage, sorts.indexOf(sort), scene, [things[0].y, things[0].x], encounters.has(key));
    }
  });
  return footage;
}

export function motionsOf({ movers }: Catalogue, footage: Footage): Motion[] {
  return [...movers.values()].map((mover, sort) => {
    const places = footage.places[sort];
    const [down, across] = [0, 1].map((axis) =>
      Float64Array.from(footage.previous, (before, at) => places[2 * at + axis] - places[2 * before + axis]).filter(
        Number.isFinite,
      ),
    );
    const speed = [down, across].map((steps) => steps.map(Math.abs).sort()[Math.floor(USUAL * steps.length)] ?? 0);
    const axis = Number(speed[1] > speed[0]);
    const moves = [down, across][axis].filter((step) => Math.abs(step) >= 1);
    const forward = moves.filter((step) => step > 0).length / moves.length;
    const slides = mover.share >= ALWAYS && speed[1 - axis] < 1 && Math.min(forward, 1 - forward) >= EACH_WAY;
    return { ...mover, speed: speed as Place, ...(slides && { rail: railOf(places, axis) }) };
  });
}

function railOf(places: Float32Array, axis: number): Rail {
  const seen = [...Array(places.length / 2).keys()].filter((scene) => Number.isFinite(places[2 * scene]));
  const across = Float64Array.from(seen, (scene) => places[2 * scene + 1 - axis]).sort()[seen.length >> 1];
  // Where it looks a little out of line, something else is touching it.
  const offLine = (scene: number): number => Math.abs(places[2 * scene + 1 - axis] - across);
  const straightLast = seen.sort((a, b) => offLine(b) - offLine(a));
  return { axis, across, scenes: new Map(straightLast.map((scene) => [Math.round(places[2 * scene + axis]), scene])) };
}

function blank(sorts: number, previous: Int32Array): Footage {
  return {
    previous,
    places: Array.from({ length: sorts }, () => new Float32Array(2 * previous.length).fill(NaN)),
    obscured: Array.from({ length: sorts }, () => new Uint8Array(previous.length)),
  };
}

function note({ places, obscured }: Footage, sort: number, scene: number, place: Place, isPlain: boolean): void {
  places[sort].set(Number.isNaN(places[sort][2 * scene]) ? place : [Infinity, Infinity], 2 * scene);
  obscured[sort][scene] = Number(!isPlain);
}
