// One round of learning: read the run, learn its rules, fit the model, and measure it on held-out episodes.

import type { TrainingProgress } from "@elsewise/client";
import { initialWeights, type SessionOptions, viewsOf } from "@elsewise/engine";
import { createRandom, type Layout, type Random } from "@elsewise/gym";
import { editorsOf } from "../world/recording.ts";
import { infoOf } from "../library/outcomes.ts";
import type { LoadOptions } from "./load.ts";
import type { Witness } from "../agent/witness.ts";
import type { RunReader } from "../run/index.ts";
import { calibrate } from "./calibration.ts";
import { designOf } from "./design.ts";
import { makeDigest } from "./digest.ts";
import { KINDS } from "../kinds/index.ts";
import { trainDetector } from "./detector.ts";
import { fit } from "./fit.ts";
import { examplesOf } from "./holdout.ts";
import { Model } from "./inference.ts";
import { takeLessons, withLessons } from "./lessons.ts";
import type { Objective } from "./loss.ts";
import { fitPast } from "./past/fit.ts";
import { distinctFrames, planOf, recur } from "./plan.ts";
import { policyOf, type Snapshot } from "./snapshot.ts";
import { type Vae, vaeOf } from "./vae.ts";
import { type Variation, variationsOf } from "./variations.ts";

export interface RoundOptions extends SessionOptions, LoadOptions {
  version: number;
  seed: number;
  /** The share of a full round's updates. */
  effort: number;
  /** Shares a process with the training that is watched, so it only gives a few lessons, and may fail to. */
  busyWitness?: Witness;
  /** Training goes on from these weights. */
  previous?: Snapshot;
  objective?: Objective;
  onProgress?(progress: TrainingProgress): void;
}

export interface Round {
  snapshot: Snapshot;
  /** The report that announces the snapshot, and some of those before it. */
  progress: TrainingProgress;
  curve: TrainingProgress[];
}

/** How many edited frames a full round takes: as lessons, from a busy witness, for the detector, and in values. */
const [MOST_LESSONS, BUSY_LESSONS, DETECTOR_EDITS, VARIATION_VALUES] = [16_384, 2048, 32_768, 2 ** 26];
const EDITS_PER_SCENE = 4;
const UPDATES_PER_CURVE_POINT = 100;

export async function trainRound(reader: RunReader, options: RoundOptions): Promise<Round> {
  const { version, seed, effort, previous, witness, busyWitness } = options;
  const { layout } = reader;
  const random = createRandom(seed, previous?.version ?? 0);
  const { digest, library, rows, skipped, witnessCalls: relabelled } = await makeDigest(reader, options, seed, random);
  const { rules } = digest;
  const { training, heldOut, gapOf } = rows;
  const distinct = distinctFrames(library, training);
  const scenes = recur(distinct, training.length) ? distinct : Infinity;
  const design = designOf(library, scenes);
  const vae = vaeOf(layout, design);

  const vary = (most: number): Variation[] => {
    const count = effort * Math.min(most, training.length, EDITS_PER_SCENE * scenes, VARIATION_VALUES / layout.size);
    return variationsOf(library, editorsOf(library, rules), training, count, random);
  };
  const lessons = await (witness
    ? takeLessons(library, witness, vary(MOST_LESSONS), reader)
    : busyWitness
      ? takeLessons(library, busyWitness, vary(BUSY_LESSONS), reader).catch(() => [])
      : []);

  const plan = { ...planOf(design, training.length, effort, distinct, layout.size), warm: previous !== undefined };
  const earlier = previous?.updates ?? 0;
  const updates = earlier + plan.updates;
  const witnessCalls = (previous?.witnessCalls ?? 0) + relabelled + lessons.length;
  const curve: TrainingProgress[] = [];
  let progress: TrainingProgress = {
    updates: earlier,
    planned: updates,
    loss: 0,
    frames: library.count,
    skipped,
    witness_calls: witnessCalls,
  };
  const onProgress = (done: number, loss: number): void => {
    progress = { ...progress, updates: earlier + done, loss };
    if (done < plan.updates && done >= (curve.length + 1) * UPDATES_PER_CURVE_POINT) curve.push(progress);
    options.onProgress?.(progress);
  };
  const using = <T>(weights: Float32Array, use: (model: Model) => Promise<T>): Promise<T> => {
    const model = new Model(layout, design, weights, options);
    return use(model).finally(() => model.dispose());
  };
  const examples = examplesOf(library, training);
  const weights = await fit(vae, startingWeights(vae, layout, previous, random), examples, plan, random, {
    ...options,
    onProgress,
    ...(lessons.length > 0 && {
      midway: (soFar) => using(soFar, (model) => withLessons(examples, lessons, library, model)),
    }),
  });
  const heads = await using(weights, async (model) =>
    library.cases.remembers
      ? fitPast(model, library, rows, random, options)
      : { calibration: await calibrate(model, library, examplesOf(library, heldOut), gapOf) },
  );

  const { cases, schema } = library;
  const unwitnessed = !witness || schema.outcomes.some(({ custom }) => custom);
  const vouchesForGrids = layout.leaves.some(({ grid }, leaf) => grid && !KINDS[cases.kinds[leaf]].needsAgent);
  const edited = unwitnessed && vouchesForGrids ? vary(DETECTOR_EDITS) : [];
  const detector =
    edited.length > 0 ? await trainDetector(library, design, examples, edited, plan, random, options) : null;

  const snapshot = {
    ...digest,
    version,
    complete: effort >= 1,
    updates,
    witnessCalls,
    design,
    weights,
    ...heads,
    detector,
  };
  const announced = {
    model_version: version,
    policy_version: policyOf(snapshot),
    outcomes: schema.outcomes.map(infoOf),
    held_out: heads.calibration.heldOut,
  };
  return { snapshot, progress: { ...progress, snapshot: announced }, curve };
}

/** Earlier weights carry over wherever their shape still fits, as it may not after a new category has appeared. */
function startingWeights(
  { parameters }: Vae,
  layout: Layout,
  previous: Snapshot | undefined,
  random: Random,
): Float32Array {
  const weights = initialWeights(parameters, random.normal);
  if (!previous) return weights;
  const old = vaeOf(layout, previous.design).parameters;
  const earlier = viewsOf(old, previous.weights);
  for (const [name, view] of Object.entries(viewsOf(parameters, weights))) {
    if (String(old[name]?.shape) === String(parameters[name].shape)) view.set(earlier[name]);
  }
  return weights;
}
