import { box, createRandom, dict, discrete } from "@elsewise/gym";
import { describe, expect, test } from "vitest";
import { checkWitness, witnessForRun } from "../../src/agent/index.ts";
import { storedWitness } from "../../src/agent/onnx/witness.ts";
import { argmax, matrix, onnx, recordRun, storePolicy, times } from "./graphs.ts";

const [W, U] = [matrix(1, 4, 3), matrix(2, 4, 1)];
const [space, choice] = [box([4]), discrete(3)];
const linear = (weights, name = "logits", critic = U) =>
  onnx({
    inputs: { x: ["n", 4] },
    weights: { weights, critic },
    nodes: [`${name} = MatMul x weights`, "value = MatMul x critic"],
    outputs: [name, "value"],
  });
const nudged = (weights, by, seed = 9) => {
  const noise = matrix(seed, weights.length, weights[0].length, by);
  return weights.map((row, i) => row.map((w, j) => w + noise[i][j]));
};
const drawn = (logits, { uniform }) => argmax(logits.map((logit) => logit - Math.log(-Math.log(uniform()))));
const actor = (x) => ({ logits: times(x, W), value: times(x, U) });

/** What a run may have recorded, and the name of the file's output. */
const RECORDINGS = [
  ["logits", choice, "logits", (y) => ({ logits: y })],
  ["Q-values", choice, "q", (y) => ({ q: y })],
  ["sampled choices alone", choice, "logits", (y, random) => ({ actions: drawn(y, random) })],
  [
    "ε-greedy choices alone",
    choice,
    "q",
    (y, { uniform, integer }) => ({ actions: uniform() < 0.2 ? integer(3) : argmax(y) }),
  ],
  ["the mean", box([3]), "mean", (y) => ({ mean: y })],
  ["noisy actions alone", box([3]), "mean", (y, { normal }) => ({ actions: y.map((mean) => mean + normal()) })],
];

describe.each(RECORDINGS)("against %s", (_, actions, name, record) => {
  const recorded = (seen) =>
    recordRun({ space, action_space: actions, agent: (x, random) => record(times(seen(x), W), random) });

  test("a model that has had one more update is taken", async () => {
    const { folder } = await recorded((x) => x);
    for (const seed of [1, 2, 3]) await witnessForRun(folder, linear(nudged(W, 0.15, 10 + seed), name));
  });

  test("a file that lacks the normalisation is refused, unless it is said to be another policy", async () => {
    const { folder } = await recorded((x) => x.map((raw, i) => (raw - [2, -2, 1, 3][i]) / [0.5, 4, 1, 2][i]));
    await expect(witnessForRun(folder, linear(W, name))).rejects.toThrow(
      /disagrees with the recording: on \d+ recorded steps.*--other-policy/,
    );
    const witness = await witnessForRun(folder, linear(W, name), { otherPolicy: true });
    expect([...(await witness.ask([Float32Array.of(1, 0, 0, 0)], 1))[name]]).toEqual(W[0].map(Math.fround));
  });
});

test("a young policy, whose actions say nothing, is told by its value", async () => {
  const faint = matrix(1, 4, 3, 0.003);
  const { folder } = await recordRun({
    space,
    action_space: choice,
    agent: (x) => ({ ...actor(x), logits: times(x, faint) }),
  });
  await witnessForRun(folder, linear(matrix(5, 4, 3, 0.01)));
  await expect(witnessForRun(folder, linear(faint, "logits", matrix(8, 4, 1)))).rejects.toThrow(/its value differs by/);
});

test("only the newest rows count, and so does a stored policy that is newer still", async () => {
  const [early, final] = [matrix(3, 4, 3), matrix(4, 4, 3)];
  const run = await recordRun({
    space,
    action_space: choice,
    agent: (x) => ({ ...actor(x), logits: times(x, early) }),
  });
  await recordRun({ space, action_space: choice, agent: actor, folder: run.folder, version: 1, steps: 1100 });
  await witnessForRun(run.folder, linear(W));
  for (const other of [early, final])
    await expect(witnessForRun(run.folder, linear(other))).rejects.toThrow(/disagrees/);
  await storePolicy(run, 2, linear(final));
  await witnessForRun(run.folder, linear(final));
  await expect(witnessForRun(run.folder, linear(early))).rejects.toThrow(/disagrees/);

  await storePolicy(run, 0, linear(early));
  await storePolicy(run, 1, linear(early));
  await storedWitness(run.folder, run.layout, 0);
  await expect(storedWitness(run.folder, run.layout, 1)).rejects.toThrow(/disagrees/);
});

test("a stored policy that only explored is still used", async () => {
  const run = await recordRun({ space, action_space: choice, agent: (_, { integer }) => ({ actions: integer(3) }) });
  await storePolicy(run, 0, linear(W, "q"));
  const { q } = await (await storedWitness(run.folder, run.layout, 0)).ask([Float32Array.of(1, 0, 0, 0)], 1);
  expect([...q]).toEqual(W[0].map(Math.fround));
});

