// Steers a simulator's observation to the goals, by sequential linear programming in a trust region.
//
// One probe for each control shows how it moves the observation, and the agent says how that moves the goals. The
// best moves in that picture are tried in the simulator, and what really happens corrects the picture.

import { Canvas } from "../../../library/edit.ts";
import type { Occurrence } from "../../candidate.ts";
import { meritOf, movesFrom } from "./moves.ts";
import { type Controls, correct, type Picture, pictureAround, type Point } from "./picture.ts";
import type { Trials } from "./trials.ts";

/** The longest first move of a control, in halves of its range. */
const FIRST_RADIUS = 1;
/** So many of the best moves are tried in the simulator. */
const TRIED = 2;
/** Missing the goals altogether is as bad as this many times the cost to beat. */
const PRICE = 2;
/** The search ends after so many moves, or so many in a row that gain less than this share. */
const [MOST_MOVES, MOST_STALLS, LEAST_GAIN] = [20, 3, 0.02];
/** If it ends just short of the goals, it goes these shares of the way back to its best point that meets them. */
const WAYS_BACK = [0.05, 0.15, 0.3, 0.6];

/** What it finds is kept in `trials`. It gives the picture at the start, if it could make one. */
export async function steer<Real extends Occurrence>(
  trials: Trials<Real>,
  controls: Controls<Real>,
  start = new Float64Array(controls.low.length),
): Promise<Picture | undefined> {
  const canvas = new Canvas(trials.problem.origin);
  const pointsAt = async (list: Float64Array[]): Promise<(Point<Real> | undefined)[]> =>
    (await controls.show(list)).map(
      (trial, i) => trial && { offsets: list[i], trial, frame: canvas.show(trial.edit).slice() },
    );
  if (start.length === 0 || controls.isSpent()) return undefined;
  let [point] = await pointsAt([start]);
  if (!point) return undefined;
  const first = await pictureAround(point, controls, pointsAt);
  const picture = structuredClone(first);
  await trials.judge([point.trial]);

  const seen = [point];
  let radii = controls.low.map(() => FIRST_RADIUS);
  let price = PRICE * Math.min(trials.bound, point.frame.length);
  for (let moves = 0, stalls = 0; moves < MOST_MOVES && stalls < MOST_STALLS && !controls.isSpent(); moves++) {
    const from: Point<Real> = point;
    const chosen = (await movesFrom(trials, from, picture, { radii, price })).slice(0, TRIED);
    const shown = await pointsAt(chosen.map((move) => from.offsets.map((offset, i) => offset + move[i])));
    const tried = shown.filter((one) => one !== undefined);
    await trials.judge(tried.map(({ trial }) => trial));
    seen.push(...tried);
    for (const one of tried.toReversed()) correct(picture, from, one);

    const merit = ({ trial }: Point): number => meritOf(trial, price);
    point = [from, ...tried].reduce((a, b) => (merit(b) < merit(a) ? b : a));
    const wasRefused = tried.length < shown.length;
    const hasGained = merit(point) < (1 - LEAST_GAIN) * merit(from);
    if (wasRefused) radii = radii.map((radius, i) => ((controls.risky?.[i] ?? true) ? radius / 3 : radius));
    else if (!hasGained) {
      radii = radii.map((radius) => radius / 2);
      // Short of the goals, it is then worth going further from the query.
      if (point.trial.slack < 0 && point.trial.cost < trials.bound) price *= 2;
    }
    stalls = hasGained ? 0 : stalls + (wasRefused ? 0.5 : 1);
  }

  const safe = seen.filter(({ trial }) => trial.slack >= 0).sort((a, b) => a.trial.cost - b.trial.cost)[0];
  const { offsets, trial } = point;
  if (safe && trial.slack < 0 && trial.cost < trials.bound) {
    const between = WAYS_BACK.map((share) => offsets.map((offset, i) => offset + share * (safe.offsets[i] - offset)));
    await trials.judge((await controls.show(between)).filter((one) => one !== undefined));
  }
  return first;
}
