// A snapshot: frozen weights, scales, rules and case library under one version. Each search uses exactly one.

import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { ElsewiseError, type RunSpec } from "@elsewise/client";
import type { Rules } from "../world/recording.ts";
import type { Cases } from "../library/library.ts";
import { codeOf, writeAtomically } from "../run/files.ts";
import type { Familiarity } from "./anomaly.ts";
import type { Calibration } from "./calibration.ts";
import type { Design } from "./design.ts";
import type { Detector } from "./detector.ts";
import type { PastHeads } from "./past/heads.ts";
import { fromSafetensors, toSafetensors } from "./safetensors.ts";

export const MODEL_FOLDER = "model";
const FORMAT = 2;
const NAME = /^snapshot-(\d+)\.safetensors$/;

/** What a run teaches without any training. With the agent at hand, it is all that a search needs. */
export interface Digest {
  spec: RunSpec;
  /** How many steps the run had, and which policy was its current one. */
  steps: number;
  policy: string;
  /** Absent in a snapshot from an earlier release. */
  familiarity?: Familiarity;
  rules: Rules;
  cases: Cases;
}

export interface Snapshot extends Digest {
  version: number;
  /** It was trained at full length, on as much of the run as fits. */
  complete: boolean;
  /** Updates and witness calls since the first snapshot that it descends from. */
  updates: number;
  witnessCalls: number;
  design: Design;
  weights: Float32Array;
  calibration: Calibration;
  /** Present where answers about a grid may have to rest on the model alone. */
  detector: Detector | null;
  /** For an agent with memory. They take the place of the heads in `weights`, and the calibration is theirs. */
  past?: PastHeads;
}

/** The policy that the outcomes describe best, or null for an agent from outside the run. */
export function policyOf({ cases: { policies } }: Digest): number | null {
  return policies?.reduce((a, b) => Math.max(a, b)) ?? null;
}

/** An earlier release wrote it. */
export class OutdatedSnapshot extends ElsewiseError {
  readonly stored: unknown;

  constructor(path: string, stored: unknown) {
    super("not_ready", `${path} is from an earlier release, and must be fitted again`);
    this.stored = stored;
  }
}

/** The version of the run's latest snapshot, or zero if it has none. */
export async function latestVersion(folder: string): Promise<number> {
  return Math.max(0, ...(await versionsIn(folder)));
}

export async function readSnapshot(folder: string): Promise<Snapshot | undefined> {
  const version = await latestVersion(folder);
  if (version === 0) return undefined;
  const path = pathOf(folder, version);
  try {
    const { format, ...snapshot } = fromSafetensors(await readFile(path)) as Snapshot & { format: number };
    if (format < FORMAT) throw new OutdatedSnapshot(path, snapshot);
    if (format !== FORMAT) throw new Error(`it has format ${format}, and this release reads ${FORMAT}`);
    return snapshot;
  } catch (error) {
    if (error instanceof OutdatedSnapshot) throw error;
    // The trainer has just replaced it.
    if (codeOf(error) === "ENOENT" && (await latestVersion(folder)) > version) return readSnapshot(folder);
    const why = error instanceof Error ? error.message : String(error);
    throw new ElsewiseError("not_ready", `cannot read ${path} (${why}); "elsewise train" makes a new one`);
  }
}

/** Replaces the earlier snapshots, and the digest. */
export async function writeSnapshot(folder: string, snapshot: Snapshot): Promise<void> {
  await makeModelFolder(folder);
  await writeAtomically(pathOf(folder, snapshot.version), toSafetensors({ format: FORMAT, ...snapshot }));
  const earlier = (await versionsIn(folder)).filter((version) => version < snapshot.version);
  const replaced = [...earlier.map((version) => pathOf(folder, version)), digestPath(folder)];
  await Promise.all(replaced.map((path) => rm(path, { force: true })));
}

/** Where a run that has no snapshot keeps its digest. */
export function digestPath(folder: string): string {
  return join(folder, MODEL_FOLDER, "digest.safetensors");
}

export async function makeModelFolder(folder: string): Promise<void> {
  // Not recursive, so that a run which was deleted while it trained does not come back.
  await mkdir(join(folder, MODEL_FOLDER)).catch((error) => codeOf(error) === "EEXIST" || Promise.reject(error));
}

function pathOf(folder: string, version: number): string {
  return join(folder, MODEL_FOLDER, `snapshot-${String(version).padStart(6, "0")}.safetensors`);
}

async function versionsIn(folder: string): Promise<number[]> {
  const names = await readdir(join(folder, MODEL_FOLDER)).catch((error) => {
    if (["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "")) return [];
    throw error;
  });
  return names.flatMap((name) => NAME.exec(name)?.[1] ?? []).map(Number);
}
