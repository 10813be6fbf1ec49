// A run's digest: its library, and the rules that it teaches. Training starts from one, and the agent can do with it alone.

import { readFile } from "node:fs/promises";
import { ElsewiseError } from "@elsewise/client";
import { createRandom, type Random } from "@elsewise/gym";
import type { Witness } from "../agent/witness.ts";
import { openRun } from "../kinds/recognise.ts";
import { writeAtomically } from "../run/files.ts";
import type { RunReader } from "../run/reader.ts";
import { maskRulesOf } from "../world/masks/rules.ts";
import { learnRules } from "../world/recording.ts";
import { learnFamiliarity } from "./anomaly.ts";
import { type Split, split } from "./holdout.ts";
import { libraryBytes, type Loaded, loadLibrary, type LoadOptions } from "./load.ts";
import { currentPolicy, latestWitness } from "./policy.ts";
import { fromSafetensors, toSafetensors } from "./safetensors.ts";
import { type Digest, digestPath, makeModelFolder } from "./snapshot.ts";

export interface DigestOptions {
  /** An agent from outside the run, which labels its steps in place of its latest policy. */
  witness?: Witness;
  /** About how many bytes may be used. A larger run is sampled. */
  memoryBudget?: number;
}

/** A kept digest is only a cache, so one of another format is made again. */
const FORMAT = 1;

export async function makeDigest(
  reader: RunReader,
  options: LoadOptions,
  seed: number,
  random: Random,
): Promise<Loaded & { digest: Digest; rows: Split }> {
  const { spec, count: steps } = reader;
  if (spec.policy_kind === "multi-agent") {
    throw new ElsewiseError(
      "bad_input",
      `the policy is ${spec.policy_kind}, so one observation does not determine its outputs`,
    );
  }
  const policy = await currentPolicy(reader);
  const loaded = await loadLibrary(reader, options);
  const { library } = loaded;
  const rules = learnRules(library, random);
  maskRulesOf(library);
  const rows = split(library, seed, random);
  const familiarity = learnFamiliarity(library, rows, random);
  return { ...loaded, rows, digest: { spec, steps, policy, familiarity, rules, cases: library.cases } };
}

/** The digest that the run keeps, if it still holds. Otherwise a new one, which the run then keeps. */
export async function digestOf(folder: string, { witness: given, memoryBudget }: DigestOptions = {}): Promise<Digest> {
  const reader = await openRun(folder);
  if (reader.count === 0) throw new ElsewiseError("not_ready", `${folder} has no steps yet`);
  const bytes = libraryBytes(memoryBudget);
  const labeller = given ? await fingerprintOf(given, reader) : "the run";
  const key = JSON.stringify([FORMAT, reader.count, reader.spec, await currentPolicy(reader), labeller, bytes]);
  const kept = await readFile(digestPath(folder))
    .then((file) => fromSafetensors(file) as { key: string; digest: Digest })
    .catch(() => undefined);
  if (kept?.key === key) return kept.digest;

  const stored = given ? undefined : await latestWitness(reader);
  const options = { frames: Infinity, bytes, witness: given ?? stored, spotCheck: true };
  const { digest } = await makeDigest(reader, options, 0, createRandom(0, 0)).finally(() => stored?.close?.());
  // A run that cannot be written to can still be asked about.
  await makeModelFolder(folder)
    .then(() => writeAtomically(digestPath(folder), toSafetensors({ key, digest })))
    .catch(() => {});
  return digest;
}

/** What the agent says of a step tells it from another. */
async function fingerprintOf(witness: Witness, reader: RunReader): Promise<unknown> {
  const { outputs, observations } = await reader.step(0);
  const told = await witness.ask(observations, 1, { masks: outputs.mask && Uint8Array.from(outputs.mask) });
  return Object.entries(told).map(([name, values]) => [name, Array.from(values ?? [])]);
}
