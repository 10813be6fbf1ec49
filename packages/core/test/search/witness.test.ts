import { tf, toOnnx } from "@elsewise/engine";
import { box } from "@elsewise/gym";
import { beforeAll, describe, expect, test } from "vitest";
import { onnxWitness, trainRun } from "../../src/model/index.ts";
import { named, toy, up } from "../toys.ts";

const PLANE = {
  space: box([2], named("x", "y")),
  sample: ({ uniform }) => [uniform(), uniform()],
  agent: ([x]) => ({ value: x }),
};
const reading = (column, width = 2) =>
  toOnnx(({ observation }) => ({ value: tf.slice(observation, [0, column], [-1, 1]) }), {
    observation: { shape: [null, width] },
  });
const valueOfY = ([, y]) => ({ value: y });
const query = (run) => ({ step: run.stepsWhere(([x, y]) => x < 0.4 && y < 0.4)[0], goals: [up("value", 0.3)] });

describe("a run that has never met its agent", () => {
  const run = toy(PLANE);
  beforeAll(() => run.ready({ effort: 0.3 }));
  const askWith = async (witness) => (await run.open({ witness: () => witness })).explain(query(run));

  test("refuses an agent that is not the recorded one, in a search and in training", async () => {
    const witness = await onnxWitness(reading(1), run.layout);
    await expect(askWith(witness)).rejects.toThrow(/disagrees with the recording/);
    await expect(trainRun(run.folder, { witness })).rejects.toThrow(/disagrees with the recording/);
  });

  test("believes another policy over the recording and the model, for the query too", async () => {
    const answer = await askWith(await onnxWitness(reading(1), run.layout, null, { otherPolicy: true }));
    const [, y] = run.frames[answer.step];
    expect(answer).toMatchObject({ found: true, evidence: "agent", before: { value: y } });
    expect(answer.observation[1]).toBeGreaterThanOrEqual(y + 0.3);
  });

  test("finds nothing when the witness confirms nothing", async () => {
    const ask = (_, count) => ({ value: new Float32Array(count) });
    expect(await askWith({ version: null, ask, otherPolicy: true })).toMatchObject({ found: false });
  });

  test.each([
    ["gone", () => Promise.reject(new Error("closed"))],
    ["silent", () => new Promise(() => undefined)],
  ])("says that only the model vouches when the producer is %s", async (_, ask) => {
    expect(await askWith({ version: 0, ask })).toMatchObject({ found: true, evidence: "model", witness_calls: 0 });
  });

  test("never mixes a witness that fails midway with the model", async () => {
    let calls = 0;
    const ask = (_, count) => (calls++ > 0 ? Promise.reject(new Error("closed")) : { value: new Float32Array(count) });
    const answer = await askWith({ version: 0, ask });
    expect(answer).toMatchObject({ evidence: "model", before: { value: run.frames[answer.step][0] } });
  });
});

test("a run that keeps its policies learns the latest, and answers for the one that took the step", async () => {
  const run = toy(PLANE);
  await run.record(0, 1000, { policy: 1, onnx: reading(0) });
  await run.record(1000, 2000, { policy: 2, onnx: reading(1), outputs: valueOfY });
  expect((await trainRun(run.folder, { effort: 0.3 })).witness_calls).toBeGreaterThan(1000);
  const explainer = await run.open();
  const [latest, earlier] = [
    await explainer.explain({ ...query(run), policy: 2 }),
    await explainer.explain(query(run)),
  ];
  expect([latest.policy_version, latest.evidence, run.changed(latest)]).toEqual([2, "agent", [1]]);
  expect([earlier.policy_version, earlier.evidence, run.changed(earlier)]).toEqual([1, "agent", [0]]);
});

test("a model that is behind its run answers for a policy that it has not learned", async () => {
  const run = await toy(PLANE).record(0, 1000, { policy: 1, onnx: reading(0) });
  await trainRun(run.folder, { effort: 0.3 });
  await run.record(1000, 2000, { policy: 2, onnx: reading(1), outputs: valueOfY });
  const answer = await (await run.open()).explain(query(run), { latest: true });
  expect([answer.policy_version, run.changed(answer)]).toEqual([2, [1]]);
});

test("an outcome that was constant for the learned policy can be moved for a later one", async () => {
  const run = await toy({ ...PLANE, agent: () => ({ value: 0 }) }).record(0, 1000);
  await trainRun(run.folder, { effort: 0.1 });
  await run.record(1000, 2000, { policy: 1, onnx: reading(0), outputs: PLANE.agent });
  const answer = await (await run.open()).explain(query(run));
  expect(answer).toMatchObject({ found: true, policy_version: 1 });
  expect(run.changed(answer)).toEqual([0]);
});
