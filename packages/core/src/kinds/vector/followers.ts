// Where the followers of a wide vector stand once its leaders have moved, and how sure that is.
//
// The polynomials are never exact, but their error is known at the origin and at any recorded frame, an anchor. On the
// line between the two it is interpolated. So what is unknown grows with the way from both ends, and from the line:
//
//   doubt = error per deviation × (t (1 − t) × the line's length + 2.5 × the distance from the line), at share t of the line

import type { Frame } from "@elsewise/gym";
import { snap } from "../../library/profile.ts";
import type { Dependence } from "./dependence.ts";
import type { Element } from "./elements.ts";
import { dot } from "./polynomials.ts";
import { NEGLIGIBLE } from "./units.ts";

/** The most doubt that an answer may have: a share of the range of whichever follower is furthest off. */
const TOLERANCE = 0.04;
/** The polynomials were fitted along the recording, and are this many times less sure across it. */
const OFF_LINE = 2.5;
/** A follower that would move by less than this share of its usual error stays as it is. */
const UNNOTICED = 0.05;

export interface Anchor {
  frame: Frame;
  /** From the origin's tied leaders to its own, in deviations. */
  line: Float64Array;
  length: number;
  /** What the polynomials miss of its followers. Found on first use. */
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
  private readonly terms: Float64Array;

  constructor(dependence: Dependence, elements: Element[], origin: Frame) {
    this.dependence = dependence;
    this.elements = elements;
    this.origin = origin;
    this.positions = dependence.followers.map((i) => elements[i].position);
    this.terms = new Float64Array(dependence.terms.length);
    this.anchorAt(origin);
  }

  /** The frame must be a recorded one, and stay as it is. */
  anchorAt(frame: Frame): Anchor {
    const line = this.wayTo(frame);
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
      const doubt = this.dependence.errorPerDeviation * (share * (1 - share) * length + OFF_LINE * aside);
      if (doubt < best.doubt) best = { anchor, share, doubt };
    }
    return best;
  }

  /** The share of an anchor's line that is sure at either end: one half if all of it is. */
  sureShare({ length }: Anchor): number {
    const most = (0.95 * TOLERANCE) / (this.dependence.errorPerDeviation * length);
    return most >= 0.25 ? 0.5 : 0.5 - Math.sqrt(0.25 - most);
  }

  /** The followers that go with the frame's leaders, unless they are in doubt, out of range, or not free to move. */
  valuesFor(frame: Frame, isFree: (position: number) => boolean): number[] | undefined {
    const { origin, elements, positions } = this;
    const { anchor, share, doubt } = this.placeOf(frame);
    if (doubt > TOLERANCE) return undefined;
    if (doubt === 0 && share === 0) return positions.map((position) => origin[position]);
    const [predicted, atOrigin, atAnchor] = [
      this.predict(frame),
      this.missesAt(this.anchors[0]),
      this.missesAt(anchor),
    ];
    const values: number[] = [];
    for (const [rank, i] of this.dependence.followers.entries()) {
      const { position, width, dtype } = elements[i];
      const exact = predicted[rank] + (1 - share) * atOrigin[rank] + share * atAnchor[rank];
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
      const pushes = way.map((length, i) => Math.abs(length) * effects[rank * tied.length + i]);
      const strongest = Math.max(...pushes);
      if (strongest > 0) leaders.set(position, this.elements[tied[pushes.indexOf(strongest)]].position);
    });
    return leaders;
  }

  private wayTo(frame: Frame): Float64Array {
    const { tied, deviations } = this.dependence;
    const way = new Float64Array(tied.length);
    for (let i = 0; i < tied.length; i++) {
      const { position } = this.elements[tied[i]];
      way[i] = (frame[position] - this.origin[position]) / deviations[tied[i]];
    }
    return way;
  }

  private missesAt(anchor: Anchor): Float64Array {
    return (anchor.misses ??= this.predict(anchor.frame).map(
      (value, rank) => anchor.frame[this.positions[rank]] - value,
    ));
  }

  /** The polynomials, in the followers' own units, but for a constant each. */
  private predict(frame: Frame): Float64Array {
    const { terms, elements } = this;
    const { followers, means, deviations, coefficients } = this.dependence;
    this.dependence.terms.forEach(({ feature, parent }, i) => {
      const factor = (frame[elements[feature].position] - means[feature]) / deviations[feature];
      terms[i] = parent < 0 ? factor : factor * terms[parent];
    });
    const values = new Float64Array(followers.length);
    for (let rank = 0; rank < followers.length; rank++) {
      values[rank] = deviations[followers[rank]] * dot(terms, coefficients.subarray(rank * terms.length));
    }
    return values;
  }
}
