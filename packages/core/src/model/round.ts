// One round of learning: read the run, learn its rules, fit the model, and measure it on held-out episodes.

import { ElsewiseError, type TrainingProgress } from "@elsewise/client";
import { initialWeights, type SessionOptions, viewsOf } from "@elsewise/engine";
import { createRandom, type Random } from "@elsewise/gym";
import { mix } from "../edits/board.ts";
import { editorsOf, learnRules } from "../edits/rules.ts";
import { infoOf } from "../library/labels.ts";
import type { Library } from "../library/library.ts";
import { loadLibrary } from "../library/load.ts";
import type { Witness } from "../library/witness.ts";
import type { RunReader } from "../run/index.ts";
import { calibrate } from "./calibration.ts";
import { designOf } from "./design.ts";
import { type Examples, fit } from "./fit.ts";
import { Model } from "./inference.ts";
import { takeLessons, withLessons } from "./lessons.ts";
import type { Objective } from "./loss.ts";
import { planOf } from "./plan.ts";
import { policyOf, type Snapshot } from "./snapshot.ts";
import { type Vae, vaeOf } from "./vae.ts";

export interface RoundOptions extends SessionOptions {
  version: number;
  seed: number;
  /** The share of a full round's updates. */
  effort: number;
  /** The most frames, and bytes, for the library. */
  frames: number;
  bytes: number;
  /** Relabels stale steps and gives lessons. */
  witness?: Witness;
  /** Shares a process with the training that is watched, so it only gives a few lessons, and may fail to. */
  busyWitness?: Witness;
  /** Training goes on from these weights. */
  previous?: Snapshot;
  objective?: Objective;
  signal?: AbortSignal;
  onProgress?(progress: TrainingProgress): void;
}

const HELD_OUT_SHARE = 0.05;
/** Held-out error is measured on at most this many observation values. */
const HELD_OUT_VALUES = 2 ** 23;
const [MOST_LESSONS, BUSY_LESSONS, LESSON_VALUES] = [16_384, 512, 2 ** 25];

export async function trainRound(
  reader: RunReader,
  options: RoundOptions,
): Promise<{ snapshot: Snapshot; progress: TrainingProgress }> {
  const { version, seed, effort, previous, witness, busyWitness } = options;
  const { layout, spec, count: steps } = reader;
  if (spec.policy_kind) {
    throw new ElsewiseError(
      "bad_input",
      `the policy is ${spec.policy_kind}, so one observation does not determine its outputs`,
    );
  }
  const storedPolicy = (await reader.policies()).at(-1) ?? null;
  const random = createRandom(seed, previous?.version ?? 0);
  const { library, skipped, witnessCalls: relabelled } = await loadLibrary(reader, options);
  const rules = learnRules(library, random);
  const design = designOf(library);
  const vae = vaeOf(layout, design);
  const { training, heldOut } = split(library, seed, random);

  const editors = editorsOf(library, rules);
  const wanted = effort * Math.min(MOST_LESSONS, training.length, LESSON_VALUES / layout.size);
  const lessons = witness
    ? await takeLessons(library, editors, witness, training, wanted, random)
    : busyWitness
      ? await takeLessons(library, editors, busyWitness, training, Math.min(wanted, BUSY_LESSONS), random).catch(
          () => [],
        )
      : [];

  const plan = { ...planOf(design, training.length, effort), warm: previous !== undefined };
  const before = previous?.updates ?? 0;
  const witnessCalls = (previous?.witnessCalls ?? 0) + relabelled + lessons.length;
  let progress: TrainingProgress = {
    updates: before,
    planned: before + plan.updates,
    loss: 0,
    frames: library.count,
    skipped,
    witness_calls: witnessCalls,
  };
  const using = async <T>(weights: Float32Array, use: (model: Model) => Promise<T>): Promise<T> => {
    const model = new Model(layout, design, weights, options);
    return use(model).finally(() => model.dispose());
  };
  const examples = examplesOf(library, training);
  const weights = await fit(
    vae,
    startingWeights(vae, previous && { ...vaeOf(layout, previous.design), weights: previous.weights }, random),
    examples,
    plan,
    random,
    {
      ...options,
      onProgress: (updates, loss) =>
        options.onProgress?.((progress = { ...progress, updates: before + updates, loss })),
      ...(lessons.length > 0 && {
        midway: (sofar) => using(sofar, (model) => withLessons(examples, lessons, library, model)),
      }),
    },
  );
  const calibration = await using(weights, (model) => calibrate(model, library, examplesOf(library, heldOut)));

  const updates = before + plan.updates;
  const { cases } = library;
  const snapshot = {
    version,
    spec,
    steps,
    storedPolicy,
    complete: effort === 1,
    updates,
    witnessCalls,
    design,
    weights,
    calibration,
    rules,
    cases,
  };
  const announced = {
    model_version: version,
    policy_version: policyOf(snapshot),
    outcomes: library.schema.outcomes.map(infoOf),
    held_out: calibration.heldOut,
  };
  return { snapshot, progress: { ...progress, updates, snapshot: announced } };
}

function split(
  { cases: { groups }, count, layout }: Library,
  seed: number,
  random: Random,
): { training: number[]; heldOut: number[] } {
  // By a hash, so that an episode stays on its side from one round to the next.
  const ranked = [...new Set(groups)].sort((a, b) => mix(mix(seed, a), 0) - mix(mix(seed, b), 0));
  const held = new Set(ranked.slice(0, Math.ceil(HELD_OUT_SHARE * ranked.length)));
  const rows = [...Array(count).keys()];
  const training = rows.filter((row) => !held.has(groups[row]));
  const heldOut = random
    .shuffle(rows.filter((row) => held.has(groups[row])))
    .slice(0, Math.min(8192, Math.ceil(HELD_OUT_VALUES / layout.size)));
  return { training: training.length > 0 ? training : heldOut, heldOut };
}

function examplesOf(library: Library, rows: number[]): Examples {
  const frame = library.frame(0);
  return { count: rows.length, frame: (i) => library.frame(rows[i], frame), labelsOf: (i) => library.labels(rows[i]) };
}

/** Earlier weights carry over wherever their shape still fits, as it may not after a new category has appeared. */
function startingWeights(
  vae: Vae,
  previous: (Vae & { weights: Float32Array }) | undefined,
  random: Random,
): Float32Array {
  const weights = initialWeights(vae.parameters, random.normal);
  if (!previous) return weights;
  const earlier = viewsOf(previous.parameters, previous.weights);
  for (const [name, view] of Object.entries(viewsOf(vae.parameters, weights))) {
    if (String(previous.parameters[name]?.shape) === String(vae.parameters[name].shape)) view.set(earlier[name]);
  }
  return weights;
}
