// The `--env ID`, `--workers N` and `--ray ADDRESS` options.

import {
  type Connect,
  gymnasium,
  inProcess,
  type OnDemand,
  rayWorkers,
  simulatorOnDemand,
  type SimulatorSource,
} from "@elsewise/core/simulator";
import type { VariantName } from "@elsewise/env-canniballs";
import { ElsewiseError, type RunSpec } from "@elsewise/client";
import { readManifest } from "@elsewise/core/run";
import { ENVIRONMENTS } from "./environments/index.ts";
import type { SimulatorFlags } from "./simulator-options.ts";

/** Nothing without `--env`: opening a run never runs code. */
export async function simulatorFor(run: string, flags: SimulatorFlags): Promise<OnDemand | undefined> {
  const { env, workers = 1, ray } = flags;
  if (env === undefined) return undefined;
  const connect = ray === undefined ? undefined : rayWorkers(ray, workers);
  return simulatorOnDemand(run, sourceOf(env, await readManifest(run), connect), workers);
}

/** A built-in environment, by its name or its id, runs in this process. Any other id is Gymnasium's. */
export function sourceOf(id: string, spec: RunSpec, connect?: Connect): SimulatorSource {
  const source = builtIn(id, spec);
  if (source && connect) throw new ElsewiseError("bad_input", `${id} is built in, so it cannot run on a Ray cluster`);
  return source ?? gymnasium(id, { connect });
}

function builtIn(id: string, { env_id = "", observation_space: space }: RunSpec): SimulatorSource | undefined {
  const variant = /^Canniballs-(.+)-v0$/.exec(id === "canniballs" ? env_id : id)?.[1] as VariantName | undefined;
  if (variant || id === "canniballs") {
    const form = "shape" in space && space.shape?.at(-1) === 3 ? "native" : "layers";
    return inProcess(id, async () => new (await import("@elsewise/env-canniballs")).Canniballs({ variant, form }));
  }
  if (Object.hasOwn(ENVIRONMENTS, id)) return inProcess(id, async () => (await ENVIRONMENTS[id]()).create());
  return undefined;
}
