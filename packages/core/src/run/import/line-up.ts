// Gives every array one row for each step, however the file lays out its episodes and environments.

import type { NumericArray } from "@elsewise/gym";
import { twoAxes } from "./axes.ts";
import { ENDS, type Role } from "./roles.ts";
import {
  type ImportOptions,
  readWhole,
  refuse,
  rowWidth,
  shapeText,
  type Source,
  type Take,
  takeFrom,
} from "./source.ts";
import type { Sorted } from "./sorted.ts";
import { oneAxis } from "./trajectories.ts";

export interface LinedUp {
  rows: number;
  environments: number;
  cuts: number[];
  /** Along the file's first axis. */
  rowOf(step: number): number;
}

/** Many files use these names for one fact about the whole experiment. */
const OPTIONAL: Role[] = ["seeds", "environments", "agents"];

/** Replaces the arrays in `sorted`. */
export async function lineUp(sorted: Sorted, options: ImportOptions): Promise<LinedUp> {
  const { observations, next, roles, own, ignored } = sorted;
  const drop = (role: Role, why = ""): void => {
    ignored.push(`${roles.get(role)?.name}${why}`);
    roles.delete(role);
  };
  for (const role of [...OPTIONAL, "lengths", "splits"] as const) {
    const source = roles.get(role);
    if (source && (source.fault || source.dtype === "text" || source.shape.length === 0)) drop(role, NOT_FOR_STEPS);
  }
  for (const { fault } of [...observations.values(), ...next.values(), ...roles.values(), ...own])
    if (fault) refuse(fault);
  const [first] = observations.values();
  checkFilled(first);

  const found = (await twoAxes(sorted, first, options)) ?? (await oneAxis(sorted, first));
  const { lead, axes, environments, steps, observed, lengths } = found;
  for (const role of ["lengths", "splits"] as const) {
    if (roles.has(role) && !lengths) drop(role);
    roles.delete(role);
  }
  const outer = ({ shape }: Source): string => shape.slice(0, axes).join();
  const stepsOf = (source: Source): Source | undefined => {
    if (outer(source) === outer(lead)) return picked(flattened(source, axes), steps);
    return outer(source) === outer(first) ? picked(flattened(source, axes), observed) : undefined;
  };
  const required = (source: Source): Source => stepsOf(checkFilled(source)) ?? mismatch(source, lead, axes);
  for (const [key, source] of next) next.set(key, required(source));
  for (const [key, source] of found.hasFinals && observed && next.size === 0 ? observations : []) {
    next.set(
      key,
      picked(
        flattened(source, axes),
        observed?.map((row) => row + 1),
      ),
    );
  }
  for (const [key, source] of observations) observations.set(key, required(source));
  own.forEach((source, i) => (own[i] = required(source)));
  for (const [role, source] of roles) {
    const isForEpisodes = source.shape.length < 2 && (source.shape[0] ?? 1) === lengths?.length;
    const lined = stepsOf(source) ?? (lengths && isForEpisodes ? await spread(role, source, lengths) : undefined);
    if (!lined && OPTIONAL.includes(role)) drop(role, NOT_FOR_STEPS);
    else roles.set(role, lined ? checkFilled(lined) : required(source));
  }

  let end = 0;
  const inner = axes === 2 ? lead.shape[1] : 1;
  return {
    rows: steps?.length ?? lead.shape[0] * inner,
    environments,
    cuts: (lengths ?? []).filter((length) => length > 0).map((length) => (end += length) - 1),
    rowOf: (step) => Math.floor((steps?.[step] ?? step) / inner),
  };
}

const NOT_FOR_STEPS = " (it needs one number for each step)";

function checkFilled(source: Source): Source {
  const { name, shape } = source;
  if (!shape[0] || shape.includes(0)) refuse(`${name} has the shape ${shapeText(shape)}, which holds no steps`);
  return source;
}

function mismatch({ name, shape }: Source, lead: Source, axes: number): never {
  if (axes === 1) refuse(`${name} has ${shape[0]} rows, but ${lead.name} has ${lead.shape[0]}`);
  refuse(`${name} has the shape ${shapeText(shape)}, but ${lead.name} has ${shapeText(lead.shape)}`);
}

function flattened(source: Source, axes: number): Source {
  const [rows, columns, ...inner] = source.shape;
  return axes === 1 ? source : { ...source, shape: [rows * columns, ...inner] };
}

/** `rows` rise. One that is past the end holds zeros. */
function picked(source: Source, rows: Uint32Array | undefined): Source {
  if (!rows) return source;
  const [total, width] = [source.shape[0], rowWidth(source)];
  const read = (): Take => {
    const take = source.read();
    let [done, position] = [0, 0];
    const upTo = (end: number): Promise<NumericArray> => {
      const count = Math.min(end, total) - position;
      position += count;
      return take(count * width);
    };
    return async (elements) => {
      const [from, to] = [done, done + elements / width];
      const result = new ((await take(0)).constructor as typeof Float64Array)(elements);
      while (done < to) {
        const start = done++;
        while (done < to && rows[done] === rows[done - 1] + 1) done++;
        await upTo(rows[start]);
        result.set(await upTo(rows[done - 1] + 1), (start - from) * width);
      }
      // Only an array that is read to its end has its checksum checked.
      if (done === rows.length) await upTo(total);
      return result;
    };
  };
  const { texts } = source;
  const pickedTexts = texts && (() => texts().then((all) => Array.from(rows, (row) => all[row])));
  return { ...source, shape: [rows.length, ...source.shape.slice(1)], read, texts: pickedTexts };
}

/** From a value for each episode: a flag marks its last step, and a seed or a version holds for all of them. */
async function spread(role: Role, source: Source, lengths: number[]): Promise<Source | undefined> {
  if (![...ENDS, "seeds", "policies", "episodes"].includes(role)) return undefined;
  const given = await readWhole(source);
  const values = new Float64Array(lengths.reduce((sum, length) => sum + length, 0));
  let end = 0;
  lengths.forEach((length, i) => {
    end += length;
    values.fill(given[i], end - (ENDS.includes(role) ? Math.min(1, length) : length), end);
  });
  return { name: source.name, dtype: "float64", shape: [values.length], read: () => takeFrom(values) };
}
