import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  familiarityOfCategoricals,
  familiarityOfGaussians,
  familiarityOfPoints,
  furtherOutcomesOf,
  goalConduciveness,
  highlightsOf,
  incongruity,
  previousRows,
  stochasticityOfAtoms,
  stochasticityOfGaussian,
} from "../src/index.ts";

const RUNS = { seed: 1, numRuns: 300 };
const chain = (values) => previousRows(values.map(() => 0));
const numbers = fc.array(fc.double({ min: -1e6, max: 1e6, noNaN: true }), { minLength: 2, maxLength: 12 });

describe("goal conduciveness", () => {
  const last = (values) => goalConduciveness(values, chain(values), 1).at(-1);

  test("matches IxDRL where that does not ring", () => {
    expect(last([0.5, 0.51, 0.52, 0.53, 0.54])).toBeCloseTo(0.707107, 6);
    expect(last([0.5, 0.5, 0.5, 0.5, 0.49])).toBeCloseTo(-0.901523, 6);
  });

  test("is flat after a jump, and for a constant value", () => {
    expect(last([0.5, 0.5, 0.5, 0.51, 0.51])).toBe(0);
    expect([...goalConduciveness([3, 3, 3], chain([3, 3, 3]))]).toEqual([NaN, 0, 0]);
  });

  test("never goes against the value's last change", () => {
    const follows = fc.property(numbers, (values) => {
      const slopes = goalConduciveness(values, chain(values));
      for (let t = 1; t < values.length; t++) expect(slopes[t] * (values[t] - values[t - 1])).not.toBeLessThan(0);
      expect(slopes.slice(1).every((slope) => Math.abs(slope) <= 1)).toBe(true);
    });
    fc.assert(follows, RUNS);
  });
});

describe("incongruity", () => {
  const at = (values, rewards, gamma, scale) => incongruity(values, rewards, chain(values), gamma, scale)[1];

  test("matches IxDRL", () => {
    expect(at([10.5, 10], [1, 0], 0.99, 2)).toBeCloseTo(0.2);
    expect(at([5, 2], [0, 2], 0.9)).toBe(-1);
    expect(at([100, 99], [1, 1], 0.99)).toBeCloseTo(-0.99);
  });

  test("keeps its sign under a constant penalty, and is finite with no reward", () => {
    expect(at([-10, -8.5], [-1, -1], 1)).toBeCloseTo(0.5);
    expect(at([0.2, 0.5], [0, 0], 1)).toBeCloseTo(0.3);
  });
});

test("history follows interleaved episodes and stops at a gap", () => {
  expect([...previousRows([0, 1, 0, 1, 0], [0, 0, 1, 1, 5])]).toEqual([-1, -1, 0, 1, -1]);
});

test("stochasticity matches IxDRL, but a coin flip is not certain", () => {
  expect(stochasticityOfAtoms([0, 0, 1, 0, 0])).toBe(-1);
  expect(stochasticityOfAtoms([0.2, 0.2, 0.2, 0.2, 0.2])).toBeCloseTo(0.6);
  expect(stochasticityOfAtoms([0, 0.25, 0.5, 0.25, 0])).toBeCloseTo(0);
  expect(stochasticityOfAtoms([0.5, 0, 0, 0, 0.5])).toBe(1);
  expect([stochasticityOfAtoms([1]), stochasticityOfAtoms([0, 0])]).toEqual([-1, NaN]);
  expect(stochasticityOfGaussian([10], [1])).toBeCloseTo(-0.8);
  expect(stochasticityOfGaussian([3, 4], [1, 4])).toBeCloseTo(-0.2);
  expect([stochasticityOfGaussian([0], [1]), stochasticityOfGaussian([0], [0])]).toEqual([1, -1]);
});

test("familiarity matches IxDRL, and stays within [−1, 1]", () => {
  const points = (a, b) => familiarityOfPoints([a, b]);
  expect(points([1, 0], [1, 1])).toBeCloseTo(0.414214, 6);
  expect([points([1, 0], [0, 1]), points([1, 0], [-1, 0]), points([0, 0], [0, 0])]).toEqual([-1, -1, 1]);
  const categoricals = (a, b) => familiarityOfCategoricals([a, b]);
  expect(categoricals([0.9, 0.1], [0.5, 0.5])).toBeCloseTo(0.706414, 6);
  expect(categoricals([1, 0], [0, 1])).toBeCloseTo(-1);
  const apart = (gap) => familiarityOfGaussians([[0], [gap]], [[0.1], [0.1]]);
  expect(apart(0)).toBeCloseTo(1, 6);
  expect(apart(1)).toBeCloseTo(0.398457, 6);
  expect(apart(1e6)).toBeCloseTo(-0.386294, 6);
  expect(familiarityOfPoints([[1]])).toBeNaN();
});

test("a recording gets the outcomes that its columns allow", () => {
  const of = (columns) =>
    Object.fromEntries(
      furtherOutcomesOf({ episodes: [0, 0], ...columns }).map(({ name, values }) => [name, [...values]]),
    );
  expect(of({ rewards: [1, 1], ensemble: [1, 2] })).toEqual({});
  expect(Object.keys(of({ value: [1, 2] }))).toEqual(["goal conduciveness"]);
  expect(of({ value: [1, 1], rewards: [1, 1], gamma: 0.5 }).incongruity).toEqual([NaN, 0.5]);
  expect(of({ atoms: [0, 1, 0, NaN, 0, 1] }).stochasticity).toEqual([-1, NaN]);
  expect(of({ value: [4, 2], value_std: [1, 2] }).stochasticity).toEqual([-0.5, 1]);
  const [agreed, split] = of({ ensemble: [5, 5, 5, 0, 5, 10] }).familiarity;
  expect(agreed).toBeCloseTo(1);
  expect(split).toBeCloseTo(-1);
});

describe("highlights", () => {
  test("one wild episode gives one highlight, not all", () => {
    const episodes = Array.from({ length: 1000 }, (_, step) => Math.floor(step / 100));
    const values = episodes.map((episode, step) => (episode === 3 ? 100 : 0) + Math.sin(step));
    const high = highlightsOf(values, episodes, 4).filter(({ side }) => side === "high");
    expect(new Set(high.map(({ episode }) => episode)).size).toBe(4);
    expect(high.map(({ outlier }) => outlier)).toEqual([true, false, false, false]);
    expect(high[0].value).toBe(Math.max(...values));
  });

  test("a single episode gives moments that lie apart", () => {
    const values = Array.from({ length: 400 }, (_, step) => Math.sin(step / 20));
    const steps = highlightsOf(
      values,
      values.map(() => 0),
      3,
    ).flatMap(({ step, side }) => (side === "low" ? step : []));
    expect(steps.sort((a, b) => a - b)).toEqual([94, 220, 346]);
  });

  test("a constant or missing outcome has none", () => {
    for (const values of [[], [2, 2, 2], [NaN, NaN, NaN]]) expect(highlightsOf(values, [0, 1, 2])).toEqual([]);
  });
});
