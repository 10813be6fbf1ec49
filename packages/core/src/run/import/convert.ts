// Turns a recording's arrays into a run's spec and its batches of steps.

import { OUTPUT_NAMES, parse, type RunSpec, specSchema, type Steps } from "@elsewise/client";
import { ARRAYS, layoutOf, type NumericArray } from "@elsewise/gym";
import { isSeed, sliceSteps } from "../batches.ts";
import { actionSpace } from "./action-space.ts";
import type { Arrays } from "./arrays.ts";
import { episodesOf } from "./episodes.ts";
import { observationSpace } from "./observation-space.ts";
import { fold } from "./roles.ts";
import { type ImportOptions, refuse, shapeText, type Take } from "./source.ts";

export interface Converted {
  spec: RunSpec;
  batches: AsyncIterable<Steps>;
}

const BATCH_BYTES = 4 << 20;
const DERIVED = ["value", "confidence", "riskiness", "action"];

export function convert(arrays: Arrays, options: ImportOptions): Converted {
  const outcomes = arrays.outcomes.map(({ name, dtype, features }) => {
    if (DERIVED.includes(name)) refuse(`"${name}" is an outcome that Elsewise derives: give your own another name`);
    const labels = features?.[0].labels;
    const categorical =
      dtype === "bool" || !!labels || options.categorical?.some((other) => fold(other) === fold(name));
    return { name, ...(categorical && { categorical }), ...(labels && { labels }) };
  });
  const described = {
    env_id: options.envId,
    observation_space: observationSpace(arrays, options),
    action_space: actionSpace(arrays, options),
    outcomes: outcomes.length > 0 ? outcomes : undefined,
  };
  const spec = parse(specSchema, described, "the recording");
  for (const [key, { name, shape }] of arrays.next.size > 0 ? arrays.observations : []) {
    const next = arrays.next.get(key) ?? refuse(`${name} is missing from the next observations`);
    if (shapeText(next.shape) !== shapeText(shape)) {
      refuse(`${next.name} has the shape ${shapeText(next.shape)}, but ${name} has ${shapeText(shape)}`);
    }
  }
  return { spec, batches: batchesOf(arrays, spec) };
}

async function* batchesOf(arrays: Arrays, spec: RunSpec): AsyncGenerator<Steps> {
  const { rows, columns, captions } = arrays;
  const doubles = (column?: { values: NumericArray }): Float64Array | undefined =>
    column && (column.values instanceof Float64Array ? column.values : new Float64Array(column.values));
  const whole: Steps = {
    count: rows,
    observations: [],
    actions: doubles(columns.actions),
    rewards: doubles(columns.rewards),
    seeds: doubles(columns.seeds)?.map((seed) => (isSeed(seed) ? seed : NaN)),
    ...episodesOf(arrays),
    outputs: Object.fromEntries(OUTPUT_NAMES.flatMap((name) => (columns[name] ? [[name, columns[name].values]] : []))),
    custom: Object.fromEntries(arrays.outcomes.map((outcome) => [outcome.name, doubles(outcome) as Float64Array])),
    captions,
  };
  const { leaves } = layoutOf(spec.observation_space);
  const rowBytes = leaves.reduce((sum, { dtype, size }) => sum + size * ARRAYS[dtype].BYTES_PER_ELEMENT, 64);
  const stride = Math.ceil(BATCH_BYTES / rowBytes);
  const [current, following] = [arrays.observations, arrays.next].map((sources) =>
    [...arrays.observations.keys()].flatMap((key) => sources.get(key)?.read() ?? []),
  );
  for (let from = 0; from < rows; from += stride) {
    const steps = sliceSteps(whole, from, Math.min(rows, from + stride));
    const take = (takes: Take[]): Promise<NumericArray[]> =>
      Promise.all(takes.map((one, i) => one(steps.count * leaves[i].size)));
    const [observations, next] = await Promise.all([take(current), take(following)]);
    if (next.length === 0) {
      yield { ...steps, observations };
      continue;
    }
    const ends = Uint32Array.from(steps.times.keys()).filter((row) => steps.terminations[row] | steps.truncations[row]);
    const finals = leaves.map(({ dtype, size }, i) => {
      const column = new ARRAYS[dtype](ends.length * size);
      ends.forEach((row, k) => column.set(next[i].subarray(row * size, (row + 1) * size), k * size));
      return column;
    });
    yield { ...steps, observations, finals: { rows: ends, observations: finals } };
  }
}
