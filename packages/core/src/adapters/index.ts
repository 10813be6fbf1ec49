// A run's adapters, from the modules that a user names.

import type { RunSpec } from "@elsewise/client";
import { readManifest } from "../run/manifest.ts";
import { type AdapterModule, combine, loadModule } from "./modules.ts";

export { type AdapterModule, findModule, loadModule } from "./modules.ts";

/** `run` is a folder or a spec. A module that has adapters lends its proposers only to the runs that one of them matches. */
export async function adaptersFor<Proposer, Term>(
  run: string | RunSpec,
  names: readonly (string | URL)[],
): Promise<AdapterModule<Proposer, Term>> {
  const modules = await Promise.all(names.map((name) => loadModule<Proposer, Term>(name)));
  const { env_id = "", observation_space }: RunSpec = typeof run === "string" ? await readManifest(run) : run;
  return combine(
    modules.map((module) => {
      const own = [...module.adapters, ...module.scenes];
      const applies = own.length === 0 || own.some((adapter) => adapter.matches(env_id, observation_space));
      return applies ? module : { ...module, proposers: [] };
    }),
  );
}
