// Makes a query into a problem: its goals and constraints in numbers, with the agent and the world at its moment.

import type { Goal, Query } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import { framesOf, NO_EDIT } from "../library/edit.ts";
import { Constraints } from "../search/constraints.ts";
import { Goals } from "../search/goals.ts";
import { Neighbours } from "../search/neighbours.ts";
import type { Problem } from "../search/problem.ts";
import { recordedKnowledge } from "../world/recording.ts";
import { worldOf } from "../world/world.ts";
import { constraintsOf } from "./constraints.ts";
import type { LoadedSnapshot } from "./loaded.ts";
import type { Moment } from "./moment.ts";

/** The query's problem under some constraints. One query may need several, as `count` does. */
export type Posed = { constraints: Constraints; under(constraints: Constraints): Problem };

export interface Asking extends Pick<Problem, "agent"> {
  otherPolicy: boolean;
  signal?: AbortSignal;
}

const DEFAULT_TIMEOUT_MS = 10_000;

export async function pose(
  loaded: LoadedSnapshot,
  query: Query,
  wanted: Goal[],
  { origin, recorded }: Moment,
  { agent, otherPolicy, signal }: Asking,
): Promise<Posed> {
  const { layout, library, latent, detect, snapshot } = loaded;
  const { calibration, design } = snapshot;
  const deadline = performance.now() + (query.timeout_ms ?? DEFAULT_TIMEOUT_MS);
  const isOver = (): boolean => {
    signal?.throwIfAborted();
    return performance.now() > deadline;
  };
  const asked = new Constraints(origin, constraintsOf(query, layout, library, origin), query.max_changes);

  const [{ z, y, errors }, told, ...sources] = await Promise.all([
    latent.encode(framesOf(origin, [NO_EDIT])),
    agent?.([NO_EDIT]),
    ...loaded.worlds.map((source) => (query.raw ? undefined : source({ layout, origin, step: query.step }))),
  ]);
  const known = y.map((_, j) => (Number.isFinite(told?.[j]) ? told?.[j] : recorded?.[j]) ?? NaN);
  const before = known.map((value, j) => (Number.isNaN(value) ? y[j] : value));
  const unsure = known.map((value, j) => (Number.isNaN(value) && !query.raw ? calibration.margins[j] * errors[j] : 0));
  const goals = new Goals(wanted, library.schema, before, unsure, design.scales);
  const model = { latent, home: { z, y }, detect, calibration, scales: design.scales, otherPolicy };
  const random = createRandom(query.seed ?? 0);

  const under = (constraints: Constraints): Problem => {
    const question = { origin, before, goals, constraints };
    // A method as published edits nothing, and editors take time to set up.
    const editors = query.raw ? [] : loaded.editors({ origin, random, isFree: constraints.isFree });
    const world = worldOf([...sources.flatMap((source) => source ?? []), recordedKnowledge(editors)]);
    const reach = Math.min(...editors.map((editor) => editor.reach ?? Infinity));
    const neighbours = new Neighbours(library, question, reach);
    return { ...question, agent, world, model, library, neighbours, editors, random, isOver };
  };
  return { constraints: asked, under };
}
