// Checks, cuts and joins batches of steps.

import { ElsewiseError, OUTPUT_NAMES, type Steps } from "@elsewise/client";
import { ARRAYS, type Layout, type NumericArray } from "@elsewise/gym";
import { TEXTS } from "./fields.ts";

const ONE_EACH = ["terminations", "truncations", "episodes", "times", "policies"] as const;

/** Throws unless every column has `count` rows and the observations fit the layout. */
export function checkSteps(steps: Steps, layout: Layout): void {
  const { count, finals } = steps;
  const refuse = (message: string): never => {
    throw new ElsewiseError("bad_input", `a batch of ${count} steps ${message}`);
  };
  const expect = (name: string, column: ArrayLike<unknown> | undefined, length: number): void => {
    if (column && column.length !== length) refuse(`needs ${length} values in ${name}, but has ${column.length}`);
  };
  const expectLeaves = (name: string, columns: NumericArray[], rows: number): void => {
    if (columns.length !== layout.leaves.length) {
      refuse(`needs ${layout.leaves.length} arrays in ${name}, but has ${columns.length}`);
    }
    layout.leaves.forEach(({ dtype, size }, i) => {
      expect(name, columns[i], rows * size);
      if (!(columns[i] instanceof ARRAYS[dtype])) refuse(`needs ${dtype} ${name}, not ${columns[i].constructor.name}`);
    });
  };
  expectLeaves("observations", steps.observations, count);
  for (const name of ONE_EACH) expect(name, steps[name], count);
  expect("rewards", steps.rewards, count);
  expect("seeds", steps.seeds, count);
  const odd = steps.seeds?.find((seed) => !isSeed(seed) && !Number.isNaN(seed));
  if (odd !== undefined) refuse(`needs seeds that are whole numbers from 0 to 2^53 − 1, or NaN, but has ${odd}`);
  for (const name of TEXTS) expect(name, steps[name], count);
  expect("value", steps.outputs.value, count);
  for (const name in steps.custom) expect(name, steps.custom[name], count);
  for (const name of VARYING) {
    const length = varying(steps, name)?.length;
    if (length !== undefined && (length === 0 || length % count !== 0))
      refuse(`cannot have ${length} values in ${name}`);
  }
  if (!finals) return;
  expectLeaves("final observations", finals.observations, finals.rows.length);
  finals.rows.forEach((row, i) => {
    if (row >= count || row <= finals.rows[i - 1]) refuse(`needs final rows that rise within it, but has row ${row}`);
  });
}

export function isSeed(value: number): boolean {
  return Number.isSafeInteger(value) && value >= 0;
}

/** The columns that one batch may have and the next may lack. */
export const VARYING = ["actions", "rewards", ...OUTPUT_NAMES] as const;

export function varying(steps: Steps, name: (typeof VARYING)[number]): NumericArray | undefined {
  return name === "actions" || name === "rewards" ? steps[name] : steps.outputs[name];
}

/** Roughly the memory that a batch takes. */
export function bytesOf(steps: Steps): number {
  let bytes = 18 * steps.count + (steps.seeds?.byteLength ?? 0);
  for (const column of steps.observations) bytes += column.byteLength;
  for (const column of steps.finals?.observations ?? []) bytes += column.byteLength;
  for (const name of VARYING) bytes += varying(steps, name)?.byteLength ?? 0;
  for (const name in steps.custom) bytes += steps.custom[name].byteLength;
  for (const name of TEXTS) for (const text of steps[name] ?? []) bytes += text?.length ?? 0;
  return bytes;
}

/** Rows `from` up to `to`, as views. */
export function sliceSteps(steps: Steps, from: number, to: number): Steps {
  if (from === 0 && to === steps.count) return steps;
  const cut = <T extends NumericArray>(column: T, start: number, end: number, rows: number): T =>
    column.subarray((start * column.length) / rows, (end * column.length) / rows) as T;
  const slice = mapColumns(steps, to - from, (pick) => cut(pick(steps), from, to, steps.count));
  if (steps.seeds) slice.seeds = steps.seeds.subarray(from, to);
  for (const name of TEXTS) if (steps[name]) slice[name] = steps[name].slice(from, to);
  if (steps.finals) {
    const { rows, observations } = steps.finals;
    const [start, end] = [from, to].map((bound) => rows.findLastIndex((row) => row < bound) + 1);
    const kept = observations.map((column) => cut(column, start, end, rows.length));
    if (end > start) slice.finals = { rows: rows.slice(start, end).map((row) => row - from), observations: kept };
  }
  return slice;
}

/** Whether `joinSteps` can take both: no output would have to be made up. */
export function joinable(a: Steps, b: Steps): boolean {
  return VARYING.every((name) => !varying(a, name) === !varying(b, name));
}

/** One batch, in new memory. */
export function joinSteps(parts: Steps[]): Steps {
  const count = parts.reduce((sum, part) => sum + part.count, 0);
  const joined = mapColumns({ ...parts[0], custom: {} }, count, (pick) => concat(parts.map(pick)));
  const rows: number[] = [];
  let at = 0;
  for (const part of parts) {
    for (const name in part.custom) {
      if (!Object.hasOwn(joined.custom, name)) joined.custom[name] = new Float64Array(count).fill(NaN);
      joined.custom[name].set(part.custom[name], at);
    }
    if (part.seeds) (joined.seeds ??= new Float64Array(count).fill(NaN)).set(part.seeds, at);
    for (const name of TEXTS) {
      part[name]?.forEach((text, row) => ((joined[name] ??= Array(count).fill(null))[at + row] = text));
    }
    for (const row of part.finals?.rows ?? []) rows.push(at + row);
    at += part.count;
  }
  if (rows.length > 0) {
    const finals = parts.flatMap((part) => (part.finals ? [part.finals.observations] : []));
    const observations = finals[0].map((_, leaf) => concat(finals.map((columns) => columns[leaf])));
    joined.finals = { rows: Uint32Array.from(rows), observations };
  }
  return joined;
}

export function concat<T extends NumericArray>(parts: T[]): T {
  const Type = parts[0] instanceof Uint8Array ? Uint8Array : (parts[0].constructor as typeof Float64Array);
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  // Every element is written below, so clearing the memory first would be wasted.
  const joined = new Type(Buffer.allocUnsafeSlow(length * Type.BYTES_PER_ELEMENT).buffer);
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined as T;
}

type Pick<T> = (steps: Steps) => T;

/** A batch with the same numeric columns as `like`, each made from a function that finds it in any such batch. */
function mapColumns(like: Steps, count: number, make: <T extends NumericArray>(pick: Pick<T>) => T): Steps {
  const each = <T extends NumericArray>(pick: Pick<Partial<Record<string, T>>>): Record<string, T> => {
    const names = Object.keys(pick(like)).filter((name) => pick(like)[name]);
    return Object.fromEntries(names.map((name) => [name, make((steps) => pick(steps)[name] as T)]));
  };
  return {
    count,
    observations: like.observations.map((_, leaf) => make((steps) => steps.observations[leaf])),
    ...(like.actions && { actions: make((steps) => steps.actions as Float64Array) }),
    ...(like.rewards && { rewards: make((steps) => steps.rewards as Float64Array) }),
    terminations: make((steps) => steps.terminations),
    truncations: make((steps) => steps.truncations),
    episodes: make((steps) => steps.episodes),
    times: make((steps) => steps.times),
    policies: make((steps) => steps.policies),
    outputs: each((steps) => steps.outputs as Record<string, NumericArray>),
    custom: each((steps) => steps.custom),
  };
}
