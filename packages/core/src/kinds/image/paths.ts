// The paths that the free things of a recording took, as plain numbers that can be scanned without any pixels.

import type { Scene, Track } from "./tracks.ts";

/** Scene `s` is row `rows[s]` of the library, and has the paths from `starts[s]` up to `starts[s + 1]`. */
export interface Paths {
  rows: Uint32Array;
  starts: Uint32Array;
  /** For each path: its track's sort and key. */
  sorts: Int32Array;
  keys: Int32Array;
  /** For each path and frame: y, then x. NaN where the thing is not to be seen. */
  centres: Float32Array;
}

/** What moving one sort of thing costs: the odiff of its appearing in one frame, and the size that it must clear. */
export interface Bulk {
  odiff: number;
  height: number;
  width: number;
}

export class PathsBuilder {
  private readonly rows: number[] = [];
  private readonly starts = [0];
  private readonly sorts: number[] = [];
  private readonly keys: number[] = [];
  private readonly centres: number[] = [];

  add(row: number, tracks: Scene): void {
    for (const track of tracks) {
      this.sorts.push(track.sort);
      this.keys.push(track.key);
      this.centres.push(...centresOf(track));
    }
    this.rows.push(row);
    this.starts.push(this.keys.length);
  }

  build(): Paths {
    return {
      rows: Uint32Array.from(this.rows),
      starts: Uint32Array.from(this.starts),
      sorts: Int32Array.from(this.sorts),
      keys: Int32Array.from(this.keys),
      centres: Float32Array.from(this.centres),
    };
  }
}

export function centresOf({ things }: Pick<Track, "things">): Float32Array {
  const centres = new Float32Array(2 * things.length).fill(NaN);
  things.forEach((thing, frame) => thing && centres.set([thing.y, thing.x], 2 * frame));
  return centres;
}

/** About the odiff between a track's centres and a path of the same sort. It stops growing once they do not overlap. */
export function costOf({ odiff, height, width }: Bulk, own: Float32Array, { centres }: Paths, path: number): number {
  let cost = 0;
  for (let i = 0, at = path * own.length; i < own.length; i += 2, at += 2) {
    const overlap =
      Math.max(0, 1 - Math.abs(own[i] - centres[at]) / height) *
      Math.max(0, 1 - Math.abs(own[i + 1] - centres[at + 1]) / width);
    cost += Number.isNaN(overlap) ? Number(Number.isNaN(own[i]) !== Number.isNaN(centres[at])) : 2 * (1 - overlap);
  }
  return cost * odiff;
}

/** The mean distance in pixels between a track's centres and a path. A thing that only one has is `far` away. */
export function distanceOf(own: Float32Array, { centres }: Paths, path: number, far: number): number {
  let sum = 0;
  for (let i = 0, at = path * own.length; i < own.length; i += 2, at += 2) {
    const gap = Math.abs(own[i] - centres[at]) + Math.abs(own[i + 1] - centres[at + 1]);
    if (!Number.isNaN(gap)) sum += gap;
    else if (Number.isNaN(own[i]) !== Number.isNaN(centres[at])) sum += far;
  }
  return (2 * sum) / own.length;
}
