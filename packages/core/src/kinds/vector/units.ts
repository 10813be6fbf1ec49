// The elements of a vector in units that change together: one alone, or all that relations tie to each other.

import type { Frame } from "@elsewise/gym";
import { snap } from "../../library/profile.ts";
import { project, type Relation, residual, TOLERANCE } from "./relations.ts";
import type { Element } from "./elements.ts";

/** A change under this share of a feature's range is no change. */
export const NEGLIGIBLE = 1e-4;

export class Unit {
  readonly elements: Element[];
  readonly positions: number[];
  /** Whether values between two possible ones are worth trying. */
  readonly gradual: boolean;
  /** Over this unit's own elements. */
  private readonly relations: Relation[];
  private readonly u: Float64Array;
  private readonly slope: Float64Array;

  constructor(all: Element[], members: number[], relations: Relation[]) {
    this.elements = members.map((i) => all[i]);
    this.positions = this.elements.map(({ position }) => position);
    this.gradual = this.elements.some(({ categorical, levels }) => !categorical && (!levels || levels.length > 2));
    this.relations = relations.map(({ constant, terms }) => ({
      constant,
      terms: terms.map((term) => ({
        ...term,
        first: members.indexOf(term.first),
        second: members.indexOf(term.second),
      })),
    }));
    [this.u, this.slope] = [new Float64Array(members.length), new Float64Array(members.length)];
  }

  read(frame: Frame): number[] {
    return this.positions.map((position) => frame[position]);
  }

  distance(a: number[], b: number[]): number {
    let sum = 0;
    for (let i = 0; i < a.length; i++) {
      sum += this.elements[i].categorical ? Number(a[i] !== b[i]) : Math.abs(a[i] - b[i]) / this.elements[i].width;
    }
    return sum;
  }

  /** Possible values near `share` of the way from one set to another, which may be outside 0 to 1. */
  between(from: number[], to: number[], share: number, origin: Frame, isFree: (position: number) => boolean): number[] {
    const values = from.map((value, i) =>
      this.elements[i].categorical ? (share < 0.5 ? value : to[i]) : value + share * (to[i] - value),
    );
    return this.settle(values, origin, isFree);
  }

  /** Makes the values possible, in place. */
  settle(values: number[], origin: Frame, isFree: (position: number) => boolean): number[] {
    const { elements } = this;
    this.snapAll(values, origin);
    if (this.holds(values)) return values;
    const movable = [...elements.keys()].filter((i) => !elements[i].levels && isFree(elements[i].position));
    project(this.relations, this.u, movable, this.slope);
    for (const i of movable) values[i] = elements[i].low + this.u[i] * elements[i].width;
    this.snapAll(values, origin);
    return values;
  }

  holds(values: number[]): boolean {
    if (this.relations.length === 0) return true;
    for (let i = 0; i < values.length; i++) this.u[i] = (values[i] - this.elements[i].low) / this.elements[i].width;
    return this.relations.every((relation) => Math.abs(residual(relation, this.u)) <= TOLERANCE);
  }

  private snapAll(values: number[], origin: Frame): void {
    for (let i = 0; i < values.length; i++) {
      const element = this.elements[i];
      const original = origin[element.position];
      const negligible =
        Math.abs(values[i] - original) < (element.levels ? Number.MIN_VALUE : NEGLIGIBLE * element.width);
      values[i] = negligible ? original : snap(element, element.dtype, values[i]);
    }
  }
}

export function unitsOf(elements: Element[], relations: Relation[]): Unit[] {
  let groups = elements.map((_, i) => ({ members: [i], relations: [] as Relation[] }));
  for (const relation of relations) {
    const tied = groups.filter(({ members }) =>
      relation.terms.some(({ first, second }) => members.includes(first) || members.includes(second)),
    );
    const members = tied.flatMap((group) => group.members).sort((a, b) => a - b);
    groups = [
      ...groups.filter((group) => !tied.includes(group)),
      { members, relations: [...tied.flatMap((group) => group.relations), relation] },
    ];
  }
  return groups.map((group) => new Unit(elements, group.members, group.relations));
}
