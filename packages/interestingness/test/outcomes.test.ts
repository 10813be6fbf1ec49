import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { outcomesOf, qBounds } from "../src/index.ts";

const one = (outputs, context) =>
  Object.fromEntries(outcomesOf(outputs, 1, context).map(({ name, values }) => [name, values[0]]));
const RUNS = { seed: 1, numRuns: 300 };
const logits = fc.array(fc.double({ min: -30, max: 30, noNaN: true }), { minLength: 1, maxLength: 6 });
const softmax = (scores) => scores.map((score) => 1 / scores.reduce((sum, other) => sum + Math.exp(other - score), 0));

describe("IxDRL's worked values", () => {
  test.each([
    [{ probs: [0.5, 0.5] }, -1],
    [{ probs: [0.9, 0.1] }, 0.062009],
    [{ probs: [0.7, 0.2, 0.1] }, -0.459693],
    [{ probs: [0, 1, 0] }, 1],
    [{ q: [1, 2, 3] }, -0.515358],
    [{ q: [10, 10.1] }, -0.996398],
  ])("confidence of %j", (outputs, expected) => expect(one(outputs).confidence).toBeCloseTo(expected, 6));

  test("factors are scored one by one", () => {
    expect(one({ probs: [0.9, 0.1, 0.7, 0.2, 0.1] }, { factors: [2, 3] }).confidence).toBeCloseTo(-0.198842, 6);
    expect(one({ logits: [0, 2, 0, 0, 0] }, { factors: [2, 3] }).confidence).toBeCloseTo(-0.527065, 6);
  });

  test("riskiness is the spread of Q, or else of the probabilities", () => {
    expect(one({ q: [1, 4, 2] }, { qRange: 10 }).riskiness).toBeCloseTo(-0.4);
    expect(one({ probs: [0.9, 0.1] }).riskiness).toBeCloseTo(0.6);
    expect(one({ probs: [0.7, 0.2, 0.1] }).riskiness).toBeCloseTo(0.2);
    const isProxy = (outputs) => outcomesOf(outputs, 1).find(({ name }) => name === "riskiness").proxy;
    expect([isProxy({ probs: [1, 0] }), isProxy({ probs: [1, 0], q: [1, 2] })]).toEqual([true, undefined]);
  });
});

test("an outcome that the outputs do not allow is absent", () => {
  const names = (outputs, context) => Object.keys(one(outputs, context));
  expect(names({})).toEqual([]);
  expect(names({ value: [1] })).toEqual(["value"]);
  expect(names({ logits: [1, 2] })).toEqual(["confidence", "riskiness", "action"]);
  expect(names({ mean: [1, 2] }, { ranges: [2, 2] })).toEqual(["action[0]", "action[1]"]);
  expect(names({ mean: [1], std: [1] }, { ranges: [Infinity] })).toEqual(["action"]);
});

test("a Q-learner's value is its best legal Q, and actions count from their start", () => {
  expect(one({ q: [9, 2, 3], mask: [0, 1, 1] }, { factors: [3], starts: [-1] })).toMatchObject({ value: 3, action: 1 });
  expect(one({ value: [7], q: [9, 2], probs: [0.2, 0.8] })).toMatchObject({ value: 7, action: 1 });
  expect(qBounds({ q: [9, 2, -1e9, NaN, 3], mask: [0, 1, 1, 1, 1] })).toEqual([2, 3]);
});

test("a sure continuous action near zero is confident", () => {
  const { confidence, action } = one({ mean: [0.01], std: [0.01] }, { ranges: [2] });
  expect(confidence).toBeCloseTo(1 - 0.01 * Math.sqrt(2 * Math.PI * Math.E));
  expect(action).toBe(0.01);
  expect(one({ mean: [0, 0], std: [9, 0] }, { ranges: [2, 2] }).confidence).toBe(0);
  expect(one({ mean: [0], q: [1, 5, 3] }, { ranges: [2], qRange: 8 })).toEqual({ riskiness: 0, action: 0 });
});

test("degenerate rows give a number or NaN, and spoil no other row", () => {
  expect(one({ logits: [3] }).confidence).toBe(1);
  expect(one({ q: [2, 2] }).riskiness).toBe(-1);
  for (const bad of [
    [NaN, 1],
    [1, NaN],
    [Infinity, 1],
    [-Infinity, -Infinity],
  ]) {
    for (const { values } of outcomesOf({ logits: [...bad, 0, 1] }, 2)) {
      expect([...values].map(Number.isNaN)).toEqual([true, false]);
    }
  }
  for (const outputs of [{ probs: [0, 0] }, { probs: [0.5, 0.5], mask: [0, 0] }, { probs: [-1, 2] }]) {
    expect(Object.values(one(outputs))).toEqual([NaN, NaN, NaN]);
  }
  expect(outcomesOf({ probs: [], value: [] }, 0).every(({ values }) => values.length === 0)).toBe(true);
  expect(() => one({ probs: [0.5, 0.5] }, { factors: [3] })).toThrow(/3 columns.*has 2/);
});

test("logits and their probabilities give the same outcomes, all within [−1, 1]", () => {
  const agree = fc.property(logits, (scores) => {
    const [a, b] = [one({ logits: scores }), one({ probs: softmax(scores) })];
    for (const name of ["confidence", "riskiness"]) {
      expect(a[name]).toBeCloseTo(b[name], 8);
      expect(Math.abs(a[name])).toBeLessThanOrEqual(1);
    }
    expect(scores[a.action]).toBe(Math.max(...scores));
  });
  fc.assert(agree, RUNS);
});

test("a masked action counts as if it were not there, however it is masked", () => {
  const vanishes = fc.property(logits, fc.constantFrom("logits", "probs", "q"), (scores, kind) => {
    const legal = kind === "probs" ? softmax(scores) : scores;
    const expected = one({ [kind]: legal });
    const forms = [{ [kind]: [...legal, 99], mask: [...legal.map(() => 1), 0] }];
    if (kind !== "probs") forms.push({ [kind]: [...legal, -Infinity] }, { [kind]: [...legal, -1e8] });
    for (const outputs of forms) expect(one(outputs)).toEqual(expected);
  });
  fc.assert(vanishes, RUNS);
});

test("a batch gives what its rows give alone", () => {
  const row = fc.array(fc.double({ min: -9, max: 9, noNaN: true }), { minLength: 5, maxLength: 5 });
  const context = { factors: [2, 3], starts: [1, 0], qRange: 18 };
  const independent = fc.property(fc.array(row, { minLength: 1, maxLength: 4 }), (rows) => {
    const batch = outcomesOf({ q: rows.flat() }, rows.length, context);
    rows.forEach((q, i) => {
      expect(Object.fromEntries(batch.map(({ name, values }) => [name, values[i]]))).toEqual(one({ q }, context));
    });
  });
  fc.assert(independent, RUNS);
});
