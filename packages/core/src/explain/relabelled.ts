// What a policy that the model has not learned makes of the library. Where it differs much, the library's own outcomes
// would lead a search the wrong way.

import type { Agent } from "../agent/agent.ts";
import type { Library } from "../library/library.ts";
import { type Outcome, type OutcomeSchema, readOutcome, spreadOf } from "../library/outcomes.ts";

export interface Relabelled {
  /** As the library's, with NaN for the agent's outcomes in rows that it was not asked about. */
  y: Float64Array;
  /** With this policy's own ranges and deviations, which size a default goal. */
  schema: OutcomeSchema;
}

/** Evenly spaced rows: a few to see whether it differs, and then more. Large observations get fewer. */
const ROWS = { first: 128, most: 4096, elements: 2 ** 22, atOnce: 2 ** 18 };
/** The library still serves if its outcomes are off by this share of their deviation, or its classes in this share of rows. */
const TOLERATED = 0.1;

/** An agent belongs to one snapshot, and so to one library. */
const known = new WeakMap<Agent, Promise<Relabelled | undefined>>();

/** Nothing, if the agent is much like the policy that labelled the library. */
export function relabelledBy(agent: Agent, library: Library): Promise<Relabelled | undefined> {
  const relabelling = known.get(agent) ?? relabel(agent, library);
  known.set(agent, relabelling);
  relabelling.catch(() => known.delete(agent));
  return relabelling;
}

async function relabel(agent: Agent, library: Library): Promise<Relabelled | undefined> {
  const { schema, count, layout } = library;
  const most = Math.ceil(Math.min(count, ROWS.most, ROWS.elements / layout.size));
  const spaced = (length: number): number[] => Array.from({ length }, (_, i) => Math.floor((i * count) / length));
  const y = library.withoutPolicy(library.cases.y);
  const valuesOf = (outcome: Outcome, rows: number[], from: Float64Array = y): Float64Array =>
    Float64Array.from(rows, (row) => readOutcome(outcome, from, row * schema.width));

  const first = spaced(Math.min(most, ROWS.first));
  await label(agent, library, first, y);
  const differs = schema.outcomes.some((outcome) => {
    const [its, theirs] = [y, library.cases.y].map((from) => valuesOf(outcome, first, from));
    const gaps = its.map((value, i) => Math.abs(value - theirs[i])).filter(Number.isFinite);
    const off = gaps.reduce((sum, gap) => sum + (outcome.classes ? Math.sign(gap) : gap), 0) / gaps.length;
    return off > TOLERATED * (outcome.classes ? 1 : outcome.deviation);
  });
  if (!differs) return undefined;

  const rows = spaced(most);
  await label(agent, library, rows, y);
  const outcomes = schema.outcomes.map((outcome) =>
    outcome.custom ? outcome : { ...outcome, ...spreadOf(valuesOf(outcome, rows)) },
  );
  return { y, schema: { ...schema, outcomes } };
}

async function label(agent: Agent, library: Library, rows: number[], y: Float64Array): Promise<void> {
  const { width } = library.schema;
  const size = Math.ceil(ROWS.atOnce / library.layout.size);
  for (let start = 0; start < rows.length; start += size) {
    const part = rows.slice(start, start + size);
    const frames = { count: part.length, frameAt: (i: number) => library.frame(part[i]) };
    const told = await agent.ask(frames, (i) => ({
      episode: async () => [],
      step: library.steps[part[i]],
      mask: library.mask(part[i]),
    }));
    told.forEach((value, at) => {
      if (!Number.isNaN(value)) y[part[Math.floor(at / width)] * width + (at % width)] = value;
    });
  }
}
