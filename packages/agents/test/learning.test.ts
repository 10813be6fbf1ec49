import { setTimeout as sleep } from "node:timers/promises";
import { onnxRuntime, openSession, tf } from "@elsewise/engine";
import { box, dict, discrete, multiDiscrete } from "@elsewise/gym";
import { describe, expect, test } from "vitest";
import { play, trainDqn, trainPpo } from "../src/index.ts";
import { copies, memorySink, quiz, treadmill } from "./toys.ts";

const sign = () =>
  quiz(box([2]), discrete(2, { start: 5 }), (random) => {
    const observation = [random.pick([-1, 1]), random.normal()];
    return [observation, observation[0] > 0 ? 6 : 5];
  });

const score = async (create, agent) => (await play(create(), agent, { steps: 100, exploration: 0 })).meanReturn;

describe.each([
  ["PPO", trainPpo],
  ["DQN", trainDqn],
])("%s", (_, train) => {
  const quick = { steps: 6000, roundSteps: 128, learningRate: 3e-3, hidden: [32, 32] };

  test("learns which action a number calls for", async () => {
    expect(await score(sign, await train(copies(8, sign), quick))).toBeGreaterThan(0.95);
  });

  test("learns from a Dict whose grid holds sparse category ids", async () => {
    const cells = [{ name: "tile", categorical: true, labels: { 0: "floor", 17: "key", 900: "door" } }];
    const space = dict({ grid: box([2, 3], { dtype: "uint16", features: cells }), wanted: discrete(2, { start: 3 }) });
    const create = () =>
      quiz(space, discrete(2), (random) => {
        const [id, wanted] = [random.pick([17, 900]), random.pick([3, 4])];
        return [{ grid: [0, 0, id, 0, 0, 0], wanted }, Number((id === 17) === (wanted === 3))];
      });
    expect(await score(create, await train(copies(8, create), { ...quick, steps: 10_000 }))).toBeGreaterThan(0.95);
  });

  test("values a time limit as going on, and an ending as the end", async () => {
    const worth = async (ending) => {
      const envs = copies(8, () => treadmill(ending));
      const agent = await train(envs, { ...quick, steps: 10_000, memory: 1000, discount: 0.8 });
      const { value, q } = await agent.ask([Float32Array.of(1)], 1);
      return Math.max(...(value ?? q));
    };
    expect(await worth("truncated")).toBeCloseTo(1 / (1 - 0.8), 0);
    expect(await worth("terminated")).toBeLessThan(3);
  });

  test("gives the same policy for a seed, however slowly the environments answer", async () => {
    const slow = () => {
      const env = sign();
      return { ...env, step: async (action) => (await sleep(2 * Math.random()), env.step(action)) };
    };
    const frozen = async (create, seed) =>
      Buffer.from((await train(copies(8, create), { ...quick, steps: 400, seed })).toOnnx()).toString("base64");
    expect(await frozen(slow, 1)).toBe(await frozen(sign, 1));
    expect(await frozen(sign, 2)).not.toBe(await frozen(sign, 1));
  });

  test("records outputs that each uploaded policy gives again, feature function included", async () => {
    const recorder = memorySink();
    const features = ([x]) => tf.concat([tf.mul(x, 3), tf.square(x)], 1);
    const agent = await train(copies(4, sign), { ...quick, steps: 2000, recorder, features });
    expect(recorder.steps).toHaveLength(2000);
    expect(recorder.policies.size).toBeGreaterThan(5);
    expect([...recorder.policies.keys()].at(-1)).toBe(agent.version);
    for (const [version, onnx] of recorder.policies) {
      const rows = recorder.steps.filter(({ policy }) => policy === version);
      const flat = Float32Array.from(rows.flatMap(({ observation }) => [...observation]));
      const session = await openSession(onnx);
      const given = await session.run({ observation: new (onnxRuntime().Tensor)(flat, [rows.length, 2]) });
      expect(Object.keys(given).sort()).toEqual(Object.keys(rows[0].outputs).sort());
      for (const [name, { data }] of Object.entries(given)) {
        rows.flatMap(({ outputs }) => [...outputs[name]]).forEach((x, i) => expect(x).toBeCloseTo(data[i], 4));
      }
    }
  });

  test("lets timers run, and hands over its policy when stopped", async () => {
    const recorder = memorySink();
    const agent = await train(sign(), { steps: 1e9, recorder, signal: AbortSignal.timeout(1) });
    expect(recorder.policies.has(agent.version)).toBe(true);
  });

  test("names what it cannot learn", async () => {
    await expect(train({ ...sign(), actionSpace: box([1]) }, quick)).rejects.toThrow("but are Box");
    await expect(train(sign(), { steps: NaN })).rejects.toThrow("but is NaN");
    const observationSpace = box([1], { features: [{ name: "unit", categorical: true }] });
    await expect(train({ ...sign(), observationSpace }, quick)).rejects.toThrow('"unit" runs from -Infinity');
  });
});

test("PPO learns several choices at once, which DQN refuses", async () => {
  const create = () =>
    quiz(multiDiscrete([2, 3]), multiDiscrete([3, 2], { start: [0, 1] }), (random) => {
      const [a, b] = [random.integer(2), random.integer(3)];
      return [Array.of(a, b), [b, a + 1]];
    });
  const agent = await trainPpo(copies(8, create), { steps: 8000, roundSteps: 128, learningRate: 3e-3 });
  expect(await score(create, agent)).toBeGreaterThan(0.95);
  await expect(trainDqn(create(), { steps: 1 })).rejects.toThrow("has 2 factors");
});

describe("play", () => {
  const actions = async (outputs) => {
    const recorder = memorySink();
    await play(sign(), { version: 0, ask: () => outputs }, { steps: 2000, recorder, exploration: 0.2 });
    return recorder.steps.filter(({ action }) => action === 6).length / 2000;
  };
  const of = (...values) => Float32Array.from(values);

  test("draws from probabilities and logits, explores with Q, and obeys a mask", async () => {
    expect(await actions({ probs: of(0.25, 0.75) })).toBeCloseTo(0.75, 1);
    expect(await actions({ logits: of(Math.log(3), 0) })).toBeCloseTo(0.25, 1);
    expect(await actions({ q: of(0, 1) })).toBeCloseTo(0.9, 1);
    expect(await actions({ q: of(0, 1), mask: of(1, 0) })).toBe(0);
  });

  test("refuses an agent that does not fit", async () => {
    await expect(actions({ value: of(1) })).rejects.toThrow("but gives value");
    await expect(actions({ q: of(1, 2, 3) })).rejects.toThrow("has 2 actions, but the agent scores 3");
    await expect(actions({ logits: of(NaN, 0) })).rejects.toThrow("NaN");
  });
});
