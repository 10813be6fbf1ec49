// The policy that a run's library and model describe.

import { columnsOf, frameAt } from "@elsewise/gym";
import { storedWitness } from "../agent/onnx/witness.ts";
import type { Witness } from "../agent/witness.ts";
import type { RunReader } from "../run/reader.ts";

/** Names the policy that a round would learn now: the latest that the run keeps or, without one, that of its last step. */
export async function currentPolicy(reader: RunReader): Promise<string> {
  const stored = (await reader.policies()).at(-1);
  if (stored !== undefined) return `stored ${stored}`;
  for await (const { policies } of reader.read(reader.count - 1, reader.count, { observations: false }))
    return `recorded ${policies[0]}`;
  return "none";
}

/** A policy that cannot be used must not stop the model from learning what was recorded. */
export async function latestWitness(reader: RunReader): Promise<Witness | undefined> {
  const { folder, layout } = reader;
  const version = (await reader.policies()).at(-1);
  if (version === undefined) return undefined;
  try {
    const witness = await storedWitness(folder, layout, version);
    for await (const { observations } of reader.read()) {
      await witness.ask(columnsOf(layout, [frameAt(layout, observations, 0)]), 1);
      break;
    }
    return witness;
  } catch (error) {
    console.error(`warning: policy ${version} of ${folder} is not used: ${(error as Error).message}`);
    return undefined;
  }
}
