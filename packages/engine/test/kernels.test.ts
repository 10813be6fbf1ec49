import "@tensorflow/tfjs-backend-cpu";
import { describe, expect, test } from "vitest";
import { adam, compile, correctedRate, next, silu, stopGradient, tf } from "../src/index.ts";
import { KERNELS } from "../src/kernels.ts";
import { DEVICES } from "./devices.ts";

const ROWS = 5;
const wave = (length, phase) => Float32Array.from({ length }, (_, i) => 1.5 * Math.sin(phase + i * 1.7));
const data = {
  x: wave(ROWS * 6, 1),
  y: wave(ROWS * 6, 2),
  w: wave(6 * 4, 3),
  ids: Int32Array.from({ length: ROWS * 2 }, (_, i) => (i * 5) % 6),
};
const specsFor = (rows) => ({
  x: { shape: [rows, 6] },
  y: { shape: [rows, 6] },
  w: { shape: [6, 4] },
  ids: { shape: [rows, 2], dtype: "int32" },
});

const positive = (x) => tf.add(tf.abs(x), 0.5);
const cube = (x) => tf.reshape(x, [-1, 2, 3]);
const each = (names, make) => Object.fromEntries(names.split(" ").map((name) => [name, make(tf[name])]));

const differentiable = {
  ...each("abs cos exp floor neg relu round sigmoid sign sin softplus square tanh", (op) => (t) => op(t.x)),
  ...each("softmax logSoftmax clone", (op) => (t) => op(t.x)),
  ...each("log reciprocal sqrt", (op) => (t) => op(positive(t.x))),
  ...each("add sub mul maximum minimum", (op) => (t) => op(t.x, t.y)),
  ...each("sum mean max min", (op) => (t) => op(cube(t.x), 1)),
  div: ({ x, y }) => tf.div(x, positive(y)),
  pow: ({ x, y }) => tf.pow(positive(x), y),
  broadcast: ({ x, y }) => tf.mul(x, tf.sum(y, 1, true)),
  scalars: ({ x }) => tf.sub(2, tf.mul(tf.mul(x, 1), 3)),
  clip: ({ x }) => tf.clipByValue(x, -1, 0.5),
  where: ({ x, y }) => tf.where(stopGradient(tf.greater(x, y)), x, tf.mul(y, 2)),
  silu: ({ x }) => silu(x),
  stopGradient: ({ x, y }) => tf.mul(stopGradient(tf.mul(x, y)), x),
  matMul: ({ x, w }) => tf.matMul(x, w),
  transposedMatMul: ({ x, w }) => tf.matMul(tf.matMul(x, w), w, false, true),
  batchMatMul: ({ x, y }) => tf.matMul(cube(x), cube(y), true, false),
  outerProducts: ({ x, y }) => tf.matMul(tf.expandDims(x, 1), tf.expandDims(y, 1), true, false),
  bias: ({ x, w }) => tf.add(x, tf.sum(w, 1)),
  transpose: ({ x }) => tf.transpose(cube(x), [0, 2, 1]),
  expandDims: ({ x }) => tf.expandDims(x, -1),
  concat: ({ x, y }) => tf.concat([x, y], 1),
  split: ({ x }) => tf.split(x, [1, 3, 2], 1)[1],
  manyPieces: ({ w }) => tf.concat(tf.split(tf.reshape(w, [-1]), 24).reverse()),
  slice: ({ x }) => tf.slice(x, [0, 2], [-1, 3]),
  pad: ({ x }) =>
    tf.pad(x, [
      [0, 0],
      [1, 2],
    ]),
  gather: ({ w, ids }) => tf.gather(w, ids),
  gatherColumns: ({ x }) => tf.gather(x, [4, 1, 1], 1),
  tile: ({ x }) => tf.tile(x, [1, 2]),
};

const others = {
  ...each("equal greater greaterEqual less lessEqual", (op) => (t) => op(tf.round(t.x), tf.round(t.y))),
  ...each("logicalAnd logicalOr", (op) => (t) => op(tf.greater(t.x, 0), tf.logicalNot(tf.greater(t.y, 0)))),
  ...each("zerosLike onesLike", (op) => (t) => op(t.x)),
  fill: ({ x }) => tf.fill(x.shape, 3),
  leakyStep: ({ x }) => tf.step(x, 0.2),
  cast: ({ x }) => tf.cast(tf.mul(x, 3), "int32"),
  integers: ({ ids }) => tf.sub(tf.mul(ids, ids), tf.scalar(2, "int32")),
  argMax: ({ x }) => tf.argMax(x, 1),
  oneHot: ({ ids }) => tf.oneHot(ids, 6),
  scaledOneHot: ({ ids }) => tf.oneHot(ids, 6, 2, -1, "float32"),
  topValues: ({ x }) => tf.topk(x, 2).values,
  topIndices: ({ x }) => tf.topk(x, 2).indices,
  spread: ({ x }) => tf.broadcastTo(tf.sum(x, 1, true), x.shape),
};

