// Made-up runs for the views, whose every number is known.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { box, createRandom, discrete } from "@elsewise/gym";
import { afterAll } from "vitest";
import { RunWriter } from "../../src/run/index.ts";

export const runs = mkdtempSync(join(tmpdir(), "elsewise-views-"));
afterAll(() => rmSync(runs, { recursive: true }));

const SPEC = {
  observation_space: box([2], { features: [{ name: "=1+1" }, { name: "<script>" }] }),
  action_space: discrete(2, { features: [{ name: "action", labels: { 0: "-left", 1: "@right" } }] }),
};

/** `envs` environments take turns. The first feature alone decides the action, and Q's range grows with the run. */
export function stepsOf(from, count, { envs = 1, length = 50, spikeAt = -1 } = {}) {
  const random = createRandom(from);
  const each = (Type, at, width = 1) =>
    new Type(count * width).map((_, i) => at(from + Math.floor(i / width), i % width));
  const observations = each(Float32Array, () => random.normal(), 2);
  const timeOf = (step) => Math.floor(step / envs) % length;
  const q = (step, action) => (action - 0.5) * observations[2 * (step - from)] * (1 + step / 1e4);
  return {
    count,
    observations: [observations],
    actions: each(Float64Array, (step) => +(q(step, 1) > 0)),
    rewards: each(Float64Array, (step) => step % 7),
    terminations: each(Uint8Array, (step) => +(timeOf(step) === length - 1)),
    truncations: new Uint8Array(count),
    episodes: each(Uint32Array, (step) => Math.floor(step / envs / length) * envs + (step % envs)),
    times: each(Uint32Array, timeOf),
    policies: new Uint32Array(count),
    outputs: {
      q: each(Float32Array, q, 2),
      value: each(Float32Array, (step) => (step === spikeAt ? 99 : Math.sin(step))),
    },
    custom: {},
  };
}

export async function write(name, steps, spec = SPEC) {
  const folder = join(runs, name);
  const writer = await RunWriter.open(folder, spec);
  await writer.append(steps, { producer: "test", sequence: writer.count + 1 });
  await writer.close();
  return folder;
}
