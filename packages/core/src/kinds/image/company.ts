// What is seen together on a screen: how many things of each sort, and in which places. An opponent that follows the
// ball, say, is never far from it.

import type { Grid } from "@elsewise/gym";
import { mix } from "../../library/hash.ts";
import type { Scene } from "./tracks.ts";

/** Plain data. A place is a sort in one part or band of the screen, or absent from it, in the newest frame. */
export interface CompanyRules {
  censuses: Int32Array;
  places: Int32Array;
  /** For each place, how many of the scenes have it. */
  counts: Int32Array;
  pairs: Int32Array;
  scenes: number;
}

/** The screen has this many parts a side. */
const PARTS = 8;
/** Two places exclude each other if they were never seen together, where chance would have had it this often. */
const EXPECTED = 4;
/** Busy screens have many pairs, so these are learned from fewer of their scenes. */
const MOST_PAIRINGS = 2 ** 23;
const [NOWHERE, ANY] = [-1, -2];

export class Company {
  private readonly grid: Grid;
  private readonly free: number[];
  private readonly censuses: Set<number>;
  private readonly counts: Map<number, number>;
  private readonly pairs: Set<number>;
  private scenes: number;
  private pairings = 0;

  /** `free` are the sorts that move by themselves. */
  constructor(grid: Grid, free: number[], rules?: CompanyRules) {
    [this.grid, this.free, this.scenes] = [grid, free, rules?.scenes ?? 0];
    this.censuses = new Set(rules?.censuses);
    this.pairs = new Set(rules?.pairs);
    this.counts = new Map(rules && Array.from(rules.places, (place, i) => [place, rules.counts[i]]));
  }

  learn(scene: Scene): void {
    for (const census of censusesOf(scene)) this.censuses.add(census);
    if (this.pairings > MOST_PAIRINGS) return;
    const places = this.placesOf(scene);
    for (const [place, free] of places) {
      this.counts.set(place, (this.counts.get(place) ?? 0) + 1);
      if (!free) continue;
      for (const other of places.keys()) this.pairs.add((place + other) | 0);
      this.pairings += places.size;
    }
    this.scenes++;
  }

  rules(): CompanyRules {
    const [censuses, places, counts, pairs] = [this.censuses, this.counts.keys(), this.counts.values(), this.pairs].map(
      (values) => Int32Array.from(values),
    );
    return { censuses, places, counts, pairs, scenes: this.scenes };
  }

  /** Judges what scenes have that `origin`, which is real, has not. */
  judgeFor(origin: Scene): (scene: Scene) => boolean {
    const [ownCensuses, ownPlaces] = [censusesOf(origin), this.placesOf(origin)];
    const exclude = (a: number, b: number): boolean =>
      !this.pairs.has((a + b) | 0) && (this.counts.get(a) ?? 0) * (this.counts.get(b) ?? 0) >= EXPECTED * this.scenes;
    return (scene) => {
      if (!censusesOf(scene).every((census) => this.censuses.has(census) || ownCensuses.includes(census))) return false;
      const places = [...this.placesOf(scene)];
      return places.every(
        ([place, free]) => !free || ownPlaces.has(place) || !places.some(([other]) => exclude(place, other)),
      );
    };
  }

  /** Each with whether its sort is free. */
  private placesOf(scene: Scene): Map<number, boolean> {
    const { height, width } = this.grid;
    const places = new Map(this.free.map((sort) => [placeOf(sort, NOWHERE, NOWHERE), true]));
    for (const { sort, things } of scene) {
      const thing = things[things.length - 1];
      if (!thing) continue;
      const [row, column] = [Math.floor((PARTS * thing.y) / height), Math.floor((PARTS * thing.x) / width)];
      const free = this.free.includes(sort);
      places.delete(placeOf(sort, NOWHERE, NOWHERE));
      places.set(placeOf(sort, row, column), free);
      // A whole band is seen more often than a part, so a short recording can tell what it excludes.
      if (free) places.set(placeOf(sort, row, ANY), true).set(placeOf(sort, ANY, column), true);
    }
    return places;
  }
}

function placeOf(sort: number, row: number, column: number): number {
  return mix(mix(mix(1, sort), row), column);
}

/** For each frame, a hash of how many things of each sort it holds. */
function censusesOf(scene: Scene): number[] {
  const censuses = scene[0]?.things.map(() => 0) ?? [0];
  for (const { sort, things } of scene) {
    things.forEach((thing, frame) => thing && (censuses[frame] = (censuses[frame] + mix(2, sort)) | 0));
  }
  return censuses;
}
