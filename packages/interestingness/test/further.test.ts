import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  familiarityOfCategoricals,
  familiarityOfGaussians,
  familiarityOfPoints,
  furtherOutcomesOf,
  goalConduciveness,
  FurtherOutcomes,
  Highlighter,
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

  test("an outcome that mostly rests at one end has highlights at both", () => {
    const values = Array.from({ length: 100 }, (_, step) => Math.max(-1, step - 90));
    const found = highlightsOf(values, [...values.keys()], 2);
    expect(found.map(({ side, value }) => `${side} ${value}`)).toEqual(["high 9", "high 8", "low -1", "low -1"]);
  });

  test("in batches, they are each episode's extreme, in the order of a full sort", () => {
    const steps = fc.array(fc.tuple(fc.integer({ min: 0, max: 999 }), fc.nat(30)), { minLength: 200, maxLength: 400 });
    const sorted = fc.property(steps, fc.nat(200), (rows, cut) => {
      const highlighter = new Highlighter(3);
      for (const [first, end] of [
        [0, cut],
        [cut, Infinity],
      ]) {
        const [values, episodes] = [0, 1].map((i) => rows.slice(first, end).map((row) => row[i]));
        highlighter.add(values, { first, episodes, times: episodes.map(() => 0) });
      }
      const ranked = [...rows.keys()].sort((a, b) => rows[b][0] - rows[a][0]);
      const best = ranked.filter((step) => step === ranked.find((other) => rows[other][1] === rows[step][1]));
      const high = highlighter.highlights().filter(({ side }) => side === "high");
      expect(high.map(({ step }) => step)).toEqual(best.slice(0, 3));
    });
    fc.assert(sorted, { seed: 1, numRuns: 50 });
  });

  test("the quartiles of a long run are those of all of it, not of its start", () => {
    // A ramp's quartiles put the upper fence at one and a half times its end.
    const values = Float64Array.from({ length: 600_000 }, (_, step) => step / 600_000);
    values.set([1.52, 1.48], 599_998);
    const found = highlightsOf(
      values,
      values.map((_, step) => Math.max(0, step - 599_997)),
      2,
    );
    expect(found.slice(0, 2).map(({ outlier }) => outlier)).toEqual([true, false]);
  });

  test("a constant or missing outcome has none", () => {
    for (const values of [[], [2, 2, 2], [NaN, NaN, NaN]]) expect(highlightsOf(values, [0, 1, 2])).toEqual([]);
  });
});

test("the further outcomes are the same in batches, however episodes interleave and end", () => {
  const row = fc.record({
    env: fc.nat(2),
    ends: fc.nat(9),
    value: fc.integer({ min: -50, max: 50 }),
    reward: fc.nat(5),
  });
  const same = fc.property(
    fc.array(row, { minLength: 40, maxLength: 80 }),
    fc.integer({ min: 1, max: 9 }),
    (rows, size) => {
      const open = [0, 1, 2].map((episode) => ({ episode, time: 0 }));
      const steps = rows.map(({ env, ends, ...rest }) => {
        const step = { ...open[env], ...rest, ends: +(ends === 0) };
        open[env] = step.ends ? { episode: step.episode + 3, time: 0 } : { episode: step.episode, time: step.time + 1 };
        return step;
      });
      const batchOf = (part) => {
        const [episodes, times, value, rewards, terminations] = ["episode", "time", "value", "reward", "ends"].map(
          (key) => part.map((step) => step[key]),
        );
        const ensemble = value.flatMap((one, i) => [one, rewards[i]]);
        return {
          episodes,
          times,
          value,
          rewards,
          ensemble,
          terminations,
          truncations: [],
          widths: { value: 9000, rewards: 200 },
        };
      };
      const further = new FurtherOutcomes();
      const parts = Array.from({ length: Math.ceil(steps.length / size) }, (_, i) =>
        further.next(batchOf(steps.slice(i * size, (i + 1) * size))),
      );
      furtherOutcomesOf(batchOf(steps)).forEach(({ values }, k) =>
        expect(parts.flatMap((part) => [...part[k].values])).toEqual([...values]),
      );
    },
  );
  fc.assert(same, { seed: 1, numRuns: 50 });
});
