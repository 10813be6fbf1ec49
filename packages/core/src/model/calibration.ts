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
  /** The root-mean-square distance of latents from their mean: the scale for steps in the latent space. */
  radius: number;
}

/** The share of held-out frames that a margin covers. */
const COVERED = 0.99;
const LEAST_MARGIN = 4;
/** Drift is measured on this share of the held-out frames, and covers this share of those. */
const REMOTE_SHARE = 0.1;
const DRIFT_COVERED = 0.9;
/** An edit leaves the recording at right angles, where the model has less to go on than between its frames. */
const DRIFT_FACTOR = 2;

/** `gapOf` gives the odiff from an example to the nearest frame that the model was trained on, or NaN. */
export async function calibrate(
  model: Model,
  library: Library,
  examples: Examples,
  gapOf: (index: number) => number,
): Promise<Calibration> {
  const { count } = examples;
  const { latent, design } = model.vae;
  const { schema, scales } = design;
  const { z, y, errors } = await model.encode(count, examples.frame);
  const truths = Array.from({ length: count }, (_, i) => examples.yOf(i));
  const known = (column: number): number[] => [...truths.keys()].filter((i) => !Number.isNaN(truths[i][column]));
  const miss = (i: number, column: number): number => Math.abs(y[i * schema.width + column] - truths[i][column]);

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
    if (rows.length > 0) heldOut.errors[outcome.name] = rows.reduce((sum, i) => sum + loss(i), 0) / rows.length;
    for (let column = outcome.column; column < outcome.column + widthOf(outcome); column++) {
      margins.push(
        Math.max(
          LEAST_MARGIN,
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

  const centre = new Float64Array(latent);
  z.forEach((value, i) => (centre[i % latent] += value / count));
  const radius = Math.sqrt(z.reduce((sum, value, i) => sum + (value - centre[i % latent]) ** 2, 0) / count);
  return { heldOut, margins, drifts, radius: radius || 1 };
}

function quantile(values: number[], share: number): number {
  return values.sort((a, b) => a - b)[Math.floor(share * values.length)] || 0;
}
