// The `--env ID` and `--workers N` options.

import { gymnasium, inProcess, type OnDemand, simulatorOnDemand, type SimulatorSource } from "@elsewise/core/simulator";
import type { VariantName } from "@elsewise/env-canniballs";
import type { RunSpec } from "@elsewise/client";
import { readManifest } from "@elsewise/core/run";
import { ENVIRONMENTS } from "./environments/index.ts";
import type { SimulatorFlags } from "./simulator-options.ts";

/** Nothing without `--env`: opening a run never runs code. */
export async function simulatorFor(run: string, { env, workers }: SimulatorFlags): Promise<OnDemand | undefined> {
  return env === undefined ? undefined : simulatorOnDemand(run, sourceOf(env, await readManifest(run)), workers);
}

/** A built-in environment, by its name or its id, runs in this process. Any other id is Gymnasium's. */
export function sourceOf(id: string, { env_id = "", observation_space: space }: RunSpec): SimulatorSource {
  const variant = /^Canniballs-(.+)-v0$/.exec(id === "canniballs" ? env_id : id)?.[1] as VariantName | undefined;
  if (variant || id === "canniballs") {
    const form = "shape" in space && space.shape?.at(-1) === 3 ? "native" : "layers";
    return inProcess(id, async () => new (await import("@elsewise/env-canniballs")).Canniballs({ variant, form }));
  }
  if (Object.hasOwn(ENVIRONMENTS, id)) return inProcess(id, async () => (await ENVIRONMENTS[id]()).create());
  return gymnasium(id);
}
