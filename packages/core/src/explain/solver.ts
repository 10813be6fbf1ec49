// The method that a query chose, ready to run.

import { ElsewiseError, type MethodName, type Query } from "@elsewise/client";
import { named } from "../library/names.ts";
import { searchToTheLimit } from "../search/furthest.ts";
import { canVouchForEdits } from "../search/judge.ts";
import { methodOf, methodWithMemory, SWITCHES, walkOf, WALKS } from "../search/methods.ts";
import { withPastHeld } from "../search/present.ts";
import type { Problem } from "../search/problem.ts";
import { rawNun, rawWalk, type Solution } from "../search/raw.ts";
import { search } from "../search/search.ts";
import type { LoadedSnapshot } from "./loaded.ts";
import { frameOf } from "./moment.ts";

export type Solve = (problem: Problem) => Solution | Promise<Solution>;

const LAST_STAGE = ["freeze", "ranges", "one_way", "max_changes", "count", "policy"] as const;

/** Whether it needs the model even with the agent at hand: for a method that walks in the latent space, or to be raw. */
export function needsModel({ method = "auto", raw, weights = {} }: Query): boolean {
  const walks = method !== "auto" && method in WALKS;
  return raw === true || walks || Object.keys(weights).some((name) => !SWITCHES.includes(name));
}

/** Throws if the query's options do not go with its method. `visited` collects points in the latent space. */
export function solverOf(loaded: LoadedSnapshot, query: Query, name: MethodName, visited?: Float32Array[]): Solve {
  checkOptions(query, name);
  checkWeights(query, name, loaded.model?.termNames ?? []);
  const toward = query.toward === undefined ? undefined : frameOf(loaded.layout, query.toward, '"toward"');
  const weights = loaded.model ? query.weights : { ...query.weights, latent_proposals: 0 };
  const options = { weights, toward, visited };
  if (query.raw) {
    if (name === "auto" || name === "rewind")
      refuse('"raw" needs a published method: nun, interpolation, gradient or gravitational');
    if (name === "nun") return rawNun;
    return async (problem) =>
      rawWalk(problem.recent ? await withPastHeld(problem, problem.recent) : problem, walkOf(name, options));
  }

  const method = methodOf(name, loaded.layout, loaded.settings, options, loaded.proposers);
  const recordedOnly = methodOf("nun", loaded.layout, loaded.settings, options, []);
  return async (problem) => {
    if (problem.recent) {
      const { passed, closest } = await (name === "auto" || name === "rewind" || name === "nun"
        ? search(problem, methodWithMemory(name, loaded.settings, loaded.proposers))
        : search(await withPastHeld(problem, problem.recent), method));
      return { found: passed[0], closest };
    }
    const { passed, closest } = await (name === "auto"
      ? searchToTheLimit(problem, canVouchForEdits(problem) ? method : recordedOnly)
      : search(problem, method));
    return { found: passed[0], closest };
  };
}

function refuse(message: string): never {
  throw new ElsewiseError("bad_input", message);
}

function checkOptions(query: Query, method: MethodName): void {
  const lastStage = LAST_STAGE.find((key) => query[key] !== undefined);
  if (query.raw && lastStage) refuse(`"${lastStage}" is the work of the last stage, which "raw" leaves out`);
  if (query.toward !== undefined && method !== "gravitational")
    refuse(`"toward" is for the gravitational method, not ${method}`);
}

function checkWeights({ weights }: Query, method: MethodName, terms: string[]): void {
  if (!weights) return;
  const own = method === "nun" || method === "rewind" ? [] : Object.keys(WALKS[method].weights);
  const names = new Set([...own, ...(method === "auto" ? SWITCHES : []), ...(own.includes("goal") ? terms : [])]);
  const known = [...names].map((name) => ({ name }));
  for (const name of Object.keys(weights)) {
    if (named(known, name, `weight for ${method}`).name !== name)
      refuse(`the names of weights keep their letter case (got "${name}")`);
  }
}
