// One round of training: the learning rate warms up and falls to zero, while β rises to its final value.

import { ElsewiseError } from "@elsewise/client";
import { createLearner, type SessionOptions } from "@elsewise/engine";
import type { Frame, Random } from "@elsewise/gym";
import type { Plan } from "../kinds/autoencoder.ts";
import { batchSpecs, BETA, jointLoss, type Objective } from "./loss.ts";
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

export async function fit(
  vae: Vae,
  start: Float32Array,
  examples: Examples,
  plan: Schedule,
  random: Random,
  options: FitOptions = {},
): Promise<Float32Array> {
  const { latent, design } = vae;
  const { centres, scales } = design;
  const width = centres.length;
  const loss = jointLoss.bind(null, vae, options.objective ?? "joint");
  const learner = await createLearner(vae.parameters, start, loss, batchSpecs(vae, plan.batch), options);
  const values = Object.values(vae.inputs).reduce((sum, { shape }) => sum + plan.batch * (shape[1] ?? 0), 0);
  const most = Math.max(1, Math.min(CALL_UPDATES, Math.floor(CALL_VALUES / values)));
  // Drawing fresh normal numbers would cost as much as the rest of an update, so batches slide over one pool.
  const pool = Float32Array.from({ length: NOISE_POOL + most * plan.batch * latent }, random.normal);
  let { midway } = options;
  try {
    for (let done = 0; done < plan.updates;) {
      options.signal?.throwIfAborted();
      if (midway && 2 * done >= plan.updates) [examples, midway] = [await midway(await learner.weights()), undefined];
      const count = Math.min(most, 1 + (done >> 2), plan.updates - done);
      const rows = count * plan.batch;
      const [y, known] = [new Float32Array(rows * width), new Float32Array(rows * width)];
      const inputs = vae.feed(rows, (row) => {
        const index = random.integer(examples.count);
        const given = examples.yOf(index);
        for (let j = 0; j < width; j++) {
          if (Number.isNaN(given[j])) continue;
          y[row * width + j] = (given[j] - centres[j]) / scales[j];
          known[row * width + j] = 1;
        }
        return examples.frame(index);
      });
      const shares = Array.from({ length: count }, (_, i) => (done + i + 0.5) / plan.updates);
      const offset = random.integer(NOISE_POOL);
      const noise = pool.subarray(offset, offset + rows * latent);
      const beta = Float32Array.from(shares, (share) => BETA * (plan.warm ? 1 : share));
      const rates = shares.map((share) => plan.rate * Math.min(share / 0.05, (1 - share) / 0.95));
      const losses = await learner.update({ ...inputs, y, known, noise, beta }, rates);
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

export class DivergenceError extends ElsewiseError {
  constructor(update: number) {
    super("internal", `the model's loss stopped being finite at update ${update}; the last snapshot is kept`);
  }
}
