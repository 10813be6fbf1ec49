// What a recording teaches about a screen: its sorts of things, the paths that they take, and the company they keep.

import type { Frame, Grid, NumericArray } from "@elsewise/gym";
import type { SparseLeaf } from "../../library/frames.ts";
import type { Library } from "../../library/library.ts";
import { grouped } from "../../library/grouped.ts";
import { spatial, type SpatialLeaf } from "../spatial/cells.ts";
import { Company, type CompanyRules } from "./company.ts";
import { namesOf } from "./looks.ts";
import { type Bulk, type Paths, PathsBuilder } from "./paths.ts";
import { sightingOf, type Sort, sortThings, strideOf, type Transition } from "./sorts.ts";
import { gapBetween, hashOfPixels, type Pixels, Screen, type Thing } from "./things.ts";
import { encounterOf, keyOf, type Scene, type Track, tracksThrough } from "./tracks.ts";

/** Plain data, as a snapshot stores it. */
export interface ScreenRules {
  part: string;
  background: NumericArray;
  /** The sort of each sighting or sprite. */
  keys: Int32Array;
  sorts: Int32Array;
  movers: Mover[];
  paths: Paths;
  /** The key of each recorded encounter that has a free thing in it. Most are of one track alone. */
  encounters: Int32Array;
  company: CompanyRules;
}

/** A sort of thing that moves by itself. */
export interface Mover extends Bulk {
  sort: number;
  name: string;
  /** The share of the frames that show one. */
  share: number;
}

/** Rules are learned from this many rows at most, and this many of their values, in stretches across the library. */
const [MOST_ROWS, MOST_VALUES, STRETCH] = [2 ** 15, 2 ** 24, 256];
/** A frame with more things is noise, or a scene that has scrolled. Following them would take their number squared. */
const MOST_THINGS = 96;
/** What breaks a path cannot be seen. Such a path counts once it has been taken this often, as a serve is. */
const UNSEEN_TIMES = 3;
const UNKNOWN = -1;

export function learnScreenRules(library: Library, index: number): ScreenRules {
  const leaf = spatial(library.layout.leaves[index]);
  const stored = library.cases.frames.leaves[index] as SparseLeaf;
  const screen = new Screen(leaf, stored.background);
  const frames = thingsByRow(screen, stored, library.count);
  const { byKey, sorts } = sortThings(leaf.grid, transitionsOf(frames, library.cases.previous));
  const free = [...new Set(byKey.values())].filter((sort) => sorts[sort].free);

  const [paths, encounters, company] = [new PathsBuilder(), new Map<number, number>(), new Company(leaf.grid, free)];
  const seen = sorts.map(() => 0);
  for (const [row, things] of frames) {
    const scene = tracksThrough(things, (thing) => sortIn(byKey, leaf, thing));
    const moving = scene.filter(({ sort }) => sorts[sort]?.free);
    paths.add(row, moving);
    company.learn(scene);
    for (const track of moving) {
      const met = encounterOf(scene, track);
      if (!met.every((one) => isWhole(one, sorts[one.sort]))) continue;
      const trust = met.some((one) => isBroken(one, leaf.grid)) ? 1 : UNSEEN_TIMES;
      encounters.set(keyOf(met), (encounters.get(keyOf(met)) ?? 0) + trust);
    }
    for (const sort of new Set(moving.map((track) => track.sort))) seen[sort]++;
  }
  const { low, high } = library.cases.profile[index][0];
  const names = namesOf(
    screen,
    free.map((sort) => sorts[sort]),
  );
  return {
    part: leaf.name,
    background: stored.background,
    keys: Int32Array.from(byKey.keys()),
    sorts: Int32Array.from(byKey.values()),
    movers: free.map((sort, i) => ({
      sort,
      name: names[i],
      share: seen[sort] / frames.size,
      ...bulkOf(sorts[sort], high - low || 1),
    })),
    paths: paths.build(),
    encounters: Int32Array.from(encounters.keys()).filter((key) => (encounters.get(key) ?? 0) >= UNSEEN_TIMES),
    company: company.rules(),
  };
}

/** The rules, ready for use. */
export class Catalogue {
  private static readonly made = new WeakMap<ScreenRules, Catalogue>();
  readonly screen: Screen;
  readonly paths: Paths;
  readonly movers: Map<number, Mover>;
  readonly encounters: Set<number>;
  readonly company: Company;
  private readonly byKey: Map<number, number>;
  private distinct?: Map<number, number[]>;

