// One query from start to finish, with one snapshot and at most one agent.

import type { Answer, Provenance, Query } from "@elsewise/client";
import type { Agent } from "../agent/agent.ts";
import { Canvas, distanceOf, type Edit, NO_EDIT } from "../library/edit.ts";
import { Constraints, frozen } from "../search/constraints.ts";
import { resolveGoals } from "../search/goals.ts";
import type { Problem, Simulation } from "../search/problem.ts";
import type { Result } from "../search/raw.ts";
import { maskedAgent } from "../world/masks/masks.ts";
import { actedBy } from "./acted.ts";
import { describe } from "./describe.ts";
import type { LoadedSnapshot } from "./loaded.ts";
import { maskReasons } from "./mask-reasons.ts";
import { type Moment, seenBy } from "./moment.ts";
import { pose } from "./pose.ts";
import { reachOf } from "./reach.ts";
import { obstacleIn, reasonFor } from "./reasons.ts";
import { relabelledBy } from "./relabelled.ts";
import { needsModel, type Solve, solverOf } from "./solver.ts";

export interface AskOptions {
  signal?: AbortSignal;
  /** Asks the run's latest policy about every step, for an analysis of one policy over the whole run. */
  latest?: boolean;
  /** Collects the points that the search visits in the latent space. */
  visited?: Float32Array[];
}

export async function answerTo(
  loaded: LoadedSnapshot,
  query: Query,
  moment: Moment,
  agent: Agent | undefined,
  { signal, visited }: AskOptions,
  simulation?: Simulation,
): Promise<Answer> {
  const { method = "auto", raw = false, seed = 0, count = 1 } = query;
  const goals = resolveGoals(query.goals, loaded.library.schema);
  if (visited || needsModel(query)) loaded.neededModel();
  const solve = solverOf(loaded, query, method, visited);
  let calls = 0;
  const masked = agent && (await maskedAgent(agent, loaded.library, moment, loaded.maskFunction()));
  const ask =
    masked &&
    ((edits: Edit[]): Promise<Float64Array> => {
      calls += edits.length;
      return masked.ask(edits);
    });
  const otherPolicy = agent?.witness.otherPolicy || (agent?.version ?? loaded.policy) !== loaded.policy;
  const relabelled = agent && otherPolicy ? await relabelledBy(agent, loaded.library) : undefined;
  // An agent from outside the run has been found to agree with the newest rows, or labelled the library itself.
  const policy = agent ? (agent.version ?? loaded.policy) : (moment.policy ?? loaded.policy);
  const { problem, sources, timedOut } = await pose(loaded, query, goals, seenBy(policy, moment, loaded.library), {
    policy,
    agent: ask,
    masked,
    recent: (agent ? agent.witness.memory : loaded.library.cases.remembers) ? await moment.recent() : undefined,
    otherPolicy,
    relabelled,
    signal,
    simulation,
  });
  if (problem.model) visited?.push(problem.model.home.z);

  const obstacle = obstacleIn(problem);
  const solution = obstacle ? {} : await solve(problem);
  const results = solution.found ? await withAlternatives(solution.found, count, problem, solve) : [];
  const reason = solution.found
    ? undefined
    : (obstacle ?? reasonFor(problem, solution, await inTheWay(problem, solve), timedOut()));
  const [first, ...alternatives] = await Promise.all(
    results.map((result) => describe(loaded, problem, { ...query, goals }, result, visited)),
  );

  const reach = await reachOf(problem);
  const [before, version] = [loaded.valuesOf(problem.before), agent ? agent.version : policy];
  const provenance: Provenance = {
    ...(query.step !== undefined && { step: query.step }),
    before,
    before_evidence: loaded.evidenceOf(problem.before, sources),
    method,
    raw,
    seed,
    model_version: loaded.model?.snapshot.version ?? 0,
    policy_version: version,
    ...(moment.acted && { acted: actedBy(moment.acted, version, before, loaded.outcomes) }),
    ...(reach && { reach }),
    witness_calls: calls,
    ...(timedOut() && { timed_out: true }),
  };
  if (reason) {
    const isByModel = relabelled && !obstacle && !["auto", "nun"].includes(method);
    const learned = isByModel ? [`${method} follows the model, which has learned another policy`] : [];
    const whole = [reason, ...learned, ...maskReasons(problem, moment.context.mask, masked)].join("; ");
    return { found: false, reason: whole, text: `No counterfactual was found: ${whole}.`, ...provenance };
  }
  return { found: true, ...first, ...provenance, ...(count > 1 && { alternatives }) };
}

/** Up to `count` answers. Each may not touch the largest change of any before it. */
async function withAlternatives(first: Result, count: number, problem: Problem, solve: Solve): Promise<Result[]> {
  const results = [first];
  let variant = problem;
  while (results.length < count && results[results.length - 1].edit.at.length > 0 && !problem.isOver()) {
    variant = variant.with({ constraints: avoiding(variant, results[results.length - 1].edit) });
    const found = obstacleIn(variant) ? undefined : (await solve(variant)).found;
    if (!found) break;
    results.push(found);
  }
  return results;
}

function avoiding({ origin, constraints, library }: Problem, { at, to }: Edit): Constraints {
  const size = (i: number): number =>
    constraints.forced.at.includes(at[i]) ? 0 : distanceOf(library.metric, origin, { at: [at[i]], to: [to[i]] });
  const largest = [...at.keys()].reduce((best, i) => (size(i) > size(best) ? i : best));
  const list = [...constraints.list, frozen(origin, [at[largest]], "an earlier answer")];
  return new Constraints(origin, list, constraints.maxChanges);
}

/** The constraints that the answer would break if there were none. */
async function inTheWay(problem: Problem, solve: Solve): Promise<string[]> {
  const { origin, constraints } = problem;
  if (constraints.list.length === 0 && constraints.maxChanges === Infinity) return [];
  const free = problem.with({ constraints: new Constraints(origin, []) });
  const edit = obstacleIn(free) ? NO_EDIT : (await solve(free)).found?.edit;
  return edit ? constraints.brokenBy(new Canvas(origin).show(edit), edit.at.length) : [];
}
