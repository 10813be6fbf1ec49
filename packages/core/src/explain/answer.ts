// One query from start to finish, with one snapshot and at most one witness.

import {
  type Answer,
  type Counterfactual,
  ElsewiseError,
  type Goal,
  type MethodName,
  type Provenance,
  type Query,
} from "@elsewise/client";
import { createRandom, nest } from "@elsewise/gym";
import { Canvas, distanceOf } from "../library/edit.ts";
import type { Witness } from "../agent/witness.ts";
import { changesBetween } from "../words/changes.ts";
import { sentence } from "../words/sentence.ts";
import type { FrameList } from "../library/batched.ts";
import { Constraints, frozen } from "../search/constraints.ts";
import type { Edition } from "./loaded.ts";
import { rulesOf } from "./constraints.ts";
import { LATENT_METHODS } from "../search/methods.ts";
import { frameOf, type Moment } from "./moment.ts";
import { named } from "../search/names.ts";
import type { Problem } from "../search/problem.ts";
import { obstacleIn, reasonFor } from "./reasons.ts";
import { type Result, type Solution, solve, solveRaw } from "../search/solve.ts";
import { resolveGoals, Target } from "../search/goals.ts";

export interface AskOptions {
  signal?: AbortSignal;
  /** Collects the points that the search visits in the latent space. */
  path?: Float32Array[];
}

const DEFAULT_TIMEOUT_MS = 10_000;

export async function inquire(
  edition: Edition,
  query: Query,
  moment: Moment,
  witness: Witness | undefined,
  options: AskOptions,
): Promise<Answer> {
  const { method = "auto", raw = false, seed = 0, count = 1 } = query;
  const goals = resolveGoals(query.goals, edition.knowledge.library.schema);
  checkOptions(edition, query, method);
  let calls = 0;
  const hear = witness && edition.witnesses.hearingsOf(witness);
  const ask = hear && ((frames: FrameList) => ((calls += frames.count), hear({ ...frames, mask: moment.mask })));
  const otherPolicy = (witness?.version ?? edition.policy) !== edition.policy;
  const problem = { ...(await pose(edition, query, goals, moment, ask, options)), otherPolicy };
  const search = (variant: Problem): Promise<Solution> =>
    raw && method !== "auto" ? solveRaw(variant, method) : solve(variant, method);

  const obstacle = obstacleIn(problem);
  const solution = obstacle ? {} : await search(problem);
  const results = solution.found ? [solution.found] : [];
  for (let variant = problem; results.length > 0 && results.length < count && !problem.isOver();) {
    variant = avoiding(variant, results[results.length - 1]);
    const { found } = obstacleIn(variant) ? { found: undefined } : await search(variant);
    if (!found) break;
    results.push(found);
  }
  const reason =
    results.length > 0
      ? ""
      : (obstacle ?? reasonFor(problem, solution, await inTheWay(problem, search), problem.isOver()));

  const provenance: Provenance = {
    ...(query.step !== undefined && { step: query.step }),
    before: edition.valuesOf(problem.before),
    method,
    raw,
    seed,
    model_version: edition.snapshot.version,
    policy_version: witness ? witness.version : (moment.policy ?? edition.policy),
    witness_calls: calls,
  };
  if (results.length === 0)
    return { found: false, reason, text: `No counterfactual was found: ${reason}.`, ...provenance };
  const [first, ...alternatives] = await Promise.all(
    results.map((result) => describe(edition, problem, query, goals, result)),
  );
  return { found: true, ...first, ...provenance, ...(count > 1 && { alternatives }) };
}

function checkOptions({ termNames }: Edition, query: Query, method: MethodName): void {
  const refuse = (message: string): never => {
    throw new ElsewiseError("bad_input", message);
  };
  if (query.raw && method === "auto")
    refuse('"raw" needs a published method: nun, interpolation, gradient or gravitational');
  const lastStage = (["freeze", "ranges", "one_way", "max_changes", "count", "policy"] as const).find(
    (key) => query[key] !== undefined,
  );
  if (query.raw && lastStage) refuse(`"${lastStage}" is the work of the last stage, which "raw" leaves out`);
  if (query.toward !== undefined && method !== "gravitational")
    refuse(`"toward" is for the gravitational method, not ${method}`);
  const own = method === "nun" ? [] : Object.keys(LATENT_METHODS[method].weights);
  const known = [...new Set([...own, ...(own.includes("goal") ? termNames : [])])].map((name) => ({ name }));
  for (const name of Object.keys(query.weights ?? {})) {
    if (named(known, name, `weight for ${method}`).name !== name)
      refuse(`the names of weights keep their letter case (got "${name}")`);
  }
}

