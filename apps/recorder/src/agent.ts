// The `--agent FILE.onnx` option.

import { readFile } from "node:fs/promises";
import { ElsewiseError } from "@elsewise/client";
import { onnxWitness, readManifest, type Witness } from "@elsewise/core/search";
import { layoutOf } from "@elsewise/gym";

export async function agentFor(run: string, file: string): Promise<Witness> {
  const { observation_space: space } = await readManifest(run);
  const model = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    throw new ElsewiseError(
      "not_found",
      `cannot read the agent ${file}: ${error.code === "ENOENT" ? "there is no such file" : error.message}`,
    );
  });
  return onnxWitness(model, layoutOf(space));
}
