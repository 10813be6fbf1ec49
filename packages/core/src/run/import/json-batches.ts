// JSON records that hold many steps each, as a list for each key.

import { isObject } from "./columns.ts";
import { ENDS, type Role, roleOf, SINGLE } from "./roles.ts";
import { refuse } from "./source.ts";

export type JsonRecord = Record<string, unknown>;

const OBSERVED: (Role | undefined)[] = ["observations", "next_observations"];

/**
 * Records whose lists are all of one length are left as they are: they may as well be steps of several environments,
 * which is settled as it is for any array with two such axes.
 */
export function areBatches(records: () => Iterable<[record: unknown, at: number]>): boolean {
  const lengths = new Set<number>();
  let count = 0;
  for (const [record] of records()) {
    if (!isObject(record)) return false;
    if (record.type === "SampleBatch" || record.type === "MultiAgentBatch" || Array.isArray(record.eps_id)) return true;
    const length = lengthOf(record);
    if (length === undefined) return false;
    if (lengths.add(length).size > 1) return true;
    count++;
  }
  return count === 1 && !lengths.has(1);
}

/** A record for each step. What the batch has only once holds for each of its steps, or for its end. */
export function stepsIn(batch: JsonRecord, place: string): JsonRecord[] {
  const length =
    lengthOf(batch) ?? refuse(`${place} must hold a list of steps for each key, as the records before it do`);
  const steps = Array.from({ length }, (): JsonRecord => ({}));
  const roles = Object.keys(batch).map(roleOf);
  let isEpisode = !roles.some((role) => role && [...ENDS, "episode_starts"].includes(role));
  for (const [key, value] of Object.entries(batch)) {
    const [role, rows] = [roleOf(key), rowsOf(value)];
    const isLonger = rows === length + 1;
    if (rows === undefined && role && ENDS.includes(role)) {
      steps.forEach((step, i) => (step[key] = i === length - 1 && value));
      isEpisode = true;
    } else if (rows === undefined) steps.forEach((step) => (step[key] = value));
    else if (rows === length || isLonger) steps.forEach((step, i) => (step[key] = rowOf(value, i)));
    else if (role && role !== "unused") refuse(`${key} in ${place} has ${rows} rows, but there are ${length} steps`);
    if (!isLonger || role !== "observations") continue;
    isEpisode = true;
    if (!roles.includes("next_observations")) steps.forEach((step, i) => (step.next_obs = rowOf(value, i + 1)));
  }
  const isNumbered = roles.includes("episodes") || roles.includes("episode_starts");
  if (isEpisode && !isNumbered) steps.forEach((step, i) => (step.episode_start = i === 0));
  return steps;
}

/** How many steps a record holds, if it looks like a batch. */
function lengthOf(record: JsonRecord): number | undefined {
  const rowsFor = (roles: (Role | undefined)[]): number | undefined =>
    Object.keys(record)
      .filter((key) => roles.includes(roleOf(key)))
      .map((key) => rowsOf(record[key]))
      .find((rows) => rows !== undefined);
  const [actions, observations] = [rowsFor(["actions"]), rowsFor(OBSERVED)];
  const singles = rowsFor(SINGLE);
  if (singles !== undefined) return actions === singles - 1 ? actions : singles;
  // One step with a factored action has lists too, but no value of its own for anything else.
  const isStep = Object.keys(record).some((key) => ["rewards", "value"].includes(roleOf(key) ?? ""));
  return !isStep && actions !== undefined && [actions, actions + 1].includes(observations ?? -1) ? actions : undefined;
}

/** Of a list, or of the lists in an object. */
function rowsOf(value: unknown): number | undefined {
  const inner = isObject(value) ? Object.values(value)[0] : value;
  return Array.isArray(inner) ? inner.length : undefined;
}

function rowOf(value: unknown, row: number): unknown {
  if (Array.isArray(value)) return value[row] ?? null;
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, list]) => [key, Array.isArray(list) ? list[row] : list]));
}
