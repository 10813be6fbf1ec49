// An answer says no more than is known.

import { box, multiBinary } from "@elsewise/gym";
import { beforeAll, describe, expect, test } from "vitest";
import { driversOf } from "../../src/analysis/index.ts";
import { down, named, toy, up } from "../toys.ts";

const reasonsOf = ({ changes }) => changes.filter(({ incidental }) => !incidental).map(({ name }) => name);

describe("an agent that reads one of two features that go together", () => {
  const run = toy({
    space: box([3], named("angle", "cart", "wind")),
    sample({ uniform, normal }) {
      const angle = 2 * uniform() - 1;
      return [angle, angle + 0.02 * normal(), uniform()];
    },
    agent: ([angle]) => ({ value: angle, logits: [0, 9 * angle] }),
    custom: ([, , wind]) => ({ drag: wind }),
  });
  beforeAll(() => run.ready({ effort: 0.4 }));
  const steps = run.stepsWhere(([angle]) => Math.abs(angle) < 0.3, 12);
  const goals = [up("value", 0.5)];

  test.each(["auto", "nun"])("%s moves both, and gives only that one as the reason", async (method) => {
    const answers = await Promise.all(steps.map((step) => run.witnessed.explain({ step, goals, method })));
    for (const answer of answers) {
      expect(answer.changes).toContainEqual(expect.objectContaining({ name: "cart", incidental: true }));
      expect(reasonsOf(answer)).toEqual(["angle"]);
      expect(answer.text).not.toMatch(/cart|wind/);
    }
    const [{ drivers }] = driversOf(answers.map((answer) => ({ goals, answer })));
    expect(drivers).toEqual([{ name: "angle", share: 1, sign: 1 }]);
  });

  test("evidence is given for each outcome", async () => {
    const ask = (columns, count) => ({ value: run.witness.ask(columns, count).value });
    const partial = await run.open({ witness: () => ({ version: null, ask }) });
    expect(await partial.explain({ step: steps[0], goals })).toMatchObject({
      evidence: "agent",
      before_evidence: { value: "agent", confidence: "recorded", drag: "recorded" },
      after_evidence: { value: "agent", confidence: "model", action: "model", drag: "model" },
    });
  });

  test("a predicted confidence stays within its bounds", async () => {
    const sure = run.stepsWhere(([angle]) => angle > 0.75 && angle < 0.85, 30);
    const answers = await Promise.all(sure.map((step) => run.alone.explain({ step, goals: [up("value", 0.1)] })));
    const predicted = answers.flatMap(({ after }) => [after.confidence, after.riskiness]);
    expect(Math.max(...predicted)).toBeLessThanOrEqual(1);
    expect(Math.min(...predicted)).toBeGreaterThan(0.9);
  });

  test("an answer that the deadline cut short is marked, and no other is", async () => {
    const ask = (columns, count) => new Promise((done) => setTimeout(() => done(run.witness.ask(columns, count)), 5));
    const slow = await run.open({ witness: () => ({ version: null, ask }) });
    const query = { step: steps[0], goals };
    expect(await slow.explain({ ...query, timeout_ms: 1 })).toMatchObject({ found: true, timed_out: true });
    expect(await slow.explain({ ...query, timeout_ms: 600_000 })).not.toHaveProperty("timed_out");
  });
});

test("of two changes that would each do, one is kept as the reason", async () => {
  const run = await toy({
    space: box([2], named("left", "right")),
    sample: ({ uniform }) => Array(2).fill(uniform()),
    agent: (frame) => ({ value: Math.max(...frame) }),
  }).ready({ effort: 0.1 });
  const [step] = run.stepsWhere(([left]) => left < 0.3);
  const answer = await run.witnessed.explain({ step, goals: [up("value", 0.5)] });
  expect([answer.changes.length, reasonsOf(answer).length]).toEqual([2, 1]);
});

test("a grid keeps counts that have occurred together, and the thing that only does so is no reason", async () => {
  // There are as many keys as doors, and the agent counts the doors.
  const run = await toy({
    space: multiBinary([5, 5, 2], named("doors", "keys")),
    sample({ integer, shuffle }) {
      const [cells, count] = [shuffle([...Array(25).keys()]), 1 + integer(3)];
      const frame = Array(50).fill(0);
      for (let i = 0; i < 2 * count; i++) frame[2 * cells[i] + (i % 2)] = 1;
      return frame;
    },
    agent: (frame) => ({ value: frame.filter((bit, i) => bit && i % 2 === 0).length }),
  }).ready({ effort: 0.2 });
  for (const step of run.stepsWhere((frame) => frame.filter(Boolean).length === 4)) {
    const answer = await run.witnessed.explain({ step, goals: [up("value", 0.5)] });
    const counts = [0, 1].map((layer) => answer.observation.flat().filter((cell) => cell[layer]).length);
    expect(counts).toEqual([3, 3]);
    expect(reasonsOf(answer)).toEqual(["door"]);
  }
});

describe("an easier goal does not fail where a harder one is met", () => {
  // The later policy is flat but for a narrow pit, of which the model of the earlier one knows nothing.
  const pit = ([x, y, z]) => -3 * Math.max(0, 1 - Math.hypot(x - 0.2, y - 0.8, z - 0.5) / 0.3);
  const run = toy({
    space: box([3]),
    sample: ({ uniform }) => [uniform(), uniform(), uniform()],
    agent: ([x]) => ({ value: 4 * x }),
  });
  beforeAll(() => run.ready({ effort: 0.2 }));
  const ask = ([frames], count) => ({
    value: Float32Array.from({ length: count }, (_, i) => pit(frames.subarray(3 * i))),
  });

  test.each([
    ["another policy than the model's", () => run.open({ witness: () => ({ version: 7, ask }) })],
    ["the model alone", () => run.alone],
  ])("for %s", async (_, open) => {
    const explainer = await open();
    for (const step of run.stepsWhere(([x, y]) => x > 0.7 && y < 0.4, 5)) {
      const { reason } = await explainer.explain({ step, goals: [down("value", 50)] });
      const limit = Number(/could be moved down by ([\d.]+)/.exec(reason)[1]);
      expect(limit).toBeGreaterThan(1.5);
      for (const share of [1, 0.85, 0.6, 0.3, 0.05]) {
        expect(await explainer.explain({ step, goals: [down("value", share * limit)] })).toMatchObject({ found: true });
      }
    }
  });
});
