// Made-up steps for the tests of the run store, and a way to compare them row by row.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Steps } from "@elsewise/client";
import { ARRAYS, box, cast, createRandom, dict, discrete, type Layout, multiBinary } from "@elsewise/gym";
import { onTestFinished } from "vitest";
import type { RunReader } from "../../src/run/index.ts";

export const VECTOR = { env_id: "Test-v0", observation_space: box([4]), action_space: discrete(2) };
export const MIXED = {
  observation_space: dict({ speed: box([3], { dtype: "float64" }), gear: discrete(5), map: multiBinary([8, 8, 2]) }),
};

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "elsewise-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export interface Kinds {
  outputs?: boolean;
  captions?: boolean;
  custom?: string[];
  rewards?: boolean;
  seeds?: boolean;
}

/** Whole episodes: the last row always ends one. */
export function makeSteps(layout: Layout, count: number, seed = 0, kinds: Kinds = { outputs: true, rewards: true }) {
  const random = createRandom(seed);
  const odd = () => (random.uniform() < 0.05 ? random.pick([NaN, Infinity, -Infinity, -0]) : random.normal());
  const leaves = (rows: number) =>
    layout.leaves.map(({ dtype, size }) => {
      const column = new ARRAYS[dtype](rows * size);
      for (let i = 0; i < column.length; i += size > 16 ? 1 + random.integer(size / 4) : 1) {
        column[i] = dtype.startsWith("float") ? odd() : cast(dtype, random.integer(5));
      }
      return column;
    });
  const steps: Steps = {
    count,
    observations: leaves(count),
    actions: Float64Array.from({ length: count }, () => random.integer(2)),
    terminations: new Uint8Array(count),
    truncations: new Uint8Array(count),
    episodes: new Uint32Array(count),
    times: new Uint32Array(count),
    policies: new Uint32Array(count).fill(seed),
    outputs: {},
    custom: Object.fromEntries((kinds.custom ?? []).map((name) => [name, Float64Array.from({ length: count }, odd)])),
  };
  const ends = [];
  for (let row = 0, time = 0; row < count; row++) {
    [steps.episodes[row], steps.times[row]] = [ends.length, time++];
    if (row < count - 1 && random.uniform() > 0.1) continue;
    random.pick([steps.terminations, steps.truncations])[row] = 1;
    ends.push(row);
    time = 0;
  }
  steps.finals = { rows: Uint32Array.from(ends), observations: leaves(ends.length) };
  if (kinds.rewards) steps.rewards = Float64Array.from({ length: count }, odd);
  if (kinds.seeds) steps.seeds = Float64Array.from(steps.episodes, (episode) => 2 ** 40 + episode);
  if (kinds.outputs) {
    steps.outputs.value = Float32Array.from({ length: count }, odd);
    steps.outputs.probs = Float32Array.from({ length: 2 * count }, odd);
    steps.outputs.mask = Uint8Array.from({ length: 2 * count }, () => random.integer(2));
  }
  if (kinds.captions) steps.captions = Array.from({ length: count }, () => random.pick([null, "", "a θ 🙂", "b\n"]));
  return steps;
}

/** What must survive storage. Episode numbers do not: the run gives its own. */
export function rowsOf(steps: Steps) {
  const cut = (column: ArrayLike<number>, row: number, rows = steps.count) => {
    const width = column.length / rows;
    return Array.from({ length: width }, (_, i) => column[row * width + i]);
  };
  return Array.from({ length: steps.count }, (_, row) => {
    const { actions, rewards, terminations, truncations, times, policies, outputs, finals } = steps;
    const columns = Object.entries({ actions, rewards, terminations, truncations, times, policies, ...outputs });
    const final = finals?.rows.indexOf(row) ?? -1;
    const custom = Object.entries(steps.custom).map(([name, column]) => [name, column[row]] as const);
    return {
      ...Object.fromEntries(columns.flatMap(([name, column]) => (column ? [[name, cut(column, row)]] : []))),
      observations: steps.observations.map((column) => cut(column, row)),
      final: final < 0 ? null : finals!.observations.map((column) => cut(column, final, finals!.rows.length)),
      ...(Number.isFinite(steps.seeds?.[row]) && { seed: steps.seeds![row] }),
      caption: steps.captions?.[row] ?? null,
      custom: Object.fromEntries(custom.filter(([, value]) => !Number.isNaN(value))),
    };
  });
}

export async function all<T>(items: AsyncIterable<T>) {
  const list: T[] = [];
  for await (const item of items) list.push(item);
  return list;
}

export async function storedRows(reader: RunReader, from?: number, to?: number) {
  return (await all(reader.read(from, to))).flatMap(rowsOf);
}