  static of(leaf: SpatialLeaf, rules: ScreenRules): Catalogue {
    const catalogue = this.made.get(rules) ?? new Catalogue(leaf, rules);
    this.made.set(rules, catalogue);
    return catalogue;
  }

  private constructor(leaf: SpatialLeaf, { background, keys, sorts, movers, paths, encounters, company }: ScreenRules) {
    this.screen = new Screen(leaf, background);
    this.paths = paths;
    this.movers = new Map(movers.map((mover) => [mover.sort, mover]));
    this.encounters = new Set(encounters);
    this.company = new Company(leaf.grid, [...this.movers.keys()], company);
    this.byKey = new Map(Array.from(keys, (key, i) => [key, sorts[i]]));
  }

  /** The frames may be those of a stack, or any others that follow each other. */
  sceneIn(frames: Pixels[]): Scene {
    const things = frames.map((pixels) => fewThingsIn(this.screen, pixels));
    return tracksThrough(things, (thing) => sortIn(this.byKey, this.screen.leaf, thing));
  }

  sceneOf(observation: Frame): Scene {
    return this.sceneIn(this.screen.pixelsOf(observation));
  }

  moverOf(sort: number): Mover {
    return this.movers.get(sort) as Mover;
  }

  /** Each distinct path of a free sort. */
  pathsOf(sort: number): number[] {
    const { keys, sorts } = this.paths;
    this.distinct ??= grouped(new Map(Array.from(keys, (key, path) => [key, path])).values(), (path) => sorts[path]);
    return this.distinct.get(sort) ?? [];
  }

  /** The row of the library that has a path. */
  rowOf(path: number): number {
    const { rows, starts } = this.paths;
    let [low, high] = [0, rows.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (starts[middle + 1] <= path) low = middle + 1;
      else high = middle;
    }
    return rows[low];
  }

  readonly isFree = ({ sort }: Track): boolean => this.movers.has(sort);
}

/** An edit shows things plainly: never mostly cut off by the edge, or run together with another. */
function isWhole({ things }: Track, sort: Sort | undefined): boolean {
  if (!sort?.free) return things.length > 1 && !things.includes(undefined);
  return things.every((thing) => !thing || thing.mass > sort.example.mass / 2);
}

/** It is out of sight in some frame, or jumps. */
function isBroken({ things }: Track, grid: Grid): boolean {
  return things.some((thing, frame) => !thing || gapBetween(things[frame - 1] ?? thing, thing) > strideOf(grid));
}

function sortIn(byKey: Map<number, number>, { grid }: SpatialLeaf, thing: Thing): number {
  return byKey.get(sightingOf(grid, thing)) ?? byKey.get(thing.sprite) ?? UNKNOWN;
}

/** Too many things are taken as one. */
function fewThingsIn(screen: Screen, pixels: Pixels): Thing[] {
  const things = screen.thingsIn(pixels);
  return things.length > MOST_THINGS ? [screen.thingOf(pixels)] : things;
}

/** The things in each frame of some rows. The rows of a stack share their frames, and frames share their things. */
function thingsByRow(screen: Screen, stored: SparseLeaf, count: number): Map<number, Thing[][]> {
  const share = Math.min(1, MOST_ROWS / count, MOST_VALUES / stored.values.length);
  const [byRow, byFrame, byKey] = [new Map<number, Thing[][]>(), new Map<number, Thing[]>(), new Map<number, Thing>()];
  const thingsOf = (pixels: Pixels): Thing[] => {
    const hash = hashOfPixels(pixels);
    const things = byFrame.get(hash) ?? fewThingsIn(screen, pixels).map((thing) => byKey.get(thing.key) ?? thing);
    for (const thing of things) byKey.set(thing.key, thing);
    byFrame.set(hash, things);
    return things;
  };
  for (let row = 0; row < count; row++) {
    if (row % Math.round(STRETCH / share) < STRETCH) byRow.set(row, screen.pixelsOfRow(stored, row).map(thingsOf));
  }
  return byRow;
}

/** A stack holds its own past. A single frame follows that of the step before. */
function* transitionsOf(byRow: Map<number, Thing[][]>, previous: Int32Array | undefined): Generator<Transition> {
  for (const [row, frames] of byRow) {
    const before = frames.at(-2) ?? byRow.get(previous?.[row] ?? -1)?.[0];
    yield [before ?? [], frames[frames.length - 1]];
  }
}

function bulkOf({ example: { mass, top, bottom, left, right } }: Sort, range: number): Bulk {
  return { odiff: mass / range, height: bottom - top + 1, width: right - left + 1 };
}
