// The vicinity of the recording: what lies within a reach of some recorded frame, by the odiff of some elements.

import type { Frame, Random } from "@elsewise/gym";
import type { Library } from "../../library/library.ts";
import { type Index, Nearest, type Neighbour } from "../../library/nearest.ts";
import { apart } from "../../library/odiff.ts";
import { gapSamples } from "./neighbours.ts";
import type { Unit } from "./units.ts";

/** Aiming a little inside a reach leaves room for rounding. */
export const INSIDE = 0.998;

type Search = Index["search"];

export class Vicinity {
  readonly reach: number;
  private readonly library: Library;
  private readonly positions: number[];
  private readonly search: Search;
  /** The recorded frames that have vouched for the latest edits. Trying them first spares most searches. */
  private readonly anchors: Frame[] = [];

  constructor(library: Library, positions: number[], search: Search, reach: number) {
    this.library = library;
    this.positions = positions;
    this.search = search;
    this.reach = reach;
  }

  /** For the edits of one origin. One that is itself far from the recording may be edited into something as far. */
  around(origin: Frame): Vicinity {
    const { library, positions, search } = this;
    const near = new Vicinity(library, positions, search, this.reach);
    return near.holds(origin) ? near : new Vicinity(library, positions, search, this.nearest(origin).distance);
  }

  readonly covers = (unit: Unit): boolean =>
    this.positions === this.library.vector || unit.positions.some((position) => this.positions.includes(position));

  nearest(frame: Frame, effort?: number): Neighbour {
    const nearest = new Nearest(1, { effort });
    this.search(frame, nearest);
    return nearest.found[0];
  }

  holds(frame: Frame): boolean {
    if (this.isAnchored(frame)) return true;
    const row = rowWithin(this.search, frame, this.reach);
    if (row !== undefined) this.remember(this.library.frame(row));
    return row !== undefined;
  }

  /** Whether it is known to hold without a search. */
  isAnchored(frame: Frame): boolean {
    return this.anchors.some((anchor) => this.isNear(frame, anchor));
  }

  /** The frame must be a recorded one, and stay as it is. */
  remember(anchor: Frame): void {
    this.anchors.unshift(anchor);
    // Where a search is cheap, a long list would cost more than it saves.
    if (this.anchors.length > this.positions.length) this.anchors.pop();
  }

  isNear(frame: Frame, anchor: Frame): boolean {
    const { positions, reach } = this;
    const { metric } = this.library;
    let sum = 0;
    for (let i = 0; i < positions.length && sum <= reach; i++) {
      sum += apart(metric[positions[i]], frame[positions[i]], anchor[positions[i]]);
    }
    return sum <= reach;
  }
}

/** Any row within the reach. */
export function rowWithin(search: Search, frame: Frame, reach: number): number | undefined {
  let found: number | undefined;
  // A negative reach ends the search.
  const any = { reach, offer: (row: number) => void ([found, any.reach] = [row, -1]) };
  search(frame, any);
  return found;
}

/** So many gaps that are wider than a reach place it well enough. */
const WIDER_GAPS = 400;

/** The odiff within which a share of the rows have a frame of another episode, or `least` if that is more. */
export function reachOf(
  library: Library,
  search: Search,
  rows: number[],
  share: number,
  random: Random,
  least = 0,
): number {
  const { groups } = library.cases;
  const frame = library.frame(0);
  const samples = Math.min(gapSamples(library), Math.ceil(WIDER_GAPS / (1 - share)));
  // Only the widest gaps matter, so a row with a frame nearer than all of those needs no exact search.
  const widest: number[] = [];
  const wanted = samples - Math.floor(share * samples);
  for (let i = 0; i < samples; i++) {
    const row = random.pick(rows);
    const enough = widest.length === wanted ? widest[0] : least;
    let gap = Infinity;
    const nearest = {
      reach: Infinity,
      offer(_: number, distance: number): void {
        gap = distance;
        nearest.reach = distance <= enough ? -1 : distance;
      },
    };
    search(library.frame(row, frame), nearest, { row: (other) => groups[other] !== groups[row] });
    if (gap === Infinity) gap = 0;
    if (gap <= enough) continue;
    widest.splice(widest.findLastIndex((other) => other < gap) + 1, 0, gap);
    if (widest.length > wanted) widest.shift();
  }
  return widest.length === wanted ? widest[0] : least;
}
