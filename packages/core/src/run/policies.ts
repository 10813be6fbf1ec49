// RUN/policies: a bounded series of the agent's frozen policies, as ONNX.

import { existsSync, readFileSync } from "node:fs";
import { mkdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { ElsewiseError } from "@elsewise/client";
import { codeOf, explainWriteError, namesIn, writeAtomically } from "./files.ts";

export const POLICIES = "policies";
export const POLICY_LIMITS = { count: 32, bytes: 512 << 20 };

export async function listPolicies(run: string): Promise<number[]> {
  const names = (await namesIn(join(run, POLICIES))).filter((name) => /^(0|[1-9]\d*)\.onnx$/.test(name));
  return names.map((name) => parseInt(name)).sort((a, b) => a - b);
}

export function readPolicy(run: string, version: number): Promise<Uint8Array> {
  return readFile(pathOf(run, version)).catch(async (error) => {
    if (codeOf(error) !== "ENOENT") throw error;
    const kept = (await listPolicies(run)).join(", ") || "none";
    throw new ElsewiseError("not_found", `the run has no policy of version ${version} (it has ${kept})`);
  });
}

/** The bytes stored under a version, if there are any. */
export function storedPolicy(run: string, version: number): Uint8Array | undefined {
  return existsSync(pathOf(run, version)) ? readFileSync(pathOf(run, version)) : undefined;
}

/** Stores a policy under a free version, then thins the series to its limits. The latest always stays. */
export async function storePolicy(
  run: string,
  version: number,
  onnx: Uint8Array,
  limits = POLICY_LIMITS,
): Promise<void> {
  await mkdir(join(run, POLICIES), { recursive: true }).catch((error) => Promise.reject(explainWriteError(error, run)));
  await writeAtomically(pathOf(run, version), onnx);
  const sizes = await policySizes(run);
  while (sizes.size > 1 && (sizes.size > limits.count || sum(sizes) > limits.bytes)) {
    const spare = leastMissed([...sizes.keys()]);
    await rm(pathOf(run, spare), { force: true });
    sizes.delete(spare);
  }
}

export async function policySize(run: string, version: number): Promise<number> {
  return (await stat(pathOf(run, version))).size;
}

export async function policyBytes(run: string): Promise<number> {
  return sum(await policySizes(run));
}

/** The version whose neighbours are closest together, which keeps the rest evenly spread from first to last. */
function leastMissed(versions: number[]): number {
  let [spare, narrowest] = [versions[0], Infinity];
  for (let i = 1; i < versions.length - 1; i++) {
    const gap = versions[i + 1] - versions[i - 1];
    if (gap < narrowest) [spare, narrowest] = [versions[i], gap];
  }
  return spare;
}

async function policySizes(run: string): Promise<Map<number, number>> {
  const sizes = new Map<number, number>();
  for (const version of await listPolicies(run)) sizes.set(version, await policySize(run, version));
  return sizes;
}

function sum(sizes: Map<number, number>): number {
  return [...sizes.values()].reduce((total, size) => total + size, 0);
}

function pathOf(run: string, version: number): string {
  return join(run, POLICIES, `${version}.onnx`);
}
