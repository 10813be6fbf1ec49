import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { box, dict, discrete, layoutOf, multiDiscrete } from "@elsewise/gym";
import { describe, expect, test } from "vitest";
import { onnxWitness, readOnnx, witnessForRun } from "../../src/agent/index.ts";
import { storedWitness } from "../../src/agent/onnx/witness.ts";
import { argmax, bytesOf, matrix, onnx, recordRun, scratch, storePolicy, times } from "./graphs.ts";

const [W, U] = [matrix(1, 4, 3), matrix(2, 4, 1)];
const space = box([4]);
const CHOOSER = {
  space,
  action_space: discrete(3),
  agent: (x) => ({ logits: times(x, W), value: times(x, U), actions: argmax(times(x, W)) }),
};
const BOUNDED = box([3], { low: -2, high: 2 });
const clip = (x, limit) => Math.max(-limit, Math.min(limit, x));

/** Opens the file for the run, and expects these outputs, and no others, to be the recorded ones. */
async function expectAgreement(run, model, names, options) {
  const witness = await witnessForRun(run.folder, model, options);
  const told = await witness.ask(run.observations, run.steps, {
    masks: run.outputs.mask && Uint8Array.from(run.outputs.mask),
  });
  expect(Object.keys(told).sort()).toEqual(names.toSorted());
  for (const name of names) {
    const wanted = run.outputs[name] ?? run.actions;
    expect(told[name]).toHaveLength(wanted.length);
    expect(Math.max(...wanted.map((x, i) => Math.abs(x - told[name][i]) / (1 + Math.abs(x)))), name).toBeLessThan(1e-3);
  }
  return witness;
}

describe("Stable-Baselines3's guide", () => {
  const greedy = onnx({
    inputs: { input: [1, 4] },
    weights: { W, U },
    nodes: [
      "a = MatMul input W",
      "b = Softmax a",
      "56 = ArgMax b axis:1 keepdims:0",
      "24 = MatMul input U",
      "c = LogSoftmax a",
      "54 = ReduceSum c",
    ],
    outputs: ["56", "24", "54"],
  });

  test("has the logits behind its chosen action, and a value with no name", async () => {
    await expectAgreement(await recordRun(CHOOSER), greedy, ["logits", "value"]);
  });

  test("is read the same with no recording", async () => {
    const witness = await onnxWitness(greedy, layoutOf(space), null, { actions: discrete(3) });
    const { logits, value } = await witness.ask([Float32Array.of(1, 0, 0, 0)], 1);
    expect([...logits, ...value]).toEqual([...W[0], ...U[0]].map(Math.fround));
  });

  const dqn = onnx({
    inputs: { input: [1, 4] },
    weights: { W },
    nodes: ["a = MatMul input W", "9 = ArgMax a axis:1"],
    outputs: ["9"],
  });

  test("gives Q-values for DQN where the run has them, and otherwise only the choice", async () => {
    await expectAgreement(await recordRun({ ...CHOOSER, agent: (x) => ({ q: times(x, W) }) }), dqn, ["q"]);
    const run = await recordRun({ ...CHOOSER, agent: (x) => ({ actions: argmax(times(x, W)) }) });
    await expectAgreement(run, dqn, ["action"]);
  });

  test.each([
    ["PPO's is clipped", "Identity", (x) => clip(x, 2)],
    ["SAC's is scaled", "Tanh", (x) => 2 * Math.tanh(x)],
    ["SAC's older one is squashed", "Identity", (x) => 2 * Math.tanh(x)],
  ])("leaves the mean outside the action's bounds: %s", async (_, last, finish) => {
    const model = onnx({
      inputs: { input: [1, 4] },
      weights: { W },
      nodes: ["a = MatMul input W", `31 = ${last} a`],
      outputs: ["31"],
    });
    for (const bounds of [BOUNDED, box([3])]) {
      const run = await recordRun({ space, action_space: bounds, agent: (x) => ({ mean: times(x, W).map(finish) }) });
      await expectAgreement(run, model, ["mean"]);
    }
  });

  test("takes its pictures with the channels first, and CleanRL's divided by 255", async () => {
    const P = matrix(3, 12, 3);
    const first = (x) => [0, 1].flatMap((channel) => x.filter((_, i) => i % 2 === channel));
    const run = await recordRun({
      space: box([2, 3, 2], { dtype: "uint8" }),
      action_space: discrete(3),
      sample: ({ integer }) => Array.from({ length: 12 }, () => integer(256)),
      agent: (x) => ({ logits: times(first(x), P).map((score) => score / 255) }),
    });
    const model = onnx({
      inputs: { x: [1, 2, 2, 3] },
      weights: { P },
      nodes: ["f = Flatten x", "y = MatMul f P"],
      outputs: ["y"],
    });
    await expectAgreement(run, model, ["logits"]);
  });
});