async function pose(
  edition: Edition,
  query: Query,
  goals: Goal[],
  moment: Moment,
  witness: Problem["witness"],
  { signal, path }: AskOptions,
): Promise<Omit<Problem, "otherPolicy">> {
  const { knowledge, layout } = edition;
  const { library, latent, calibration, scales } = knowledge;
  const { origin, recorded } = moment;
  const deadline = performance.now() + (query.timeout_ms ?? DEFAULT_TIMEOUT_MS);
  const constraints = new Constraints(origin, rulesOf(query, layout, library, origin), query.max_changes);
  const toward = query.toward === undefined ? undefined : frameOf(layout, query.toward, '"toward"');
  const alone = { count: 1, frameAt: () => origin };
  const [{ z, labels, errors }, told] = await Promise.all([latent.encode(alone), witness?.(alone)]);
  const known = labels.map((_, j) => (Number.isFinite(told?.[j]) ? told?.[j] : recorded?.[j]) ?? NaN);
  const before = known.map((value, j) => (Number.isNaN(value) ? labels[j] : value));
  const unsure = known.map((value, j) => (Number.isNaN(value) && !query.raw ? calibration.margins[j] * errors[j] : 0));
  path?.push(z);
  return {
    ...knowledge,
    origin,
    home: { z, labels },
    before,
    target: new Target(goals, library.schema, before, unsure, scales),
    constraints,
    witness,
    weights: query.weights ?? {},
    toward,
    random: createRandom(query.seed ?? 0),
    isOver: () => (signal?.throwIfAborted(), performance.now() > deadline),
    path,
  };
}

/** The same problem with the largest change of an answer ruled out, so that the next one changes something else. */
function avoiding(problem: Problem, { edit }: Result): Problem {
  const { origin, constraints, library } = problem;
  const size = (i: number): number =>
    constraints.forced.at.includes(edit.at[i])
      ? 0
      : distanceOf(library.metric, origin, { at: [edit.at[i]], to: [edit.to[i]] });
  const largest = [...edit.at.keys()].reduce((best, i) => (size(i) > size(best) ? i : best));
  const rules = [...constraints.rules, frozen(origin, [edit.at[largest]], "an earlier answer")];
  return { ...problem, constraints: new Constraints(origin, rules, constraints.maxChanges) };
}

/** The constraints that the answer would break if there were none. */
async function inTheWay(problem: Problem, search: (variant: Problem) => Promise<Solution>): Promise<string[]> {
  const { origin, constraints } = problem;
  if (constraints.rules.length === 0 && constraints.maxChanges === Infinity) return [];
  const free = { ...problem, constraints: new Constraints(origin, []) };
  const found = obstacleIn(free) ? { edit: { at: [], to: [] } } : (await search(free)).found;
  return found ? constraints.brokenBy(new Canvas(origin).show(found.edit), found.edit.at.length) : [];
}

async function describe(
  edition: Edition,
  problem: Problem,
  { style }: Query,
  goals: Goal[],
  { edit, labels, evidence, z }: Result,
): Promise<Counterfactual> {
  const { layout, outcomes, typical } = edition;
  const { origin, library, path } = problem;
  const frame = new Canvas(origin).show(edit);
  const changes = changesBetween(layout, origin, frame);
  const [before, after] = [edition.valuesOf(problem.before), edition.valuesOf(labels)];
  const text = sentence({
    layout,
    original: origin,
    counterfactual: frame,
    changes,
    goals,
    before,
    after,
    outcomes,
    evidence,
    style,
    ...typical,
  });
  const point = z ?? (await edition.embed([frame]))[0];
  path?.push(point);
  const measures = {
    odiff: distanceOf(library.metric, origin, edit),
    anomaly: await edition.anomaly(point),
    changed: edit.at.length,
  };
  return { observation: nest(layout, frame), evidence, text, changes, after, measures };
}
