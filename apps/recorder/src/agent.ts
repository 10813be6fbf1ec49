// The `--agent FILE.onnx` option.

import { onnxWitness, readManifest, type Witness } from "@elsewise/core/search";
import { layoutOf } from "@elsewise/gym";
import { readInput } from "./input.ts";

export async function agentFor(run: string, file: string): Promise<Witness> {
  const { observation_space: space } = await readManifest(run);
  return onnxWitness(await readInput("the agent", file), layoutOf(space));
}
