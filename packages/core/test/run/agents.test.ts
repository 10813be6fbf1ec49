// fixtures/spools-1 were written by the first release, for two opposite agents under one name. Never write them again.

import { appendFileSync, cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { encodeMessage } from "@elsewise/client";
import { createRandom, layoutOf } from "@elsewise/gym";
import { expect, test } from "vitest";
import { extend, resumption } from "../../src/run/fingerprints.ts";
import { importRun } from "../../src/run/import/index.ts";
import { joinSteps, RunReader, RunWriter } from "../../src/run/index.ts";
import { AGENTS, Versions } from "../../src/run/versions.ts";
import { file } from "./recordings.ts";
import { all, makeSteps, scratch, VECTOR } from "./steps.ts";

const fixture = (name) => join(import.meta.dirname, "fixtures", name);
const stepsOf = (layout, ...versions) => ({
  ...makeSteps(layout, versions.length),
  policies: Uint32Array.from(versions),
});
const versionsIn = async (folder) => [...joinSteps(await all((await RunReader.open(folder)).read())).policies];

test.each([1, 2, 3, 4, 5])("one version never stands for two policies, and never changes, seed %i", async (seed) => {
  const [random, folder, given] = [createRandom(seed), scratch(), new Map()];
  let versions = await Versions.read(folder);
  for (let turn = 0; turn < 300; turn++) {
    const [agent, own] = [["", "a", "b", "c"][random.integer(4)], random.integer(1 + (turn >> 3))];
    const version = versions.assign(agent, own);
    expect(version).toBe(given.get(`${agent} ${own}`) ?? version);
    given.set(`${agent} ${own}`, version);
    if (random.uniform() > 0.05) continue;
    await versions.save();
    if (random.uniform() < 0.5) appendFileSync(join(folder, AGENTS), '{"agent":"a","ow');
    versions = Object.assign(await Versions.read(folder), { highest: Math.max(...given.values()) });
  }
  expect(new Set(given.values()).size).toBe(given.size);
  for (const [key, version] of given) expect(versions.agentOf(version)).toBe(key.split(" ")[0]);
});

test("an agent keeps its own numbers where they are free, and is moved up where they are not", async () => {
  const [folder, layout] = [scratch(), layoutOf(VECTOR.observation_space)];
  const turns = [
    ["first", 0, 2],
    ["counts on", 3, 5],
    ["starts again", 0, 1],
    ["first", 2, 3],
  ];
  for (const [sequence, [agent, ...own]] of turns.entries()) {
    const writer = await RunWriter.open(folder, VECTOR);
    await writer.append(stepsOf(layout, ...own), { producer: agent, agent, sequence });
    await writer.close();
  }
  expect(await versionsIn(folder)).toEqual([0, 2, 3, 5, 6, 7, 2, 8]);
});

test("a stored policy is never replaced", async () => {
  const writer = await RunWriter.open(scratch(), VECTOR);
  const add = (byte, author?) => writer.addPolicy(0, Uint8Array.of(byte), author);
  expect(await Promise.all([add(1), add(1)])).toEqual([0, 0]);
  await expect(add(2)).rejects.toThrow("already has another policy 0");
  expect(await add(3, { producer: "names no agent" })).toBe(1);
  expect(await add(4, { producer: "p", agent: "a" })).toBe(2);
  await expect(add(5, { producer: "q", agent: "a" })).rejects.toThrow("give this one a new version");
  await writer.close();
  expect([0, 1, 2].map((version) => readFileSync(join(writer.folder, `policies/${version}.onnx`))[0])).toEqual([
    1, 3, 4,
  ]);
});

test("an agent that carries on a run of the first release gets versions above all of its steps", async () => {
  const copy = scratch();
  cpSync(fixture("format-1"), copy, { recursive: true });
  const before = await versionsIn(copy);
  const writer = await RunWriter.open(copy);
  await writer.append(stepsOf(writer.layout, 0), { producer: "p", agent: "a", sequence: 1 });
  await writer.close();
  expect(await versionsIn(copy)).toEqual([...before, Math.max(2, ...before) + 1]);
});

test("spools of the first release import whole, and two agents' policies stay apart", async () => {
  const [run, spools] = [join(scratch(), "run"), ["left", "right"].map((name) => fixture(`spools-1/${name}.elsewise`))];
  await importRun(spools, run);
  const reader = await RunReader.open(run);
  expect(await versionsIn(run)).toEqual([...Array(24).fill(0), ...Array(24).fill(1)]);
  for (const [version, path] of spools.entries()) {
    expect(readFileSync(path).includes(await reader.readPolicy(version))).toBe(true);
  }
});

test("the spools of one agent make one run, and those of two are refused", async () => {
  const spool = (producer, agent) => {
    const steps = stepsOf(layoutOf(VECTOR.observation_space), 0);
    const messages = [
      { type: "open", id: 1, run: "run", producer, agent, spec: VECTOR },
      { type: "steps", seq: 1, steps },
    ];
    return file(`${producer}.elsewise`, Buffer.concat(messages.map((message) => encodeMessage(message))));
  };
  const [driver, worker] = ["driver", "worker"].map((producer) => spool(producer, { id: "a" }));
  const run = join(scratch(), "run");
  await expect(importRun([driver, spool("other", { id: "b" })], run)).rejects.toThrow("recorded by another agent");
  await importRun([driver, worker, spool("resumed", { id: "c", resumes: "a" })], run);
  expect(await versionsIn(run)).toEqual([0, 0, 1]);
});

test("a checkpoint is known by its weights, and another seed or a fresh start is not", () => {
  const { normal } = createRandom(1);
  const noise = (scale, around = Array(256).fill(0)) => around.map((weight) => weight + scale * normal());
  const path = [noise(1)];
  while (path.length < 1000) path.push(noise(0.01, path.at(-1)));
  const trail = path.filter((_, i) => i % 4 === 0).reduce(extend, { trail: [], moved: false });
  const resumes = (weights, isLive = false) => resumption(trail, weights, isLive) !== undefined;
  expect(trail.trail).toHaveLength(64);
  expect([101, 502, 999].map((i) => resumes(path[i]))).toEqual([true, true, true]);
  expect([path[0], noise(1), noise(0.3, path[0]), path[999].slice(1)].map((one) => resumes(one))).not.toContain(true);
  expect([resumes(path[502], true), resumes(path[999], true)]).toEqual([false, true]);
  expect(resumption({ trail: [[0, 0]], moved: false }, [0, 0], false)).toBeUndefined();
});
