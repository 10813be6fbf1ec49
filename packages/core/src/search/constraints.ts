// Bounds on the elements of an observation and a cap on changes, which every answer keeps exactly.

import type { Frame } from "@elsewise/gym";
import { amend, type Edit, NO_EDIT } from "../library/edit.ts";
import { apart } from "../library/odiff.ts";

/** One thing that the user asked for, as bounds for some positions. */
export interface Constraint {
  /** As in "freezing cart position". */
  text: string;
  positions: number[];
  bounds(position: number): [number, number];
}

export class Constraints {
  /** The changes that the origin needs in order to be within its ranges at all. */
  readonly forced: Edit = NO_EDIT;
  /** Two constraints that cannot both be kept. */
  readonly clash?: Constraint[];
  readonly list: Constraint[];
  readonly maxChanges: number;
  private readonly origin: Frame;
  private readonly bounds = new Map<number, [number, number]>();

  constructor(origin: Frame, list: Constraint[], maxChanges = Infinity) {
    this.origin = origin;
    this.list = list;
    this.maxChanges = maxChanges;
    for (const constraint of list) {
      for (const position of constraint.positions) {
        const [low, high] = constraint.bounds(position);
        const [lower, upper] = this.bounds.get(position) ?? [low, high];
        this.bounds.set(position, [Math.max(low, lower), Math.min(high, upper)]);
        if (Math.max(low, lower) > Math.min(high, upper))
          this.clash ??= list.filter(({ positions }) => positions.includes(position));
      }
    }
    const outside = [...this.bounds.keys()]
      .filter((position) => !this.allows(position, origin[position]))
      .sort((a, b) => a - b);
    this.forced = { at: outside, to: outside.map((position) => this.clamp(position, origin[position])) };
  }

  isFree = (position: number): boolean => {
    const bounds = this.bounds.get(position);
    return !bounds || bounds[0] < bounds[1];
  };

  /** The same edit if it keeps the bounds, and else the nearest one that does. */
  apply(edit: Edit): Edit {
    if (this.keepsBounds(edit)) return edit;
    const clamped = edit.to.map((value, i) => this.clamp(edit.at[i], value));
    return amend(this.origin, this.forced, edit.at, clamped);
  }

  holds(edit: Edit): boolean {
    return edit.at.length <= this.maxChanges && this.keepsBounds(edit);
  }

  /** The odiff by which the frame lies outside the bounds, over the given positions. */
  excess(frame: Frame, positions: number[], metric: Float64Array): number {
    return positions.reduce((sum, at) => sum + apart(metric[at], frame[at], this.clamp(at, frame[at])), 0);
  }

  /** What this frame breaks, in words. */
  brokenBy(frame: Frame, changes: number): string[] {
    const breaks = ({ positions, bounds }: Constraint): boolean =>
      positions.some((at) => frame[at] < bounds(at)[0] || frame[at] > bounds(at)[1]);
    const cap = changes > this.maxChanges ? [`the cap of ${this.maxChanges} on changes`] : [];
    return [...this.list.filter(breaks).map(({ text }) => text), ...cap];
  }

  private keepsBounds({ at, to }: Edit): boolean {
    if (this.bounds.size === 0) return true;
    return (
      at.every((position, i) => this.allows(position, to[i])) &&
      this.forced.at.every((position) => at.includes(position))
    );
  }

  private allows(position: number, value: number): boolean {
    return this.clamp(position, value) === value;
  }

  private clamp(position: number, value: number): number {
    const bounds = this.bounds.get(position);
    return bounds ? Math.min(bounds[1], Math.max(bounds[0], value)) : value;
  }
}

export function frozen(origin: Frame, positions: number[], text: string): Constraint {
  return { text, positions, bounds: (position) => [origin[position], origin[position]] };
}
