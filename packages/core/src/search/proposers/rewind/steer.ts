// Rewinds with continuous actions, by sequential linear programming in a trust region.
//
// One rollout for each control shows how it moves the observation, and the agent says how that moves the goals. The
// best move under that linear picture is tried in the simulator, and what really happens corrects the picture.

import { cast, type Frame, locate } from "@elsewise/gym";
import { Canvas, type Edit, editBetween } from "../../../library/edit.ts";
import type { Place } from "../../../simulator/path.ts";
import { type Continuous, type Controls, controlsOf } from "./controls.ts";
import { bestMove } from "./linear.ts";
import type { Arrival, Trials } from "./trials.ts";

/** Offsets, in halves of an action element's range: of a trial rollout, for the agent's slope, and of the first move. */
const [PROBE, NUDGE, FIRST_RADIUS] = [0.4, 0.1, 0.8];
/** A move aims this far past the goals, since the picture is only nearly right. */
const AIM = 0.02;
/** The shares of a move that are tried. */
const SHARES = [1, 0.4];
/** Missing the goals altogether is as bad as this many times the cost to beat. */
const PRICE = 2;
/** The search ends after so many moves, or so many in a row that gain less than a hundredth. */
const [MOST_MOVES, MOST_STALLS] = [12, 3];

interface Point {
  offsets: Float64Array;
  arrival: Arrival;
  frame: Frame;
}

export async function steer(trials: Trials, anchor: Place, choices: Continuous, budget: number): Promise<void> {
  const { problem, settings } = trials;
  const controls = controlsOf(anchor, choices, settings.rewindDepth);
  let [point] = await pointsAt(trials, controls, [new Float64Array(controls.low.length)]);
  if (!point || controls.low.length === 0) return;
  const effects = await effectsAround(trials, controls, point);
  await trials.judge([point.arrival]);

  let radius = FIRST_RADIUS;
  for (let moves = 0, stalls = 0; moves < MOST_MOVES && stalls < MOST_STALLS; moves++) {
    if (problem.isOver() || trials.spent >= budget) return;
    const price = PRICE * Math.min(trials.bound, problem.origin.length);
    const meritOf = ({ arrival }: Point): number => arrival.cost + price * Math.max(0, -arrival.slack);
    const move = await moveFrom(trials, controls, point, effects, { radius, price });
    const { offsets } = point;
    const tries = SHARES.map((share) => offsets.map((offset, i) => offset + share * move[i]));
    const tried = (await pointsAt(trials, controls, tries)).filter((one) => one !== undefined);
    await trials.judge(tried.map(({ arrival }) => arrival));

    const best: Point = [point, ...tried].reduce((a, b) => (meritOf(b) < meritOf(a) ? b : a));
    const lesson = best === point ? tried.at(-1) : best;
    if (lesson) correct(effects, point, lesson);
    stalls = meritOf(best) < 0.99 * meritOf(point) ? 0 : stalls + 1;
    if (best.offsets !== tries[0]) radius *= best === point ? 0.4 : 0.7;
    point = best;
  }
}

async function pointsAt(trials: Trials, controls: Controls, list: Float64Array[]): Promise<(Point | undefined)[]> {
  const canvas = new Canvas(trials.problem.origin);
  const arrivals = await trials.ends(list.map(controls.pathOf));
  return arrivals.map(
    (arrival, i) => arrival && { offsets: list[i], arrival, frame: canvas.show(arrival.edit).slice() },
  );
}

/** For each control, the change in the frame for an offset of 1. One that ends the episode is given none. */
async function effectsAround(trials: Trials, controls: Controls, { offsets, frame }: Point): Promise<Frame[]> {
  const { low, high } = controls;
  const sizes = low.map((_, i) => (high[i] > -low[i] ? Math.min(PROBE, high[i]) : Math.max(-PROBE, low[i])));
  const probes = sizes.map((size, i) => offsets.with(i, size));
  return (await pointsAt(trials, controls, probes)).map((probe, i) =>
    frame.map((value, j) => (probe && sizes[i] !== 0 ? (probe.frame[j] - value) / sizes[i] : 0)),
  );
}

async function moveFrom(
  trials: Trials,
  { low, high }: Controls,
  { offsets, frame, arrival }: Point,
  effects: Frame[],
  { radius, price }: Record<"radius" | "price", number>,
): Promise<Float64Array> {
  const { origin, library, constraints } = trials.problem;
  const { layout, metric } = library;
  const moving = [...frame.keys()].filter((j) => metric[j] > 0 && effects.some((effect) => effect[j] !== 0));
  const dtypes = moving.map((j) => locate(layout, j).leaf.dtype);
  const nudged = (effect: Frame): Edit => {
    const result = frame.slice();
    moving.forEach((j, k) => (result[j] = cast(dtypes[k], frame[j] + NUDGE * effect[j])));
    return { ...arrival.edit, ...editBetween(origin, result) };
  };
  const slacks = await trials.slacksOf(effects.map(nudged));
  // In units of cost, which may be a multiple of the odiff.
  const distance = moving.reduce((sum, j) => sum + metric[j] * Math.abs(frame[j] - origin[j]), 0);
  const weight = price / (distance > 0 ? Math.min(2, Math.max(1, arrival.cost / distance)) : 1);
  const slopeOf = (slack: number): number => (weight * (slack - arrival.slack)) / NUDGE;
  const target = new Canvas(origin).show(constraints.forced);
  return bestMove({
    residual: Float64Array.from(moving, (j) => metric[j] * (frame[j] - target[j])),
    columns: effects.map((effect) => Float64Array.from(moving, (j) => metric[j] * effect[j])),
    shortfall: weight * (AIM - arrival.slack),
    slopes: slacks.map((slack) => (Number.isFinite(slopeOf(slack)) ? slopeOf(slack) : 0)),
    low: low.map((bound, i) => Math.max(bound - offsets[i], -radius)),
    high: high.map((bound, i) => Math.min(bound - offsets[i], radius)),
  });
}

/** Broyden's update: the least change to the effects by which they foretell the step that was taken. */
function correct(effects: Frame[], from: Point, to: Point): void {
  const move = to.offsets.map((offset, i) => offset - from.offsets[i]);
  const squared = move.reduce((sum, value) => sum + value * value, 0);
  if (squared === 0) return;
  for (let j = 0; j < from.frame.length; j++) {
    let error = to.frame[j] - from.frame[j];
    for (let i = 0; i < move.length; i++) error -= move[i] * effects[i][j];
    for (let i = 0; i < move.length; i++) effects[i][j] += (error * move[i]) / squared;
  }
}
