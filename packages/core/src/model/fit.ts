// One round of training: the learning rate warms up and falls to zero, while β rises to its final value.

import { ElsewiseError } from "@elsewise/client";
import { type Arrays, createLearner, type SessionOptions, type Tensor, type Tensors } from "@elsewise/engine";
import type { Frame, Random } from "@elsewise/gym";
import type { Plan } from "../kinds/autoencoder.ts";
import type { OutcomeSchema } from "../library/outcomes.ts";
import { batchSpecs, BETA, damped, jointLoss, type Objective } from "./loss.ts";
import type { Vae } from "./vae.ts";

export interface Examples {
  count: number;
  /** May reuse one array. */
  frame(index: number): Frame;
  yOf(index: number): Float64Array;
}

export interface Schedule extends Plan {
  /** The weights have been trained before, so β starts at its final value. */
  warm?: boolean;
}

export interface FitOptions extends SessionOptions {
  objective?: Objective;
  signal?: AbortSignal;
  onProgress?(updates: number, loss: number): void;
  /** Chooses the examples for the second half of the round, given the weights so far. */
  midway?(weights: Float32Array): Promise<Examples>;
}

/** How many updates one native call makes, at most, and about how many input values it may take. */
const CALL_UPDATES = 16;
const CALL_VALUES = 2 ** 22;
const NOISE_POOL = 2 ** 16;
/** In a continuous action with more dimensions than this, each counts for less, or a body's would drown all else. */
const FEW_DIMENSIONS = 4;
/** A batch's loss is a spike when it is this many times the median of this many before it. */
const [SPIKE, RECENT_BATCHES] = [3, 32];
/** A training whose loss stops being finite starts again, at each of these shares of its rate. */
const RETRY_RATES = [0.3, 0.1];

export async function fit(
  vae: Vae,
  start: Float32Array,
  examples: Examples,
  plan: Schedule,
  random: Random,
  options: FitOptions = {},
): Promise<Float32Array> {
  const at = (share: number): Promise<Float32Array> =>
    descend(vae, start, examples, { ...plan, rate: share * plan.rate }, random, options);
  let weights = at(1);
  for (const share of RETRY_RATES) {
    weights = weights.catch((error) => (error instanceof DivergenceError ? at(share) : Promise.reject(error)));
  }
  return weights;
}

async function descend(
  vae: Vae,
  start: Float32Array,
  examples: Examples,
  plan: Schedule,
  random: Random,
  options: FitOptions,
): Promise<Float32Array> {
  const { latent, design } = vae;
  const { centres, scales } = design;
  const [width, importance] = [centres.length, importanceOf(design.schema)];
  const loss = (weights: Tensors, batch: Tensors): Tensor =>
    damped(jointLoss(vae, options.objective ?? "joint", weights, batch), batch.ceiling);
  const specs = { ...batchSpecs(vae, plan.batch), ceiling: { shape: [] } };
  const learner = await createLearner(vae.parameters, start, loss, specs, options);
  const values = Object.values(vae.inputs).reduce((sum, { shape }) => sum + plan.batch * (shape[1] ?? 0), 0);
  const most = Math.max(1, Math.min(CALL_UPDATES, Math.floor(CALL_VALUES / values)));
  // Drawing fresh normal numbers would cost as much as the rest of an update, so batches slide over one pool.
  const pool = Float32Array.from({ length: NOISE_POOL + most * plan.batch * latent }, random.normal);
  let { midway } = options;
  let recent: number[] = [];
  let inputs: Arrays | undefined;
  try {
    for (let done = 0; done < plan.updates;) {
      options.signal?.throwIfAborted();
      if (midway && 2 * done >= plan.updates) [examples, midway] = [await midway(await learner.weights()), undefined];
      const count = Math.min(most, 1 + (done >> 2), plan.updates - done);
      const rows = count * plan.batch;
      const [y, known] = [new Float32Array(rows * width), new Float32Array(rows * width)];
      const draw = (row: number): Frame => {
        const index = random.integer(examples.count);
        const given = examples.yOf(index);
        for (let j = 0; j < width; j++) {
          if (Number.isNaN(given[j])) continue;
          y[row * width + j] = (given[j] - centres[j]) / scales[j];
          known[row * width + j] = importance[j];
        }
        return examples.frame(index);
      };
      inputs = vae.feed(rows, draw, inputs);
      const shares = Array.from({ length: count }, (_, i) => (done + i + 0.5) / plan.updates);
      const offset = random.integer(NOISE_POOL);
      const noise = pool.subarray(offset, offset + rows * latent);
      const beta = Float32Array.from(shares, (share) => BETA * (plan.warm ? 1 : share));
      const rates = shares.map((share) => plan.rate * Math.min(share / 0.05, (1 - share) / 0.95));
      const ceiling = new Float32Array(count).fill(recent.length > 0 ? SPIKE * medianOf(recent) : Infinity);
      const losses = await learner.update({ ...inputs, y, known, noise, beta, ceiling }, rates);
      recent = [...recent, ...losses].slice(-RECENT_BATCHES);
      const mean = losses.reduce((sum, value) => sum + value, 0) / count;
      done += count;
      if (!Number.isFinite(mean)) throw new DivergenceError(done);
      options.onProgress?.(done, mean);
    }
    return await learner.weights();
  } finally {
    await learner.dispose();
  }
}

function medianOf(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** What each column's error is multiplied by. */
function importanceOf({ outcomes, width }: OutcomeSchema): Float32Array {
  const dimensions = outcomes.filter(({ name, custom, classes }) => name.startsWith("action") && !custom && !classes);
  const importance = new Float32Array(width).fill(1);
  for (const { column } of dimensions) importance[column] = Math.min(1, FEW_DIMENSIONS / dimensions.length);
  return importance;
}

export class DivergenceError extends ElsewiseError {
  constructor(update: number) {
    super("internal", `the model's loss stopped being finite at update ${update}; the last snapshot is kept`);
  }
}
