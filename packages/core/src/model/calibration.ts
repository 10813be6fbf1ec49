// How good a trained model is on frames that it has not seen, and so how far its word can be trusted.

import type { HeldOut } from "@elsewise/client";
import { readOutcome, widthOf } from "../library/outcomes.ts";
import type { Library } from "../library/library.ts";
import { odiff } from "../library/odiff.ts";
import type { Examples } from "./fit.ts";
import type { Model } from "./inference.ts";

export interface Calibration {
  heldOut: HeldOut;
  /** For each outcome: the multiple of the model's expected error that its real error rarely exceeds. */
  margins: number[];
  /** For each outcome: how much the error may grow with each unit of odiff away from the recording. */
  drifts: number[];
  /** The root-mean-square distance of z's shared stretch from its mean: the scale for steps in the latent space. */
  radius: number;
}

/** The share of held-out frames that a margin covers. */
const COVERED = 0.99;
const LEAST_MARGIN = 4;
/** On n held-out frames, luck alone can make the mean's squared error up to 1 + LUCK/√n times a useless model's. */
const LUCK = 4;
/** The margin of an outcome on which the model is no better than the mean, which nothing can meet. A snapshot cannot store Infinity. */
const NO_TRUST = 1e30;
/** Drift is measured on this share of the held-out frames, and covers this share of those. */
const REMOTE_SHARE = 0.1;
const DRIFT_COVERED = 0.9;
/** An edit leaves the recording at right angles, where the model has less to go on than between its frames. */
const DRIFT_FACTOR = 2;

/** `gapOf` gives the odiff from an example to the nearest frame that the model was trained on, or NaN. */
export async function calibrate(
  model: Pick<Model, "vae" | "encode" | "decode">,
  library: Library,
  examples: Examples,
  gapOf: (index: number) => number,
): Promise<Calibration> {
  const { count } = examples;
  const { latent, design } = model.vae;
  const { schema, scales, shared } = design;
  const { z, y, errors } = await model.encode(count, examples.frame);
  const truths = Array.from({ length: count }, (_, i) => examples.yOf(i));
  const known = (column: number): number[] => [...truths.keys()].filter((i) => !Number.isNaN(truths[i][column]));
  const miss = (i: number, column: number): number => Math.abs(y[i * schema.width + column] - truths[i][column]);

  const means = meansOf(library);
  const heldOut: HeldOut = { errors: {}, reconstruction: 0, frames: count };
  const [margins, drifts]: number[][] = [[], []];
  // Edits lie off the beaten track, so the held-out frames that lie furthest from it show best how they will fare.
  const gaps = truths.map((_, i) => gapOf(i));
  const remote = quantile(gaps.filter(Number.isFinite), 1 - REMOTE_SHARE);
  for (const outcome of schema.outcomes) {
    const rows = known(outcome.column);
    const loss = (i: number): number =>
      outcome.classes
        ? Number(readOutcome(outcome, y, i * schema.width) !== readOutcome(outcome, truths[i]))
        : (miss(i, outcome.column) / scales[outcome.column]) ** 2;
    if (rows.length > 0) heldOut.errors[outcome.name] = sum(rows.map(loss)) / rows.length;
    const columns = Array.from({ length: widthOf(outcome) }, (_, i) => outcome.column + i);
    const squares = (error: (i: number, column: number) => number): number =>
      sum(columns.flatMap((column) => rows.map((i) => error(i, column) ** 2)));
    const guessed = squares((i, column) => truths[i][column] - means[column]);
    const unlearned = guessed > 0 && squares(miss) * (1 + LUCK / Math.sqrt(rows.length)) >= guessed;
    if (unlearned) (heldOut.unlearned ??= []).push(outcome.name);
    for (const column of columns) {
      margins.push(
        Math.max(
          unlearned ? NO_TRUST : LEAST_MARGIN,
          quantile(
            rows.map((i) => miss(i, column) / errors[i * schema.width + column]),
            COVERED,
          ),
        ),
      );
      const far = rows.filter((i) => gaps[i] >= remote && gaps[i] > 0);
      drifts.push(
        DRIFT_FACTOR *
          quantile(
            far.map((i) => miss(i, column) / gaps[i]),
            DRIFT_COVERED,
          ),
      );
    }
  }
  await model.decode(z, library.frame(0), (frame, i) => {
    heldOut.reconstruction += odiff(library.metric, frame, examples.frame(i)) / count;
  });

  const stretches = z.filter((_, i) => i % latent < shared);
  const centre = new Float64Array(shared);
  stretches.forEach((value, i) => (centre[i % shared] += value / count));
  const radius = Math.sqrt(sum(stretches.map((value, i) => (value - centre[i % shared]) ** 2)) / count);
  return { heldOut, margins, drifts, radius: radius || 1 };
}

/** Each column's mean over the rows that have it. */
function meansOf({ cases: { y }, schema: { width } }: Library): Float64Array {
  const [sums, counts] = [new Float64Array(width), new Float64Array(width)];
  y.forEach((value, i) => {
    if (Number.isNaN(value)) return;
    sums[i % width] += value;
    counts[i % width]++;
  });
  return sums.map((total, column) => total / counts[column]);
}

function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

function quantile(values: number[], share: number): number {
  return values.sort((a, b) => a - b)[Math.floor(share * values.length)] || 0;
}
