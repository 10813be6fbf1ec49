// Where the followers of a wide vector stand once its leaders have moved, and how sure that is.
//
// The polynomials are never exact, but their error is known at the origin and at any recorded frame, an anchor. On the
// line between the two it is interpolated. So what is unknown grows with the way from both ends, and from the line:
//
//   doubt = typical error × (t (1 − t) × (0.6 × line + 5 × line² / leaders) + 2.5 × distance from the line)
//
// at share t of the line, with lengths in deviations. On a simulated body, about one move in ten is further off than that.

import type { Frame } from "@elsewise/gym";
import { snap } from "../../library/profile.ts";
import type { Dependence } from "./dependence.ts";
import type { Element } from "./elements.ts";
import { dot } from "./polynomials.ts";
import { NEGLIGIBLE } from "./units.ts";

/** The most doubt that an answer may have: a share of the range of whichever follower is furthest off. */
const TOLERANCE = 0.04;
const [ROUGH, CURVED, OFF_LINE] = [0.6, 5, 2.5];
/** A follower that would move by less than this share of its usual error stays as it is. */
const UNNOTICED = 0.05;

export interface Anchor {
  frame: Frame;
  /** From the origin's tied leaders to its own, in deviations. */
  line: Float64Array;
  length: number;
  /** What the polynomials miss of its followers' moves from the origin. Found on first use. */
  misses?: Float64Array;
}

/** Where some leaders stand on the line to an anchor. */
export interface Place {
  anchor: Anchor;
  share: number;
  doubt: number;
}

export class Followers {
  /** In a frame, rising. */
  readonly positions: number[];
  /** The first is the origin. */
  readonly anchors: Anchor[] = [];
  private readonly dependence: Dependence;
  private readonly elements: Element[];
  private readonly origin: Frame;
  private readonly originalTerms: Float64Array;
  /** A search completes thousands of edits, and typed arrays are slow to make. */
  private readonly scratch: Record<"way" | "terms" | "moves" | "changes", Float64Array> & { starts: Uint32Array };

  constructor(dependence: Dependence, elements: Element[], origin: Frame) {
    this.dependence = dependence;
    this.elements = elements;
    this.origin = origin;
    this.positions = dependence.followers.map((i) => elements[i].position);
    const { tied, terms, followers } = dependence;
    this.scratch = {
      way: new Float64Array(tied.length),
      terms: new Float64Array(terms.length),
      moves: new Float64Array(followers.length),
      changes: new Float64Array(terms.length + 3),
      starts: new Uint32Array(terms.length + 3),
    };
    this.originalTerms = this.termsAt(origin).slice();
    this.anchorAt(origin);
  }

  /** The frame must be a recorded one, and stay as it is. */
  anchorAt(frame: Frame): Anchor {
    const line = this.wayTo(frame).slice();
    const known = this.anchors.find((anchor) => anchor.line.every((value, i) => value === line[i]));
    if (!known) this.anchors.push({ frame, line, length: Math.sqrt(dot(line, line)) });
    return known ?? this.anchors[this.anchors.length - 1];
  }

  /** The least doubtful place of the frame's leaders. */
  placeOf(frame: Frame): Place {
    const way = this.wayTo(frame);
    const squared = dot(way, way);
    let best: Place = { anchor: this.anchors[0], share: 0, doubt: Infinity };
    for (const anchor of this.anchors) {
      const { length } = anchor;
      const along = dot(way, anchor.line);
      const share = length > 0 ? Math.max(0, Math.min(1, along / length ** 2)) : 0;
      const aside = Math.sqrt(Math.max(0, squared - 2 * share * along + (share * length) ** 2));
      const doubt = share * (1 - share) * this.bendOf(anchor) + OFF_LINE * this.dependence.typicalError * aside;
      if (doubt < best.doubt) best = { anchor, share, doubt };
    }
    return best;
  }

  /** The share of an anchor's line that is sure at either end: one half if all of it is. */
  sureShare(anchor: Anchor): number {
    const most = (0.95 * TOLERANCE) / this.bendOf(anchor);
    return most >= 0.25 ? 0.5 : 0.5 - Math.sqrt(0.25 - most);
  }

  /** The most odiff by which a tied leader may move alone. */
  sureStep(): number {
    const { tied, deviations, typicalError } = this.dependence;
    const widest = Math.max(...tied.map((i) => deviations[i] / this.elements[i].width));
    return (widest * TOLERANCE) / (OFF_LINE * typicalError);
  }

