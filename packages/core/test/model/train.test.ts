import { readdirSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { box, createRandom, discrete } from "@elsewise/gym";
import { expect, test } from "vitest";
import { fit } from "../../src/model/fit.ts";
import { fitRun, followRun, trainRun } from "../../src/model/index.ts";
import { readSnapshot } from "../../src/model/snapshot.ts";
import { vaeOf } from "../../src/model/vae.ts";
import { CLIMBER, toy, up } from "../toys.ts";

const BRIEF = { effort: 0.1 };
const WAVE = {
  space: box([3]),
  sample: ({ uniform }) => [uniform(), uniform(), uniform()],
  agent: ([x, y]) => ({ value: Math.sin(5 * x) * y }),
};

test("the model learns outcomes and reconstruction, measured on episodes that it never saw", async () => {
  const { report } = await toy(CLIMBER).ready({ effort: 0.5 });
  const { errors, reconstruction, frames } = report.snapshot.held_out;
  expect(frames).toBe(0.05 * CLIMBER.steps);
  expect(Math.max(errors.value, errors.confidence, errors.riskiness)).toBeLessThan(1e-3);
  expect(reconstruction).toBeLessThan(0.02);
});

test("an outcome that is pure noise shows as such in the held-out error", async () => {
  const run = toy({ ...WAVE, steps: 1000, agent: ([x]) => ({ value: Math.sign(Math.sin(1e6 * x)) }) });
  const { errors, unlearned } = (await run.ready()).report.snapshot.held_out;
  expect([errors.value > 0.8, unlearned]).toEqual([true, ["value"]]);
  const steps = run.stepsWhere(([x]) => Math.sin(1e6 * x) < 0, 20);
  for (const step of steps)
    expect((await run.alone.explain({ step, goals: [up("value", 1)] })).evidence).toBe("recorded");
});

const WIDE = (features, draw) => ({
  space: box([features]),
  sample: (random) => draw(random, Array(features).fill(0)),
  agent: (frame) => ({ value: frame.reduce((sum, x, i) => sum + Math.sin(i) * x, 0) }),
});

test("a thousand features that follow from a few are learned", async () => {
  const draw = ({ normal }, zeros) => {
    const [a, b] = [normal(), normal()];
    return zeros.map((_, i) => a * Math.sin(i) + b * Math.cos(3 * i) + 0.3 * normal());
  };
  const { folder } = await toy({ ...WIDE(1000, draw), steps: 400 }).record();
  const { errors, unlearned } = (await fitRun(folder, BRIEF)).snapshot.calibration.heldOut;
  expect([errors.value < 0.002, unlearned]).toEqual([true, undefined]);
});

test("with more unrelated features than steps, the model stays near the mean and vouches for nothing", async () => {
  const run = await toy({ ...WIDE(300, ({ normal }, zeros) => zeros.map(normal)), steps: 100 }).ready(BRIEF);
  const { errors, unlearned } = run.report.snapshot.held_out;
  expect([errors.value < 0.4, unlearned]).toEqual([true, ["value"]]);
  const answer = await run.alone.explain({ step: 0, goals: [up("value", 1)] });
  expect(answer.evidence).toBe("recorded");
});

test("a few frames far from all others do not ruin the training", async () => {
  // As a walker's: two contact flags, and a lidar that hardly moves.
  const sample = ({ normal, integer }, step) => {
    const [a, b] = [normal(), normal()];
    const jolt = step % 700 === 250 ? 35 : 0;
    const sensor = (i) => (i < 12 ? 1 : 0.01) * (a * Math.sin(i) + b * Math.cos(3 * i) + jolt * normal());
    return [integer(2), integer(2), ...Array.from({ length: 22 }, (_, i) => sensor(i))];
  };
  const agent = (frame) => ({ value: Math.sin(2 * frame[2] + frame[0]) * Math.tanh(3 * frame[5]) });
  const { folder } = await toy({ space: box([24]), steps: 6000, sample, agent }).record();
  const { errors, unlearned } = (await fitRun(folder, { effort: 0.3 })).snapshot.calibration.heldOut;
  expect([errors.value < 0.005, unlearned]).toEqual([true, undefined]);
});

test("a training whose loss stops being finite starts again more gently, and gives up in the end", async () => {
  const run = await toy(WAVE).record();
  const { design, weights } = (await fitRun(run.folder, BRIEF)).snapshot;
  const train = (faults) => {
    const examples = {
      count: 100,
      frame: (i) => run.frames[i],
      yOf: (i) => Float64Array.of(faults-- > 0 ? Infinity : WAVE.agent(run.frames[i]).value),
    };
    return fit(vaeOf(run.layout, design), weights, examples, { updates: 8, batch: 4, rate: 0.01 }, createRandom(0));
  };
  expect((await train(1)).every(Number.isFinite)).toBe(true);
  await expect(train(Infinity)).rejects.toThrow("loss stopped being finite at update 1");
});

test("the same seed gives the same model, and another seed another", async () => {
  const { folder } = await toy(WAVE).record();
  const weights = async (seed) => (await fitRun(folder, { ...BRIEF, seed })).snapshot.weights;
  const [first, again, other] = [await weights(3), await weights(3), await weights(4)];
  expect(again).toEqual(first);
  expect(other).not.toEqual(first);
});

test("rows with NaN or infinity are counted and kept out, and the other steps keep their numbers", async () => {
  const sample = (random, step) => WAVE.sample(random).with(2, step === 5 ? NaN : step === 6 ? Infinity : 0.5);
  const run = toy({
    ...WAVE,
    sample: (random, step) => (step === 7 ? [2, 0, 0.5] : sample(random, step)),
    agent: ([x]) => ({ value: x > 1 ? NaN : x }),
  });
  expect((await run.ready(BRIEF)).report).toMatchObject({ skipped: 3, frames: 1997 });
  expect(await run.alone.frameOf({ step: 8 })).toEqual(run.frames[8]);
  await expect(run.alone.explain({ step: 6, goals: [up("value", 1)] })).rejects.toThrow("step 6 holds Infinity");
});

test.each([
  ["a constant outcome", { agent: () => ({ value: 3 }) }],
  ["constant observations", { sample: () => [1, 2, 3] }],
  ["a single step", { steps: 1 }],
  ["a grid that never changes", { space: box([3, 3, 1], { dtype: "bool" }), sample: () => Array(9).fill(0) }],
  ["a single action", { action_space: discrete(1), agent: () => ({ value: 0, probs: [1] }) }],
])("%s trains, and gets a reason", async (_, more) => {
  const run = await toy({ ...WAVE, steps: 200, ...more }).ready(BRIEF);
  const { reason } = await run.witnessed.explain({ step: 0, goals: [up("value", 1)] });
  expect(reason).toContain("value does not depend on the observation");
});

test("a run without outcomes, a multi-agent policy and an untrained run are refused by name", async () => {
  const bare = await toy({ ...WAVE, agent: () => ({}) }).record();
  await expect(trainRun(bare.folder)).rejects.toThrow("the run has no outcomes");
  await expect(bare.open()).rejects.toThrow('has no model yet; "elsewise train"');
  const team = await toy({ ...WAVE, policy_kind: "multi-agent" }).record();
  await expect(trainRun(team.folder)).rejects.toThrow("the policy is multi-agent");
});

test("a snapshot reads back whole, replaces the one before, and is rebuilt when damaged", async () => {
  const run = await toy(WAVE).ready(BRIEF);
  const { snapshot } = await fitRun(run.folder, BRIEF);
  await trainRun(run.folder, BRIEF);
  expect(await readSnapshot(run.folder)).toEqual(snapshot);
  expect(await run.alone.refresh()).toBe(true);
  expect(readdirSync(join(run.folder, "model"))).toEqual(["history.jsonl", "snapshot-000002.safetensors"]);

  truncateSync(join(run.folder, "model/snapshot-000002.safetensors"), 50_000);
  await expect(run.open()).rejects.toThrow(/cannot read .*snapshot-000002.* "elsewise train" makes a new one/);
  await trainRun(run.folder, BRIEF);
  expect((await run.open()).snapshot.version).toBe(3);
});

test("a small memory budget samples the run, and steps outside the sample can still be explained", async () => {
  const run = await toy({ ...WAVE, steps: 20_000 }).ready({ ...BRIEF, memoryBudget: 2 ** 21 });
  expect(run.report.frames).toBeLessThan(3000);
  const answer = await run.witnessed.explain({ step: 0, goals: [{ outcome: "value", direction: "up", past: 0.9 }] });
  expect(run.agentOn(answer).value).toBeGreaterThanOrEqual(0.9);
});

test("online training resumes from its snapshot, and takes in a category that is new", async () => {
  const run = toy({
    space: discrete(9),
    sample: ({ integer }, step) => integer(step < 1000 ? 3 : 4),
    agent: ([id]) => ({ value: id }),
  });
  const round = async () => {
    const controller = new AbortController();
    await followRun(run.folder, {
      signal: controller.signal,
      onProgress: ({ snapshot }) => snapshot && controller.abort(),
    });
    return readSnapshot(run.folder);
  };
  await run.record(0, 1000);
  const first = await round();
  await run.record(1000, 2000);
  const second = await round();
  expect([first.steps, second.steps, second.version]).toEqual([1000, 2000, 2]);
  expect(second.updates).toBeGreaterThanOrEqual(2 * first.updates);
  const answer = await (
    await run.open()
  ).explain({ step: 0, goals: [{ outcome: "value", direction: "up", past: 2.5 }] });
  expect(answer.observation).toBe(3);
});
