// The moves that look best in a linear picture of the simulator. The agent is asked about the frames that it foretells.

import { cast } from "@elsewise/gym";
import { Canvas, distanceOf, editBetween } from "../../../library/edit.ts";
import { bestMove } from "./linear.ts";
import { foretold, type Picture, type Point } from "./picture.ts";
import type { Trial, Trials } from "./trials.ts";

/** How far each control may move, and what it costs to miss the goals altogether. */
export interface Terms {
  radii: number[];
  price: number;
}

interface Guess {
  move: Float64Array;
  trial: Trial;
}

/** A move aims this far past the goals, since the picture is only nearly right. */
const AIM = 0.02;
/** The agent is not linear, so these shares of the linear program's move are looked at too. */
const SHARES = [1, 0.7, 0.45, 0.25, 0.1];

/** Less is better. */
export function meritOf({ cost, slack }: Trial, price: number, aim = 0): number {
  return cost + price * Math.max(0, aim - slack);
}

/** Those that would better the point, best first: each control alone, and all together. */
export async function movesFrom(trials: Trials, point: Point, picture: Picture, terms: Terms): Promise<Float64Array[]> {
  const { origin, library, constraints } = trials.problem;
  const { metric } = library;
  const { offsets, frame, trial } = point;
  const { radii, price } = terms;
  const low = picture.low.map((bound, i) => Math.min(0, Math.max(bound - offsets[i], -radii[i])));
  const high = picture.high.map((bound, i) => Math.max(0, Math.min(bound - offsets[i], radii[i])));

  const none = new Float64Array(offsets.length);
  const ends = [low, high].flatMap((side) => side.map((end, i) => none.with(i, end)));
  const alone = await guessesAt(trials, point, picture, ends);
  // The price is in units of cost, which is a multiple of the odiff.
  const weight = price / (trial.cost / distanceOf(metric, origin, trial.edit) || 1);
  const slopes = low.map((_, i) => (alone[low.length + i].trial.slack - alone[i].trial.slack) / (high[i] - low[i]));

  const target = new Canvas(origin).show(constraints.forced);
  const moving = [...frame.keys()].filter((j) => metric[j] > 0 && picture.effects.some((effect) => effect[j] !== 0));
  const inOdiff = (values: ArrayLike<number>): Float64Array => {
    const scaled = new Float64Array(moving.length);
    for (let k = 0; k < moving.length; k++) scaled[k] = metric[moving[k]] * values[moving[k]];
    return scaled;
  };
  const move = bestMove({
    residual: inOdiff(frame.map((value, j) => value - target[j])),
    columns: picture.effects.map(inOdiff),
    shortfall: weight * (AIM - trial.slack),
    slopes: slopes.map((slope) => (Number.isFinite(slope) ? weight * slope : 0)),
    low,
    high,
  });
  const parts = SHARES.map((share) => move.map((offset) => share * offset));
  const together = await guessesAt(trials, point, picture, parts);

  const merit = (guess: Pick<Guess, "trial">): number => meritOf(guess.trial, price, AIM);
  const better = [...together, ...alone].filter((guess) => merit(guess) < merit(point));
  return better.sort((a, b) => merit(a) - merit(b)).map((guess) => guess.move);
}

async function guessesAt(trials: Trials, point: Point, picture: Picture, moves: Float64Array[]): Promise<Guess[]> {
  const { origin, library } = trials.problem;
  const guesses = moves.map((move): Guess => {
    if (move.every((offset) => offset === 0)) return { move, trial: point.trial };
    const frame = foretold(picture, point.frame, move);
    for (const { dtype, offset, size } of library.layout.leaves) {
      if (dtype !== "float64") for (let j = offset; j < offset + size; j++) frame[j] = cast(dtype, frame[j]);
    }
    return { move, trial: trials.trialOf({ ...point.trial.edit, ...editBetween(origin, frame) }, {}) };
  });
  const fresh = guesses.map(({ trial }) => trial).filter((trial) => trial !== point.trial);
  (await trials.slacksOf(fresh)).forEach((slack, i) => (fresh[i].slack = slack));
  return guesses;
}
