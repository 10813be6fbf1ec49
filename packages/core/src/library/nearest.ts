// The k nearest rows seen so far.

import type { Frame } from "@elsewise/gym";

export interface Neighbour {
  row: number;
  distance: number;
}

/** Which rows a search may return. */
export interface Filter {
  row(row: number): boolean;
  /** False only if no row with outcomes between `low` and `high`, from position `at`, can pass. */
  box?(high: Float64Array, low: Float64Array, at: number): boolean;
}

/** Takes the rows that a search finds. */
export interface Collector extends Limits {
  reach: number;
  offer(row: number, distance: number): void;
}

export interface Limits {
  /** Rows further away than this are of no interest. */
  reach?: number;
  /** An index may stop once it has measured so many of the likeliest rows, and the reach is finite. */
  effort?: number;
}

/** Exact odiff over some leaves. */
export interface Index {
  leaves: number[];
  /** Offers every row that passes the filter and is within reach, which the offers may shorten. */
  search(frame: Frame, nearest: Collector, filter?: Filter): void;
}

export class Nearest {
  /** Nearest first; the earlier row wins a tie. */
  readonly found: Neighbour[] = [];
  /** Rows further away than this cannot get in. */
  reach: number;
  readonly effort: number;
  private readonly k: number;

  constructor(k: number, { reach = Infinity, effort = Infinity }: Limits = {}) {
    this.effort = effort;
    this.k = k;
    this.reach = k > 0 ? reach : -1;
  }

  offer(row: number, distance: number): void {
    const { found } = this;
    let at = found.length;
    for (; at > 0; at--) {
      const before = found[at - 1];
      if (before.distance < distance || (before.distance === distance && before.row < row)) break;
      found[at] = before;
    }
    found[at] = { row, distance };
    if (found.length > this.k) found.pop();
    if (found.length === this.k) this.reach = found[this.k - 1].distance;
  }
}
