// A linear picture of how a simulator's observation follows a few controls.

import type { Frame } from "@elsewise/gym";
import type { Occurrence } from "../../candidate.ts";
import type { Trial } from "./trials.ts";

/** The numbers that can be steered. Each is an offset, in halves of its range, between its `low` and `high`. */
export interface Controls<Real extends Occurrence> {
  low: number[];
  high: number[];
  /** How far a probe moves one. */
  probe: number;
  /** Those that are to blame when a move cannot occur. Without this, all are. */
  risky?: boolean[];
  /** What the simulator shows for each list of offsets, or undefined where that cannot occur. */
  show(list: Float64Array[]): Promise<(Trial<Real> | undefined)[]>;
  isSpent(): boolean;
}

export interface Point<Real extends Occurrence = Occurrence> {
  offsets: Float64Array;
  trial: Trial<Real>;
  frame: Frame;
}

export interface Picture {
  /** For each control, the change in the frame for an offset of 1. */
  effects: Frame[];
  /** The bounds that the probes have left it. */
  low: number[];
  high: number[];
}

/** Each control is probed towards its further bound. If that cannot occur, the way is closed and the other is tried. */
export async function pictureAround(
  { offsets, frame }: Point,
  controls: Controls<Occurrence>,
  pointsAt: (list: Float64Array[]) => Promise<(Point | undefined)[]>,
): Promise<Picture> {
  const low = controls.low.map((bound, i) => Math.min(bound, offsets[i]));
  const high = controls.high.map((bound, i) => Math.max(bound, offsets[i]));
  const effects: Frame[] = low.map(() => new Float64Array(frame.length));
  const sizeOf = (i: number): number => {
    const [below, above] = [offsets[i] - low[i], high[i] - offsets[i]];
    return above > below ? Math.min(controls.probe, above) : -Math.min(controls.probe, below);
  };
  let open = [...low.keys()].filter(sizeOf);
  while (open.length > 0) {
    const probes = await pointsAt(open.map((i) => offsets.with(i, offsets[i] + sizeOf(i))));
    open.forEach((i, rank) => {
      const [probe, size] = [probes[rank], sizeOf(i)];
      if (probe) effects[i] = frame.map((value, j) => (probe.frame[j] - value) / size);
      else (size > 0 ? high : low)[i] = offsets[i];
    });
    open = open.filter((i, rank) => !probes[rank] && sizeOf(i) !== 0);
  }
  return { effects, low, high };
}

/** The frame that the picture foretells after a move. */
export function foretold({ effects }: Picture, from: Frame, move: Float64Array): Frame {
  const frame = from.slice();
  for (let i = 0; i < move.length; i++) {
    const effect = effects[i];
    if (move[i] !== 0) for (let j = 0; j < frame.length; j++) frame[j] += move[i] * effect[j];
  }
  return frame;
}

/** Broyden's update: the least change to the picture by which it foretells the move that was made. */
export function correct(picture: Picture, from: Point, to: Point): void {
  const move = to.offsets.map((offset, i) => offset - from.offsets[i]);
  const squared = move.reduce((sum, value) => sum + value * value, 0);
  if (squared === 0) return;
  const errors = foretold(picture, from.frame, move).map((value, j) => to.frame[j] - value);
  picture.effects.forEach((effect, i) => {
    for (let j = 0; j < errors.length; j++) effect[j] += (errors[j] * move[i]) / squared;
  });
}