  /** The followers that go with the frame's leaders, unless they are in doubt, out of range, or not free to move. */
  valuesFor(frame: Frame, isFree: (position: number) => boolean): number[] | undefined {
    const { origin, elements, positions } = this;
    const { anchor, share, doubt } = this.placeOf(frame);
    if (doubt > TOLERANCE) return undefined;
    if (share === 1 && doubt < NEGLIGIBLE && positions.every(isFree)) return positions.map((at) => anchor.frame[at]);
    const misses = this.missesAt(anchor);
    const moves = this.movesTo(frame);
    const values: number[] = [];
    for (let rank = 0; rank < positions.length; rank++) {
      const i = this.dependence.followers[rank];
      const { position, width, dtype } = elements[i];
      const exact = origin[position] + moves[rank] + share * misses[rank];
      const unnoticed = width * Math.max(NEGLIGIBLE, UNNOTICED * this.dependence.errors[rank]);
      const stays = !isFree(position) || Math.abs(exact - origin[position]) < unnoticed;
      const value = stays ? origin[position] : snap(elements[i], dtype, exact);
      if (Math.abs(value - exact) / width > TOLERANCE / 2) return undefined;
      values.push(value);
    }
    return values;
  }

  /** For each follower that has changed, the position of the leader whose change has moved it most. */
  leadersIn(frame: Frame): Map<number, number> {
    const { tied, effects } = this.dependence;
    const way = this.wayTo(frame);
    const leaders = new Map<number, number>();
    this.positions.forEach((position, rank) => {
      if (frame[position] === this.origin[position]) return;
      let leader = -1;
      let strongest = 0;
      for (let i = 0; i < tied.length; i++) {
        const push = Math.abs(way[i]) * effects[rank * tied.length + i];
        if (push > strongest) leader = i;
        strongest = Math.max(strongest, push);
      }
      if (leader >= 0) leaders.set(position, this.elements[tied[leader]].position);
    });
    return leaders;
  }

  private bendOf({ length, line }: Anchor): number {
    return this.dependence.typicalError * (ROUGH * length + (CURVED * length ** 2) / line.length);
  }

  /** This array, and those of `movesTo` and `termsAt`, are valid until the next call. */
  private wayTo(frame: Frame): Float64Array {
    const { tied, deviations } = this.dependence;
    const { way } = this.scratch;
    for (let i = 0; i < tied.length; i++) {
      const { position } = this.elements[tied[i]];
      way[i] = (frame[position] - this.origin[position]) / deviations[tied[i]];
    }
    return way;
  }

  private missesAt(anchor: Anchor): Float64Array {
    const { origin, positions } = this;
    return (anchor.misses ??= this.movesTo(anchor.frame).map(
      (move, rank) => anchor.frame[positions[rank]] - origin[positions[rank]] - move,
    ));
  }

  /** How far the polynomials move each follower from the origin. Only the terms that have changed cost time. */
  private movesTo(frame: Frame): Float64Array {
    const { coefficients } = this.dependence;
    const terms = this.termsAt(frame);
    const { moves, changes, starts } = this.scratch;
    let count = 0;
    for (let term = 0; term < terms.length; term++) {
      changes[count] = terms[term] - this.originalTerms[term];
      starts[count] = term * moves.length;
      if (changes[count] !== 0) count++;
    }
    changes.fill(0, count, count + 3);
    moves.fill(0);
    for (let first = 0; first < count; first += 4) addFourRows(moves, coefficients, changes, starts, first);
    return moves;
  }

  private termsAt(frame: Frame): Float64Array {
    const { terms, means, deviations } = this.dependence;
    const values = this.scratch.terms;
    for (let i = 0; i < terms.length; i++) {
      const { feature, parent } = terms[i];
      const factor = (frame[this.elements[feature].position] - means[feature]) / deviations[feature];
      values[i] = parent < 0 ? factor : factor * values[parent];
    }
    return values;
  }
}

/** sums += factors[k] × the row of a table that begins at starts[k], for four k from `first`, in one pass. */
function addFourRows(
  sums: Float64Array,
  table: Float64Array,
  factors: Float64Array,
  starts: Uint32Array,
  first: number,
): void {
  const a = factors[first],
    b = factors[first + 1],
    c = factors[first + 2],
    d = factors[first + 3];
  const p = starts[first],
    q = starts[first + 1],
    r = starts[first + 2],
    s = starts[first + 3];
  for (let i = 0; i < sums.length; i++) {
    sums[i] += a * table[p + i] + b * table[q + i] + (c * table[r + i] + d * table[s + i]);
  }
}
