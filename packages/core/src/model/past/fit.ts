// Fits the heads that read the past. The VAE is frozen by then, so each frame is encoded once.

import { createLearner, initialWeights, type SessionOptions, tf } from "@elsewise/engine";
import type { Random } from "@elsewise/gym";
import type { Library } from "../../library/library.ts";
import { type Calibration, calibrate } from "../calibration.ts";
import { examplesOf, type Split } from "../holdout.ts";
import type { Model } from "../inference.ts";
import { outcomeLosses } from "../loss.ts";
import { inputsWidth, type PastHeads, pastHeads, pastParameters, readAfter } from "./heads.ts";
import { absorb } from "./traces.ts";

const PLAN = { updates: 2000, fewest: 400, batch: 128, rate: 0.008 };
const CALL_UPDATES = 16;
/** The inputs of all training rows hold this many values at most. Whole episodes are left out to keep to that. */
const MOST_VALUES = 2 ** 24;
const ENCODED_AT_ONCE = 1024;
/** An input that hardly varies is not blown up beyond this share of the mean deviation. */
const LEAST_DEVIATION = 0.01;

interface Options extends SessionOptions {
  /** The share of a full round's updates. */
  effort: number;
  signal?: AbortSignal;
}

/** The calibration is that of these heads, which take the place of the VAE's own. */
export async function fitPast(
  model: Model,
  library: Library,
  { training, heldOut, gapOf }: Split,
  random: Random,
  options: Options,
): Promise<{ past: PastHeads; calibration: Calibration }> {
  const { vae } = model;
  const { shared } = vae.design;
  const width = inputsWidth(vae.design);
  const { groups } = library.cases;
  const stride = Math.ceil((training.length * width) / MOST_VALUES);
  const rows = training.filter((row) => groups[row] % stride === groups[training[0]] % stride);

  const inputs = await inputsOf(model, library, rows, options.signal);
  const scaling = scalingOf(inputs, width);
  const past = { ...scaling, weights: await train(model, scaling, inputs, (i) => library.y(rows[i]), random, options) };

  const traces = (await inputsOf(model, library, heldOut, options.signal)).filter((_, at) => at % width >= shared);
  const encode: Model["encode"] = async (...frames) =>
    readAfter(model, past, (await model.encode(...frames)).z, traces);
  const reading = { vae, encode, decode: model.decode.bind(model) };
  return { past, calibration: await calibrate(reading, library, examplesOf(library, heldOut), gapOf) };
}

/** Rows × inputs. Each episode is followed from its first row to the last that is wanted. */
async function inputsOf(model: Model, library: Library, rows: number[], signal?: AbortSignal): Promise<Float32Array> {
  const { design, latent } = model.vae;
  const { shared } = design;
  const width = inputsWidth(design);
  const before = (row: number): number => library.cases.previous?.[row] ?? -1;
  const needed = new Set<number>();
  for (const row of rows) for (let at = row; at >= 0 && !needed.has(at); at = before(at)) needed.add(at);
  const order = Int32Array.from(needed).sort();
  const places = new Map(rows.map((row, i) => [row, i]));

  const inputs = new Float32Array(rows.length * width);
  /** By the last row so far of each episode: its traces after that row. */
  const open = new Map<number, Float32Array>();
  const frame = library.frame(0);
  for (let start = 0; start < order.length; start += ENCODED_AT_ONCE) {
    signal?.throwIfAborted();
    const part = order.subarray(start, start + ENCODED_AT_ONCE);
    const { z } = await model.encode(part.length, (i) => library.frame(part[i], frame));
    part.forEach((row, i) => {
      const own = z.subarray(i * latent, i * latent + shared);
      const traces = open.get(before(row)) ?? new Float32Array(width - shared);
      const place = places.get(row);
      if (place !== undefined) {
        inputs.set(own, place * width);
        inputs.set(traces, place * width + shared);
      }
      absorb(traces, own);
      open.delete(before(row));
      open.set(row, traces);
    });
  }
  return inputs;
}

function scalingOf(inputs: Float32Array, width: number): Omit<PastHeads, "weights"> {
  const count = inputs.length / width;
  const [centres, squares] = [new Float64Array(width), new Float64Array(width)];
  inputs.forEach((value, at) => (centres[at % width] += value / count));
  inputs.forEach((value, at) => (squares[at % width] += (value - centres[at % width]) ** 2 / count));
  const deviations = squares.map(Math.sqrt);
  const least = (LEAST_DEVIATION * deviations.reduce((a, b) => a + b)) / width || 1;
  const gains = Float32Array.from(deviations, (deviation) => 1 / Math.max(least, deviation));
  return { centres: Float32Array.from(centres), gains };
}

async function train(
  { vae: { design } }: Model,
  scaling: Omit<PastHeads, "weights">,
  inputs: Float32Array,
  yOf: (index: number) => Float64Array,
  random: Random,
  options: Options,
): Promise<Float32Array> {
  const { centres, scales } = design;
  const { batch } = PLAN;
  const [width, outcomes] = [inputsWidth(design), centres.length];
  const parameters = pastParameters(design);
  const learner = await createLearner(
    parameters,
    initialWeights(parameters, random.normal),
    (weights, given) => {
      const [error, doubt] = outcomeLosses(pastHeads(design, scaling, weights, given.inputs), given);
      return tf.div(tf.add(error, doubt), batch);
    },
    { inputs: { shape: [batch, width] }, y: { shape: [batch, outcomes] }, known: { shape: [batch, outcomes] } },
    options,
  );
  const updates = Math.max(PLAN.fewest, options.effort * PLAN.updates);
  try {
    for (let done = 0; done < updates; done += CALL_UPDATES) {
      options.signal?.throwIfAborted();
      const count = CALL_UPDATES * batch;
      const [drawn, y, known] = [width, outcomes, outcomes].map((each) => new Float32Array(count * each));
      for (let row = 0; row < count; row++) {
        const index = random.integer(inputs.length / width);
        drawn.set(inputs.subarray(index * width, (index + 1) * width), row * width);
        yOf(index).forEach((value, j) => {
          if (Number.isNaN(value)) return;
          y[row * outcomes + j] = (value - centres[j]) / scales[j];
          known[row * outcomes + j] = 1;
        });
      }
      const shares = Array.from({ length: CALL_UPDATES }, (_, i) => Math.min(1, (done + i + 0.5) / updates));
      const rates = shares.map((share) => PLAN.rate * Math.min(share / 0.05, (1 - share) / 0.95));
      await learner.update({ inputs: drawn, y, known }, rates);
    }
    return await learner.weights();
  } finally {
    await learner.dispose();
  }
}