describe("RLlib and CleanRL", () => {
  const withDummyState = (weights, width = 4) =>
    onnx({
      inputs: { obs: ["batch_size", width], state_ins: ["batch_size"] },
      weights: { weights },
      nodes: ["output = MatMul obs weights", "state_outs = Identity state_ins"],
      outputs: ["output", "state_outs"],
    });

  test("give logits or the mean beside a dummy state", async () => {
    await expectAgreement(await recordRun(CHOOSER), withDummyState(W), ["logits"]);
    const run = await recordRun({ space, action_space: box([3]), agent: (x) => ({ mean: times(x, W) }) });
    await expectAgreement(run, withDummyState(W), ["mean"]);
  });

  const S = matrix(4, 4, 3, 0.1);
  const joined = withDummyState(W.map((row, i) => [...row, ...S[i]]));
  const GAUSSIAN = {
    space,
    action_space: BOUNDED,
    agent: (x) => ({ mean: times(x, W).map((m) => 2 * clip(m, 1)), std: times(x, S).map((s) => 2 * Math.exp(s)) }),
  };

  test("join the mean and the log-deviation, in units of the bounds", async () => {
    await expectAgreement(await recordRun(GAUSSIAN), joined, ["mean", "std"]);
  });

  test("have units that noisy actions alone can tell", async () => {
    const agent = (x, { normal }) => ({ actions: GAUSSIAN.agent(x).mean.map((mean) => mean + 2 * normal()) });
    const run = await recordRun({ ...GAUSSIAN, agent });
    const { mean } = await (await witnessForRun(run.folder, joined)).ask(run.observations, run.steps);
    GAUSSIAN.agent(run.frames[0]).mean.forEach((x, i) => expect(mean[i]).toBeCloseTo(x, 4));
  });

  test("where no recording tells the units, the error says how to, and the run keeps what was said", async () => {
    const run = await recordRun(GAUSSIAN);
    const open = (map) => onnxWitness(joined, run.layout, null, { actions: BOUNDED, map });
    await expect(open()).rejects.toThrow(/gives "output" \(n, 6\).*--agent-map NAME=ROLE.*unit_mean/);
    await storePolicy(run, 5, (await open({ output: "unit_mean+log_std" })).toOnnx());
    const { mean } = await (await storedWitness(run.folder, run.layout, 5)).ask(run.observations, run.steps);
    mean.forEach((x, i) => expect(x).toBeCloseTo(run.outputs.mean[i], 4));
  });

  test("take a Dict flattened, with its keys sorted and its categories one-hot", async () => {
    const F = matrix(5, 5, 3);
    const run = await recordRun({
      space: dict({ speed: box([2]), gear: discrete(3, { start: 1 }) }),
      action_space: discrete(3),
      sample: ({ normal, integer }) => [Math.fround(normal()), Math.fround(normal()), 1 + integer(3)],
      agent: ([a, b, gear]) => ({ logits: times([gear === 1, gear === 2, gear === 3, a, b], F) }),
    });
    await expectAgreement(run, withDummyState(F, 5), ["logits"]);
  });
});

describe("rl_games", () => {
  test("has mu, a log_std that is a parameter, and a value in normalised units", async () => {
    const model = onnx({
      inputs: { obs: [1, 4] },
      weights: { W, U, spread: [-1, 0, 1] },
      nodes: ["mu = MatMul obs W", "log_std = Identity spread", "value = MatMul obs U"],
      outputs: ["mu", "log_std", "value"],
    });
    const agent = (x) => ({ mean: times(x, W), std: [-1, 0, 1].map(Math.exp), value: 20 + 5 * times(x, U)[0] });
    await expectAgreement(await recordRun({ space, action_space: box([3]), agent }), model, ["mean", "std", "value"]);
  });

  test("has an output for each factor, which puts its names out of step", async () => {
    const V = matrix(6, 4, 2);
    const model = onnx({
      inputs: { obs: [1, 4] },
      weights: { W, V, U },
      nodes: ["logits = MatMul obs W", "value = MatMul obs V", "30 = MatMul obs U"],
      outputs: ["logits", "value", "30"],
    });
    const agent = (x) => ({ logits: [...times(x, W), ...times(x, V)], value: times(x, U) });
    await expectAgreement(await recordRun({ space, action_space: multiDiscrete([3, 2]), agent }), model, [
      "logits",
      "value",
    ]);
  });
});

test("ML-Agents has an input for each sensor, a mask, constants, and a sampled action beside the best", async () => {
  const model = onnx({
    inputs: { obs_0: ["batch", 1], obs_1: ["batch", 3], action_masks: ["batch", 3] },
    weights: { W, three: [3], one: [1], huge: [1e8] },
    nodes: [
      "version_number = Identity three",
      "x = Concat obs_0 obs_1 axis:1",
      "a = MatMul x W",
      "b = Sub action_masks one",
      "c = Mul b huge",
      "d = Add a c",
      "p = Softmax d",
      "discrete_actions = Multinomial d",
      "deterministic_discrete_actions = ArgMax p axis:1",
    ],
    outputs: ["version_number", "discrete_actions", "deterministic_discrete_actions"],
  });
  const agent = (x) => {
    const logits = times(x, W).map((score, i) => (i === 0 && x[0] < 0 ? -1e8 : score));
    return { logits, mask: [Number(x[0] >= 0), 1, 1] };
  };
  await expectAgreement(await recordRun({ ...CHOOSER, agent }), model, ["logits"]);
});

