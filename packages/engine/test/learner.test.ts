import { describe, expect, test } from "vitest";
import { refineBasis } from "../src/eigenbasis.ts";
import { createLearner, dense, denseParameters, initialWeights, silu, tf, viewsOf } from "../src/index.ts";
import { DEVICES } from "./devices.ts";

const [BATCH, CALL] = [32, 10];
const specs = { x: { shape: [BATCH, 2] }, y: { shape: [BATCH, 1] } };

/** Numbers in (−1, 1), from the minimal standard generator. */
const generator = (seed) => () => (seed = (seed * 48271) % 2147483647) / 2 ** 30 - 1;

async function learn({ parameters, predict, input, target }, updates, options, seed = 12345) {
  const random = generator(seed);
  const loss = (weights, { x, y }) => tf.mean(tf.square(tf.sub(predict(weights, x), y)));
  const learner = await createLearner(parameters, initialWeights(parameters, random), loss, specs, options);
  const losses = [];
  for (let done = 0; done < updates; done += CALL) {
    const rows = Array.from({ length: CALL * BATCH }, () => input(random(), random()));
    const rates = Array.from({ length: CALL }, (_, i) => 0.1 * (1 - (done + i) / updates));
    losses.push(
      ...(await learner.update({ x: Float32Array.from(rows.flat()), y: Float32Array.from(rows, target) }, rates)),
    );
  }
  const weights = await learner.weights();
  await learner.dispose();
  return { losses, weights };
}

// The two inputs are nearly the same, so the loss is a long, narrow valley.
const line = {
  parameters: denseParameters("line", 2, 1),
  predict: (weights, x) => dense(weights, "line", x),
  input: (a, b) => [a, a + 0.1 * b],
  target: ([a, b]) => 3 * a - 2 * b + 0.5,
};
const saddle = {
  parameters: { ...denseParameters("hidden", 2, 16, 2), ...denseParameters("output", 16, 1) },
  predict: (weights, x) => dense(weights, "output", silu(dense(weights, "hidden", x))),
  input: (a, b) => [a, b],
  target: ([a, b]) => a * b,
};

describe.each(DEVICES)("on %s", (device) => {
  test("it finds the coefficients of an ill-conditioned line", async () => {
    const { weights } = await learn(line, 800, { device });
    const { "line.weight": slopes, "line.bias": bias } = viewsOf(line.parameters, weights);
    expect([...slopes, ...bias]).toEqual([3, -2, 0.5].map((value) => expect.closeTo(value, 1)));
  });

  test("it learns a product, whose variance is 1/9", async () => {
    const { losses } = await learn(saddle, 200, { device });
    expect(losses).toHaveLength(200);
    expect(Math.max(...losses.slice(-CALL))).toBeLessThan(1e-3);
  });

  test("weights that the loss does not use stay as they were, small or large", async () => {
    const unused = { small: { shape: [3, 3], mean: 2 }, large: { shape: [128, 128], mean: 3 } };
    const parameters = { ...unused, ...line.parameters };
    const { weights, losses } = await learn({ ...line, parameters }, 2 * CALL, { device });
    const { small, large } = viewsOf(parameters, weights);
    expect([new Set(small), new Set(large)]).toEqual([new Set([2]), new Set([3])]);
    expect(losses.at(-1)).toBeLessThan(losses[0] / 2);
  });

  test("the same start and batches give the same weights, and others do not", async () => {
    const [first, again] = [await learn(saddle, 30, { device }), await learn(saddle, 30, { device })];
    expect(again).toEqual(first);
    expect((await learn(saddle, 30, { device }, 54321)).weights).not.toEqual(first.weights);
  });

  test.skipIf(device === "cpu")("its first losses are those of the CPU", async () => {
    const [here, there] = [await learn(saddle, CALL, { device }), await learn(saddle, CALL, { device: "cpu" })];
    expect(here.losses).toEqual(there.losses.map((loss) => expect.closeTo(loss, 3)));
  });
});

test("refining a basis leads to the eigenvectors, largest first", () => {
  const basis = Float32Array.of(1, 0, 0, 1);
  for (let i = 0; i < 20; i++) refineBasis(basis, Float32Array.of(2, 1, 1, 2), 2);
  expect([...basis]).toEqual([1, 1, -1, 1].map((sign) => expect.closeTo(sign * Math.SQRT1_2, 5)));
});
