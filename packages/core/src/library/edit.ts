// An edit: the few elements in which a counterfactual differs from its origin. All others stay bit-identical.

import type { Frame } from "@elsewise/gym";
import type { FrameList } from "./batched.ts";
import { mix, mixFloat } from "./hash.ts";
import { apart, type Metric } from "./odiff.ts";

export interface Edit {
  /** Positions in the frame, rising. */
  at: number[];
  to: number[];
  /** The actions that are legal afterwards, where a simulator has shown them. */
  mask?: ArrayLike<number>;
  /** The observations that led to it, oldest first, where those are not the ones that led to the origin. */
  episode?: () => Promise<Frame[]>;
  /** The same for an agent with memory, which need not read again what it has read before. */
  past?: Past;
}

/** An episode as it was recorded until `back` steps before `step`, and then other observations. */
export interface Past {
  /** Without one, the episode begins with those observations. */
  step?: number;
  back: number;
  /** Oldest first. */
  frames(): Frame[] | Promise<Frame[]>;
  /** What they add to the cost of an answer. */
  cost?: number;
}

export const NO_EDIT: Edit = { at: [], to: [] };

/** An array that is pushed to takes room for seventeen values, and most edits have one or two. */
const AMENDING: Edit = { at: [], to: [] };

/** The edit with further values, at rising positions, written over it. Whatever now equals the origin is dropped. */
export function amend(origin: Frame, edit: Edit, at: readonly number[], to: ArrayLike<number>): Edit {
  let count = 0;
  for (let i = 0, j = 0; i < edit.at.length || j < at.length;) {
    const older = j === at.length || (i < edit.at.length && edit.at[i] < at[j]);
    if (!older && i < edit.at.length && edit.at[i] === at[j]) i++;
    const position = older ? edit.at[i] : at[j];
    const value = older ? edit.to[i++] : to[j++];
    if (value === origin[position]) continue;
    AMENDING.at[count] = position;
    AMENDING.to[count++] = value;
  }
  return { at: AMENDING.at.slice(0, count), to: AMENDING.to.slice(0, count) };
}

export function editBetween(origin: Frame, frame: Frame): Edit {
  const edit: Edit = { at: [], to: [] };
  for (let i = 0; i < origin.length; i++) {
    if (frame[i] === origin[i]) continue;
    edit.at.push(i);
    edit.to.push(frame[i]);
  }
  return edit;
}

/** The part of the edit at the positions that pass. */
export function only({ at, to }: Edit, keep: (position: number) => boolean): Edit {
  const part: Edit = { at: [], to: [] };
  for (let i = 0; i < at.length; i++) {
    if (!keep(at[i])) continue;
    part.at.push(at[i]);
    part.to.push(to[i]);
  }
  return part;
}

export function distanceOf(metric: Metric, origin: Frame, { at, to }: Edit): number {
  let sum = 0;
  for (let i = 0; i < at.length; i++) sum += apart(metric[at[i]], origin[at[i]], to[i]);
  return sum;
}

export function hashOf({ at, to, past }: Edit): number {
  let hash = past?.cost ? mixFloat(past.back, past.cost) : 0;
  for (let i = 0; i < at.length; i++) hash = mixFloat(mix(hash, at[i]), to[i]);
  return hash;
}

/** Shows one edit of an origin after another in a single array, at the cost of the edits alone. */
export class Canvas {
  private readonly origin: Frame;
  private readonly frame: Frame;
  private shown = NO_EDIT;

  constructor(origin: Frame) {
    this.origin = origin;
    this.frame = origin.slice();
  }

  /** The frame is valid until the next call. */
  show(edit: Edit): Frame {
    const { origin, frame, shown } = this;
    for (let i = 0; i < shown.at.length; i++) frame[shown.at[i]] = origin[shown.at[i]];
    for (let i = 0; i < edit.at.length; i++) frame[edit.at[i]] = edit.to[i];
    this.shown = edit;
    return frame;
  }
}

export function framesOf(origin: Frame, edits: readonly Edit[]): FrameList {
  let canvas: Canvas | undefined;
  const frameAt = (i: number): Frame => (canvas ??= new Canvas(origin)).show(edits[i]);
  return { count: edits.length, frameAt, edited: { origin, edits } };
}
