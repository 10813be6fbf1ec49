// Makes a query into a problem: its goals and constraints in numbers, with the agent and the world at its moment.

import type { Evidence, Goal, Query } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import { NO_EDIT } from "../library/edit.ts";
import { named } from "../library/names.ts";
import { Constraints } from "../search/constraints.ts";
import { Goals } from "../search/goals.ts";
import { bestKnown } from "../search/judge.ts";
import { Neighbours } from "../search/neighbours.ts";
import { type Guide, modelOf, type Problem, type Screener } from "../search/problem.ts";
import type { Question } from "../search/question.ts";
import { agentScreener, modelScreener } from "../search/screeners.ts";
import type { MaskedAgent } from "../world/masks/masks.ts";
import { recordedKnowledge } from "../world/recording.ts";
import { simulatorSource } from "../world/simulated.ts";
import { worldOf } from "../world/world.ts";
import { constraintsOf } from "./constraints.ts";
import type { LoadedSnapshot } from "./loaded.ts";
import type { Moment } from "./moment.ts";
import type { Relabelled } from "./relabelled.ts";

export interface Posed {
  problem: Problem;
  /** Who gave each outcome of the origin. */
  sources: Evidence[];
  /** Whether some work has been left out because the time was up. */
  timedOut(): boolean;
}

export interface Asking extends Pick<Problem, "agent" | "policy" | "recent" | "simulation"> {
  masked?: MaskedAgent;
  otherPolicy: boolean;
  relabelled?: Relabelled;
  signal?: AbortSignal;
}

const DEFAULT_TIMEOUT_MS = 10_000;
/** Up to this size of observation, a policy that the model cannot speak for screens its own candidates. */
const SMALL_OBSERVATION = 4096;

export async function pose(
  loaded: LoadedSnapshot,
  query: Query,
  wanted: Goal[],
  { origin, recorded, framesBefore }: Moment,
  { agent, policy, masked, otherPolicy, relabelled, recent, signal, simulation }: Asking,
): Promise<Posed> {
  const { layout, library, scales } = loaded;
  const { outcomes, width } = library.schema;
  const deadline = performance.now() + (query.timeout_ms ?? DEFAULT_TIMEOUT_MS);
  let late = false;
  const isOver = (): boolean => {
    signal?.throwIfAborted();
    late = performance.now() > deadline;
    return late;
  };
  const constraints = new Constraints(origin, constraintsOf(query, layout, library, origin), query.max_changes);

  // The user's own rules come first, because a simulator knows all that is possible and would leave them out.
  const worlds = [...loaded.worlds];
  if (simulation && query.method !== "rewind" && !recent)
    worlds.push(simulatorSource(simulation.simulator, library, simulation.from));
  const [model, told, ...knowledge] = await Promise.all([
    loaded.model?.guideAt({ origin, step: query.step, framesBefore }),
    agent?.([NO_EDIT]),
    ...worlds.map((source) => (query.raw ? undefined : source({ layout, origin, step: query.step }))),
  ]);
  const isTold = ({ outcome }: Goal): boolean => Number.isFinite(told?.[named(outcomes, outcome, "outcome").column]);
  if (!wanted.every(isTold)) loaded.neededModel();
  const { y: before, sources } = bestKnown(model?.home.y ?? new Float64Array(width).fill(NaN), told, recorded);
  const unsure = before.map((_, j) =>
    model && sources[j] === "model" && !query.raw ? model.calibration.margins[j] * model.errors[j] : 0,
  );
  const goals = new Goals(wanted, (relabelled ?? library).schema, before, unsure, scales);
  const guidance = {
    screener: screenerOf(model, agent, relabelled !== undefined && layout.size <= SMALL_OBSERVATION),
    model,
    scales,
    otherPolicy,
    relabelled: relabelled?.y,
  };

  const problemOf = (question: Question): Problem => {
    const random = createRandom(query.seed ?? 0);
    const allowed = question.constraints.isFree;
    const isFree = masked?.withholds ? (position: number) => allowed(position) && masked.isFree(position) : allowed;
    // A method as published edits nothing, and editors take time to set up.
    const editors = query.raw ? [] : loaded.editors({ origin, random, isFree });
    const known = [masked?.world, ...knowledge].flatMap((source) => source ?? []);
    const world = worldOf([...known, recordedKnowledge(editors)]);
    const reach = Math.min(...editors.map((editor) => editor.reach ?? Infinity));
    const neighbours = new Neighbours(library, question, reach, relabelled?.y);
    const seams = {
      agent,
      policy,
      world,
      rules: worldOf(known),
      simulation,
      recent,
      ...guidance,
      library,
      neighbours,
      editors,
    };
    return { ...question, ...seams, random, isOver, with: (changes) => problemOf({ ...question, ...changes }) };
  };
  return { problem: problemOf({ origin, before, goals, constraints }), sources, timedOut: () => late };
}

function screenerOf(model: Guide | undefined, agent: Problem["agent"], isModelStale: boolean): Screener {
  if (agent && !model) return agentScreener(agent);
  const learned = modelScreener(modelOf({ model }));
  return agent && isModelStale ? agentScreener(agent, learned) : learned;
}