describe("the parts of a Dict", () => {
  const KEYS = ["position", "goal", "wind"];
  const D = matrix(3, 6, 3);
  const parts = dict(Object.fromEntries(KEYS.map((key) => [key, box([2])])));
  const recorded = () => recordRun({ space: parts, action_space: choice, agent: (x) => ({ logits: times(x, D) }) });
  /** The file lists its inputs as `names`, and the one at `order[i]` is the Dict's part i. */
  const taking = (names, order, weights = D) =>
    onnx({
      inputs: Object.fromEntries(names.map((name) => [name, ["n", 2]])),
      weights: { weights },
      nodes: [`x = Concat ${order.map((at) => names[at]).join(" ")} axis:1`, "logits = MatMul x weights"],
      outputs: ["logits"],
    });
  const worstError = async (run, witness) => {
    const { logits } = await witness.ask(run.observations, run.steps);
    return Math.max(...run.outputs.logits.map((x, i) => Math.abs(x - logits[i])));
  };

  test("are matched by agreement, in any order, even under each other's names", async () => {
    const [run, random] = [await recorded(), createRandom(3)];
    for (let trial = 0; trial < 12; trial++) {
      const order = [0, 1, 2]
        .map((i) => [i, random.uniform()])
        .sort((a, b) => a[1] - b[1])
        .map(([i]) => i);
      const names = trial % 2 ? KEYS : ["a", "b", "c"];
      const witness = await witnessForRun(run.folder, taking(names, order, nudged(D, trial < 6 ? 0 : 0.05)));
      expect(await worstError(run, witness)).toBeLessThan(trial < 6 ? 1e-4 : 1);
    }
  });

  test("keep their names where the recording says too little to overrule them", async () => {
    const faint = (seed) => matrix(seed, 6, 3, 0.003);
    const run = await recordRun({ space: parts, action_space: choice, agent: (x) => ({ logits: times(x, faint(1)) }) });
    for (const seed of [2, 3, 4, 5, 6, 7]) {
      const witness = await witnessForRun(run.folder, taking(KEYS, [0, 1, 2], faint(seed)), { otherPolicy: seed > 4 });
      const { logits } = await witness.ask(run.observations, run.steps);
      times(run.frames[0], faint(seed)).forEach((x, i) => expect(logits[i]).toBeCloseTo(x, 6));
    }
  });

  test("of another policy go by name, or by the user's word, and never by guess", async () => {
    const run = await recorded();
    const other = matrix(4, 6, 3, 5);
    const open = (names, map) => witnessForRun(run.folder, taking(names, [1, 2, 0], other), { otherPolicy: true, map });
    await expect(open(["a", "b", "c"])).rejects.toThrow(
      /nothing tells which part of the observation \("position", "goal", "wind"\)/,
    );
    for (const witness of [
      await open(["wind", "position", "goal"]),
      await open(["a", "b", "c"], { a: "wind", b: "position" }),
    ]) {
      const { logits } = await witness.ask(run.observations, run.steps);
      times(run.frames[0], other).forEach((x, i) => expect(logits[i]).toBeCloseTo(x, 3));
    }
  });
});

test("outputs under each other's names are put right", async () => {
  const M = matrix(3, 4, 1);
  const run = await recordRun({
    space,
    action_space: box([1]),
    agent: (x) => ({ mean: times(x, M), value: times(x, U) }),
  });
  const { mean, value } = await (
    await witnessForRun(run.folder, linear(U, "mean", M))
  ).ask(run.observations, run.steps);
  expect([mean[0], value[0]]).toEqual([
    expect.closeTo(run.outputs.mean[0], 4),
    expect.closeTo(run.outputs.value[0], 4),
  ]);
});

test.each([
  ["a choice, however sure", choice, ["y = MatMul x sure", "action = Multinomial y"]],
  ["a continuous action", box([3]), ["y = MatMul x sure", "e = RandomNormalLike y", "action = Add y e"]],
])("a file that draws %s is refused, even as another policy", async (_, actions, nodes) => {
  const { folder } = await recordRun({ space, action_space: actions, agent: (x) => ({ value: times(x, U) }) });
  const weights = { sure: matrix(1, 4, 3, 1e4), U };
  const model = onnx({
    inputs: { x: ["n", 4] },
    weights,
    nodes: [...nodes, "value = MatMul x U"],
    outputs: ["action", "value"],
  });
  await expect(witnessForRun(folder, model, { otherPolicy: true })).rejects.toThrow(
    /is random: "action" is drawn anew/,
  );
});

test("a function is checked as a file is, once", async () => {
  const run = await recordRun({ space, action_space: choice, agent: actor });
  let calls = 0;
  const witnessOf = (valueOf) => ({
    version: null,
    ask: ([x], count) => (calls++, { value: new Float64Array(count).map((_, i) => valueOf(x.subarray(4 * i))) }),
  });
  const right = witnessOf((x) => times(x, U)[0]);
  await checkWitness(run.folder, right);
  await checkWitness(run.folder, right);
  expect(calls).toBe(2);
  const wrong = witnessOf((x) => -times(x, U)[0]);
  await expect(checkWitness(run.folder, wrong)).rejects.toThrow(/the agent disagrees with the recording/);
  await checkWitness(run.folder, { ...wrong, otherPolicy: true });
  const { normal } = createRandom(1);
  await expect(
    checkWitness(
      run.folder,
      witnessOf((x) => times(x, U)[0] + 0.01 * normal()),
    ),
  ).rejects.toThrow(/is random/);
});
