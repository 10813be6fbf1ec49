import { METHODS } from "@elsewise/client";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { CLIMBER, toy, up } from "../toys.ts";

const run = toy(CLIMBER);
beforeAll(() => run.ready({ effort: 0.3 }));

const NAMES = CLIMBER.space.features.map(({ name }) => name);
const [step] = run.stepsWhere(([height, speed]) => Math.abs(height - 1050) < 15 && speed < -0.5);
const ask = (limits, by = 1) => run.witnessed.explain({ step, goals: [up("value", by)], ...limits });

test("every answer of every method keeps every constraint exactly, and is true of the agent", async () => {
  const share = fc.integer({ min: 0, max: 1000 }).map((n) => n / 1000);
  const range = (low, width) => fc.tuple(share, share).map((ends) => ends.sort().map((end) => low + width * end));
  const queries = fc.record(
    {
      step: fc.nat(CLIMBER.steps - 1),
      direction: fc.constantFrom("up", "down"),
      method: fc.constantFrom("auto", ...METHODS),
      subject: fc.constantFrom("alone", "witnessed"),
      freeze: fc.subarray(NAMES, { maxLength: 3 }),
      ranges: fc.record({ height: range(1000, 100), speed: range(-1, 2), cos: range(-1, 2) }, { requiredKeys: [] }),
      one_way: fc.dictionary(fc.constantFrom(...NAMES), fc.constantFrom("up", "down"), { maxKeys: 2 }),
      max_changes: fc.integer({ min: 1, max: 8 }),
      count: fc.integer({ min: 1, max: 2 }),
    },
    { requiredKeys: ["step", "direction", "method", "subject"] },
  );
  const answered = new Set();
  const holds = async ({ direction, subject, ...query }) => {
    const answer = await run[subject].explain({ ...query, goals: [{ outcome: "value", direction, by: 1 }] });
    if (!answer.found) return void expect(answer.reason).toMatch(/\w+ \w+/);
    answered.add(query.method);
    const origin = run.frames[query.step];
    for (const one of [answer, ...(answer.alternatives ?? [])]) {
      const [from, to] = [origin, one.observation].map((frame) => (name) => frame[NAMES.indexOf(name)]);
      for (const name of query.freeze ?? []) expect(to(name)).toBe(from(name));
      for (const [name, [low, high]] of Object.entries(query.ranges ?? {})) {
        expect(low <= to(name) && to(name) <= high).toBe(true);
      }
      for (const [name, way] of Object.entries(query.one_way ?? {})) {
        expect(way === "up" ? to(name) >= from(name) : to(name) <= from(name)).toBe(true);
      }
      expect(run.changed(one, query.step).length).toBeLessThanOrEqual(query.max_changes ?? 8);
      const moved = run.agentOn(one).value - CLIMBER.agent(origin).value;
      expect(direction === "up" ? moved : -moved).toBeGreaterThanOrEqual(1 - 1e-6);
    }
  };
  await fc.assert(fc.asyncProperty(queries, holds), { seed: 4, numRuns: 200 });
  expect(answered).toEqual(new Set(METHODS));
});

test("freezing the best feature leads to the next best, and leaves the others free", async () => {
  expect(run.changed(await ask({ freeze: ["height"] }))).toEqual([1]);
  expect(run.changed(await ask({ freeze: [] }))).toEqual([0]);
});

test("a query that starts outside a range is brought inside it", async () => {
  const [low, high] = run.frames[step][3] < 0.5 ? [0.7, 0.8] : [0.2, 0.3];
  const { observation } = await ask({ ranges: { noise: [low, high] } });
  expect(observation[3] >= low && observation[3] <= high).toBe(true);
});

test("the reason names what is in the way, and how far the outcome could be moved", async () => {
  const { reason } = await ask({ freeze: ["height", "noise"] }, 3.5);
  const [, moved] = /^value could be moved up by ([\d.]+), .*; freezing height is in the way$/.exec(reason);
  expect(Number(moved)).toBeCloseTo(1.5 * (1 - run.frames[step][1]), 1);
});

test.each([
  [{ freeze: NAMES }, "every feature is frozen, so nothing may change"],
  [
    { freeze: ["speed"], ranges: { speed: [0, null] } },
    "freezing speed and keeping speed at 0 or more leaves no value to take",
  ],
  [
    { ranges: { speed: [0, 1], height: [1090, null] }, max_changes: 1 },
    "the ranges need 2 changes, but the cap on changes is 1",
  ],
  [
    { goals: [up("value", 1), { outcome: "value", direction: "steady", within: 0.5 }] },
    "the goals for value contradict each other",
  ],
  [{ max_changes: 0 }, "the cap on changes is 0, so nothing may change"],
  [
    { freeze: ["speed"], ranges: { speed: [0, 1] } },
    "freezing speed and keeping speed from 0 to 1 leaves no value to take",
  ],
])("%j has no answer", async (limits, reason) => expect(await ask(limits)).toMatchObject({ found: false, reason }));
