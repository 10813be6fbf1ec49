// Trains a run's model and publishes snapshots: once for a finished run, or round after round for a live one.

import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ElsewiseError, type TrainingProgress } from "@elsewise/client";
import type { SessionOptions } from "@elsewise/engine";
import { checkWitness } from "../agent/onnx/witness.ts";
import type { Witness } from "../agent/witness.ts";
import { openRun } from "../kinds/recognise.ts";
import type { RunReader } from "../run/reader.ts";
import { libraryBytes } from "./load.ts";
import { DivergenceError } from "./fit.ts";
import type { Objective } from "./loss.ts";
import { currentPolicy, latestWitness } from "./policy.ts";
import { type Round, type RoundOptions, trainRound } from "./round.ts";
import { latestVersion, MODEL_FOLDER, readSnapshot, type Snapshot, writeSnapshot } from "./snapshot.ts";
import { inheritedOutcomes } from "./upgrade.ts";

export interface TrainingOptions extends SessionOptions {
  seed?: number;
  /** About how many bytes the trainer and a search may use between them. */
  memoryBudget?: number;
  signal?: AbortSignal;
  onProgress?(progress: TrainingProgress): void;
}

export interface FinishedOptions extends TrainingOptions {
  /** Relabels the run. Defaults to the latest policy that the run keeps; `null` uses the recorded outputs alone. */
  witness?: Witness | null;
  objective?: Objective;
  /** The share of a full training's updates. */
  effort?: number;
}

export interface LiveOptions extends TrainingOptions {
  /** A producer that answers for its policy, for runs that keep none. */
  witness?: () => Witness | undefined;
}

/** A live round is short and takes a part of the library, so that the model keeps up with the agent. */
const LIVE = { effort: 0.15, frames: 2 ** 16, share: 0.25 };
const FEWEST_STEPS = 512;
/** A policy that has not changed for this long gets a full round. So do the last steps, once no more come. */
const QUIET_MS = 5000;
/** While the policy stays the same, a round is due each time the run has grown by this factor. */
const GROWTH = 1.25;
const POLL_MS = 200;
/** The trainer rests for longer after each live round, up to this many times as long as the round took. */
const LONGEST_REST = 4;
const LONGEST_REST_MS = 30_000;

/** Fits a model from scratch, without storing it. The same run and seed give the same model. */
export async function fitRun(folder: string, options: FinishedOptions = {}): Promise<Round> {
  const reader = await openRun(folder);
  if (reader.count === 0) throw new ElsewiseError("not_ready", `${folder} has no steps yet`);
  await checkWitness(folder, options.witness);
  const stored = options.witness === undefined ? await latestWitness(reader) : undefined;
  const round = {
    ...options,
    ...sizeOf(options, true),
    effort: options.effort ?? 1,
    witness: options.witness ?? stored,
    known: options.witness === undefined && !stored ? await inheritedOutcomes(folder) : undefined,
  };
  const version = (await latestVersion(folder)) + 1;
  return trainRound(reader, { ...round, version, seed: options.seed ?? 0 }).finally(() => stored?.close?.());
}

/** Fits a finished run, and stores the model in it. */
export async function trainRun(folder: string, options: FinishedOptions = {}): Promise<TrainingProgress> {
  return publish(folder, await fitRun(folder, options), options);
}

/** Keeps the model of a growing run up to date, from its latest snapshot, until the signal aborts. */
export async function followRun(folder: string, options: LiveOptions = {}): Promise<void> {
  const { signal } = options;
  const reader = await openRun(folder);
  let previous = await readSnapshot(folder).catch(() => undefined);
  let [seen, policy] = [reader.count, await currentPolicy(reader)];
  let [grewAt, changedAt, rounds] = [performance.now(), performance.now(), 0];
  try {
    for (;;) {
      const [count, latest, now] = [await reader.refresh(), await currentPolicy(reader), performance.now()];
      if (count > seen) [seen, grewAt] = [count, now];
      if (latest !== policy) [policy, changedAt] = [latest, now];
      const [quiet, settled] = [now - grewAt > QUIET_MS, now - changedAt > QUIET_MS];
      const due = previous
        ? previous.policy !== policy ||
          seen >= GROWTH * previous.steps ||
          (quiet && seen > previous.steps) ||
          (settled && !previous.complete)
        : seen >= (quiet ? 1 : FEWEST_STEPS);
      if (due) previous = await liveRound(reader, previous, settled && previous !== undefined, options);
      const rest = due ? (performance.now() - now) * Math.min(LONGEST_REST, rounds++ / 4) : 0;
      await sleep(Math.max(POLL_MS, Math.min(rest, LONGEST_REST_MS)), undefined, { signal });
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
  }
}

async function liveRound(
  reader: RunReader,
  previous: Snapshot | undefined,
  full: boolean,
  options: LiveOptions,
): Promise<Snapshot> {
  const witness = await latestWitness(reader);
  const round = {
    ...options,
    ...sizeOf(options, full),
    version: (await latestVersion(reader.folder)) + 1,
    seed: options.seed ?? 0,
    witness,
    busyWitness: options.witness?.(),
  };
  try {
    const result = await trainRound(reader, { ...round, previous }).catch((error) => {
      if (!(error instanceof DivergenceError) || !previous) throw error;
      console.error(`warning: ${error.message}, and training starts afresh`);
      return trainRound(reader, round);
    });
    await publish(reader.folder, result, options);
    return result.snapshot;
  } finally {
    await witness?.close?.();
  }
}

function sizeOf({ memoryBudget }: TrainingOptions, full: boolean): Pick<RoundOptions, "effort" | "frames" | "bytes"> {
  const bytes = libraryBytes(memoryBudget);
  return full
    ? { effort: 1, frames: Infinity, bytes }
    : { effort: LIVE.effort, frames: LIVE.frames, bytes: LIVE.share * bytes };
}

async function publish(
  folder: string,
  { snapshot, progress, curve }: Round,
  { onProgress }: TrainingOptions,
): Promise<TrainingProgress> {
  await writeSnapshot(folder, snapshot);
  await appendFile(
    join(folder, MODEL_FOLDER, "history.jsonl"),
    [...curve, progress].map((report) => `${JSON.stringify(report)}\n`).join(""),
  );
  onProgress?.(progress);
  return progress;
}