function withGradients(op) {
  return (inputs) => {
    // The last term ties every input to the loss, and the sine makes each element's gradient its own.
    const loss = (x, y, w) =>
      [x, y, w].map((t) => tf.sum(t)).reduce(tf.add, tf.sum(tf.sin(op({ ...inputs, x, y, w }))));
    const [dx, dy, dw] = tf.grads(loss)([inputs.x, inputs.y, inputs.w]);
    return { result: op(inputs), dx, dy, dw };
  };
}

const cases = [
  ...Object.entries(differentiable).map(([name, op]) => [name, withGradients(op)]),
  ...Object.entries(others).map(([name, op]) => [name, (inputs) => ({ result: op(inputs) })]),
];

const inputsOnCpu = () =>
  Object.fromEntries(Object.entries(specsFor(ROWS)).map(([k, s]) => [k, tf.tensor(data[k], s.shape, s.dtype)]));

describe.each(DEVICES.flatMap((device) => [ROWS, null].map((rows) => [device, rows])))(
  "on %s with %s rows",
  (device, rows) => {
    test.each(cases)("%s matches the plain CPU backend", async (_, fn) => {
      await tf.setBackend("cpu");
      const expected = Object.entries(fn(inputsOnCpu())).map(([name, tensor]) => [name, [...tensor.dataSync()]]);
      const program = await compile(fn, specsFor(rows), { device });
      const actual = await program.run(data);
      for (const [name, values] of expected) {
        expect([...actual[name]], name).toEqual(values.map((value) => expect.closeTo(value, 4)));
      }
      await program.dispose();
    });
  },
);

test("the cases reach every kernel", async () => {
  await tf.setBackend("cpu");
  const { kernelNames } = await tf.profile(() => cases.forEach(([, fn]) => fn(inputsOnCpu())));
  expect(Object.keys(KERNELS).filter((name) => !kernelNames.includes(name))).toEqual([]);
});

test("a missing kernel is an error that names it", async () => {
  await expect(compile(({ x }) => ({ y: tf.atan(x) }), { x: { shape: [2] } })).rejects.toThrow(
    'the engine has no kernel for "Atan"',
  );
});

test("a function that mixes rows cannot leave their number open", async () => {
  const fn = ({ x }) => ({ y: tf.div(x, x.shape[0]) });
  await expect(compile(fn, { x: { shape: [null, 2] } })).rejects.toThrow("depends on its number of rows");
});

test.each(DEVICES)("on %s, an input of the wrong size is named", async (device) => {
  const program = await compile(({ x }) => ({ y: tf.neg(x) }), { x: { shape: [null, 3] } }, { device });
  await expect(program.run({ x: new Float32Array(4) })).rejects.toThrow('"x" has shape [rows,3], but got 4 values');
});

test.each(DEVICES)("on %s, Adam on kept state follows tfjs's own optimiser", async (device) => {
  await tf.setBackend("cpu");
  const loss = (w) => tf.sum(tf.square(tf.sin(w)));
  const variable = tf.variable(tf.tensor(data.w));
  const optimiser = tf.train.adam(0.05, 0.9, 0.999, 1e-8);
  for (let step = 1; step <= 10; step++) optimiser.minimize(() => loss(variable));
  const expected = [...variable.dataSync()];
  const flat = { shape: [data.w.length] };
  const zeros = new Float32Array(data.w.length);
  const program = await compile(
    ({ rate, ...state }) => {
      const { move, ...moments } = adam(state, tf.grad(loss)(state.weights), rate);
      const updated = { ...moments, weights: tf.sub(state.weights, move) };
      return Object.fromEntries(Object.entries(updated).map(([name, tensor]) => [next(name), tensor]));
    },
    { weights: flat, first: flat, second: flat, rate: { shape: [] } },
    { device, state: { weights: data.w, first: zeros, second: zeros } },
  );
  for (let step = 1; step <= 10; step++) {
    await program.run({ rate: Float32Array.of(correctedRate(0.05, step)) });
  }
  expect([...(await program.readState("weights"))]).toEqual(expected.map((w) => expect.closeTo(w, 4)));
});