describe("the batch", () => {
  test.each([
    ["is reshaped to one row", [1, 4], { shape: [1, 4] }],
    ["is reshaped to seven rows", [7, 4], { shape: [7, 4] }],
    ["is absent", [4], { shape: [1, 4] }],
    ["has an axis of one after it", ["n", 1, 4], { shape: [-1, 4] }],
  ])("%s", async (_, shape, to) => {
    const nodes = ["r = Reshape x to", "logits = MatMul r W"];
    await expectAgreement(
      await recordRun(CHOOSER),
      onnx({ inputs: { x: shape }, weights: { W, to }, nodes, outputs: ["logits"] }),
      ["logits"],
    );
  });

  test("never lets one row affect another", async () => {
    const nodes = ["s = Softmax x axis:0", "r = Mul x s", "logits = MatMul r W"];
    await expectAgreement(
      await recordRun(CHOOSER),
      onnx({ inputs: { x: ["n", 4] }, weights: { W }, nodes, outputs: ["logits"] }),
      ["logits"],
    );
  });
});

describe("a further input", () => {
  const withState = (input, output, share) =>
    onnx({
      inputs: { obs: ["n", 4], [input]: ["n", 3] },
      weights: { W, share: [share] },
      nodes: ["a = MatMul obs W", `b = Mul ${input} share`, "logits = Add a b", `${output} = Tanh logits`],
      outputs: ["logits", output],
    });

  test("is a dummy if it changes nothing, a state if it is carried over, and otherwise unknown", async () => {
    const run = await recordRun(CHOOSER);
    await expectAgreement(run, withState("state_in", "state_out", 0), ["logits"]);
    const recurrent = withState("state_in_0", "state_out_0", 1);
    expect((await witnessForRun(run.folder, recurrent, { otherPolicy: true })).memory.size).toBe(3);
    await expect(witnessForRun(run.folder, withState("prev_action", "extra", 1))).rejects.toThrow(
      /depends on "prev_action", which is no part of the run's observations/,
    );
  });
});

describe("weights in a second file", () => {
  const saved = (name, where, data = Buffer.concat([Buffer.alloc(16), bytesOf(W)])) => {
    mkdirSync(join(scratch, name));
    const weights = { W: { dims: [4, 3], location: "policy.onnx.data", offset: 16, length: 48, ...where } };
    const model = onnx({ inputs: { x: ["n", 4] }, weights, nodes: ["logits = MatMul x W"], outputs: ["logits"] });
    writeFileSync(join(scratch, name, "policy.onnx"), model);
    writeFileSync(join(scratch, name, "policy.onnx.data"), data);
    return { model, path: join(scratch, name, "policy.onnx") };
  };

  test("are read from beside the file, and are part of what a run stores", async () => {
    const run = await recordRun(CHOOSER);
    const witness = await expectAgreement(run, await readOnnx(saved("whole").path), ["logits"]);
    await expectAgreement(run, witness.toOnnx(), ["logits"]);
  });

  test("are never looked for elsewhere", async () => {
    await expect(onnxWitness(saved("bytes").model, layoutOf(space))).rejects.toThrow(
      /weights in policy.onnx.data, which did not come/,
    );
    await expect(readOnnx(saved("gone", { location: "gone.data" }).path)).rejects.toThrow(
      /gone.data: there is no such file/,
    );
    await expect(readOnnx(saved("up", { location: "../whole/policy.onnx.data" }).path)).rejects.toThrow(
      /outside its own folder/,
    );
    await expect(readOnnx(saved("short", {}, bytesOf(W)).path)).rejects.toThrow(
      /needs bytes 16 to 64 of policy.onnx.data, which has 48/,
    );
  });
});

test.each([
  [Buffer.from("no model"), {}, /cannot be loaded/],
  [
    onnx({ inputs: { x: ["n", 5] }, nodes: ["value = Neg x"], outputs: ["value"] }),
    {},
    /takes "x" \(n, 5\), but the run's observations are \(n, 4\)/,
  ],
  [
    onnx({ inputs: { x: ["n", 4] }, nodes: ["score = Neg x"], outputs: ["score"] }),
    {},
    /gives "score" \(n, 4\), but none of its outputs/,
  ],
  [
    onnx({ inputs: { x: ["n", 4] }, nodes: ["logits = Neg x"], outputs: ["logits"] }),
    {},
    /"logits" does not fit the action space, which needs 3/,
  ],
  [
    onnx({ inputs: { x: ["n", 4] }, nodes: ["y = Neg x"], outputs: ["y"] }),
    { z: "q" },
    /has no input or output "z": it takes "x" \(n, 4\), and gives "y"/,
  ],
  [
    onnx({ inputs: { x: ["n", 4] }, nodes: ["y = Neg x"], outputs: ["y"] }),
    { y: "scores" },
    /role is one of value, logits/,
  ],
])("a file that cannot be the agent is refused with what was found, %#", async (model, map, message) => {
  await expect(onnxWitness(model, layoutOf(space), null, { actions: discrete(3), map })).rejects.toThrow(message);
});
