// What an explainer starts from: the run's snapshot or, where there is an agent to ask, its digest.

import { checkWitness } from "../agent/onnx/witness.ts";
import { type Digest, OutdatedSnapshot, readSnapshot, type Snapshot } from "../model/snapshot.ts";
import { listPolicies } from "../run/policies.ts";
import { type LoadingOptions, noModelIn } from "./loaded.ts";

export interface OpeningOptions extends LoadingOptions {
  /** Whether a model from an earlier release is fitted again here. Defaults to true; a server leaves it to its trainer. */
  upgrade?: boolean;
}

export async function currentSnapshot(
  folder: string,
  { upgrade = true, device }: OpeningOptions,
): Promise<Snapshot | undefined> {
  try {
    return await readSnapshot(folder);
  } catch (error) {
    if (!(error instanceof OutdatedSnapshot && upgrade)) throw error;
  }
  console.error(`Fitting the model of ${folder} again, because an earlier release made it.`);
  await (await import("../model/train.ts")).trainRun(folder, { device });
  return readSnapshot(folder);
}

/** Throws `not_ready` if there is no agent. */
export async function digestForAgent(folder: string, { witness, memoryBudget }: OpeningOptions): Promise<Digest> {
  const given = witness?.();
  if (!given && (await listPolicies(folder)).length === 0) throw noModelIn(folder);
  await checkWitness(folder, given);
  // A producer is busy with its training, and the digest must describe the run's own agent.
  const labeller = given?.version === null && !given.otherPolicy ? given : undefined;
  const { digestOf } = await import("../model/digest.ts");
  return digestOf(folder, { witness: labeller, memoryBudget });
}

/** For what the run teaches by itself. It needs neither a model nor an agent. */
export async function currentDigest(folder: string): Promise<Digest> {
  const snapshot = await readSnapshot(folder).catch(() => undefined);
  return snapshot ?? (await import("../model/digest.ts")).digestOf(folder);
}
