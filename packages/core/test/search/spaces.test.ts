import { box, dict, discrete, multiBinary, multiDiscrete, tuple } from "@elsewise/gym";
import { beforeAll, describe, expect, test } from "vitest";
import { down, named, toy, up } from "../toys.ts";

/** An array of zeros with values written at some positions. */
const filled = (size, entries) => Object.assign(Array(size).fill(0), Object.fromEntries(entries));
const explainAll = (explainer, steps, query) => Promise.all(steps.map((step) => explainer.explain({ step, ...query })));

describe("a Dict of a vector, a Discrete and a categorical grid", () => {
  // The grid is 5 × 7. Its ids are sparse and large, and gold first appears late in the run.
  const [PLAYER, FOE, GOLD] = [3, 70_000, 2_000_000_000];
  const GRID = 3;
  const run = toy({
    space: dict({
      body: box([2], named("fuel", "heat")),
      mode: discrete(3, { start: -1 }),
      map: box([5, 7], { dtype: "int32", features: [{ name: "thing", categorical: true }] }),
    }),
    action_space: discrete(2),
    outcomes: [{ name: "mood", categorical: true, labels: { 4: "calm", 9: "tense" } }],
    steps: 3000,
    sample({ uniform, integer, shuffle }, step) {
      const cells = shuffle([...Array(35).keys()]);
      const things = [PLAYER, integer(2) * FOE, step > 2000 ? integer(2) * GOLD : 0];
      const map = filled(
        35,
        things.map((thing, i) => [cells[i], thing]),
      );
      return { body: [uniform(), uniform()], mode: integer(3) - 1, map };
    },
    agent: (frame) => ({ value: 2 * frame.includes(GOLD) - frame.includes(FOE), logits: [0, frame[2] === 1 ? 2 : -2] }),
    custom: ([fuel, heat]) => ({ range: 100 * fuel, mood: heat > 0.5 ? 9 : 4 }),
  });
  beforeAll(() => run.ready({ effort: 0.4 }));
  const steps = run.stepsWhere((frame) => frame.includes(FOE) && frame[0] < 0.5 && frame[1] < 0.3 && frame[2] < 1, 4);

  describe.each(["witnessed", "alone"])("%s", (subject) => {
    test("value changes the grid alone", async () => {
      for (const answer of await explainAll(run[subject], steps, { goals: [up("value", 0.5)] })) {
        expect(run.agentOn(answer).value).toBeGreaterThanOrEqual(0);
        expect(run.changed(answer)).toHaveLength(1);
        expect(run.changed(answer)[0]).toBeGreaterThanOrEqual(GRID);
        expect(answer.observation.map.flat().filter((id) => id === PLAYER)).toHaveLength(1);
      }
    });

    test("the action changes the Discrete alone", async () => {
      for (const answer of await explainAll(run[subject], steps, { goals: [{ outcome: "action", to: 1 }] })) {
        expect([answer.observation.mode, run.changed(answer)]).toEqual([1, [2]]);
      }
    });

    test("the user's own outcomes change the vector alone, and no witness vouches for them", async () => {
      for (const answer of await explainAll(run[subject], steps, { goals: [up("range", 20)] })) {
        expect([answer.evidence, run.changed(answer)]).toEqual(["model", [0]]);
        expect(answer.observation.body[0] - run.frames[answer.step][0]).toBeGreaterThanOrEqual(0.2);
      }
      for (const answer of await explainAll(run[subject], steps, { goals: [{ outcome: "mood", to: "tense" }] })) {
        expect(run.changed(answer)).toEqual([1]);
        expect(answer.observation.body[1]).toBeGreaterThan(0.5);
      }
    });
  });

  test("a category that appeared late can be put on the grid, outside a frozen region", async () => {
    const query = { goals: [up("value", 1.5)], freeze: [{ rows: [0, 2] }] };
    for (const answer of await explainAll(run.witnessed, steps, query)) {
      expect(answer.observation.map.slice(3).flat()).toContain(GOLD);
      expect(Math.min(...run.changed(answer))).toBeGreaterThanOrEqual(GRID + 3 * 7);
    }
  });

  test("a part is frozen by its key", async () => {
    const answer = await run.witnessed.explain({ step: steps[0], goals: [up("value", 0.5)], freeze: ["map"] });
    expect(answer.reason).toContain("freezing map is in the way");
  });

  test("a category that was never recorded can be asked about", async () => {
    const observation = {
      body: [0.5, 0.5],
      mode: 0,
      map: filled(35, [
        [0, PLAYER],
        [1, FOE],
        [9, 555],
      ]),
    };
    const answer = await run.witnessed.explain({ observation, goals: [up("value", 0.5)] });
    expect(run.agentOn(answer).value).toBeGreaterThanOrEqual(0);
    expect(answer.measures.changed).toBe(1);
  });
});

test("a nested Tuple keeps one level of a one-hot group set", async () => {
  const run = await toy({
    space: tuple(multiBinary([3]), tuple(multiDiscrete([4, 2]), box([1], { dtype: "float64" }))),
    sample: ({ integer, uniform }) => [filled(3, [[integer(3), 1]]), [[integer(4), integer(2)], [uniform()]]],
    agent: (frame) => ({ value: frame[2] }),
  }).ready({ effort: 0.3 });
  const steps = run.stepsWhere((frame) => frame[2] === 0);
  for (const answer of await explainAll(run.witnessed, steps, { goals: [up("value", 0.5)] })) {
    expect(answer.observation[0]).toEqual([0, 0, 1]);
    expect(answer.measures.changed).toBe(2);
  }
});

test("on mixed layers, channels first, a unit of several cells changes as a whole", async () => {
  // Each unit is 2 × 2 cells, with a kind and an amount of health. Value is minus the health of kind 2.
  const [HEIGHT, WIDTH] = [12, 20];
  const CELLS = HEIGHT * WIDTH;
  const cellsOf = (corner) => [corner, corner + 1, corner + WIDTH, corner + WIDTH + 1];
  const run = await toy({
    space: box([2, HEIGHT, WIDTH], {
      dtype: "uint8",
      channels: "first",
      features: [{ name: "kind", categorical: true }, { name: "health" }],
    }),
    steps: 1500,
    sample({ integer }) {
      const units = [1, 2, 2].slice(0, 2 + integer(2)).flatMap((kind, i) => {
        const [corner, health] = [integer(HEIGHT - 1) * WIDTH + 7 * i + integer(5), 50 + integer(200)];
        return cellsOf(corner).flatMap((cell) => [
          [cell, kind],
          [CELLS + cell, health],
        ]);
      });
      return filled(2 * CELLS, units);
    },
    agent: (frame) => ({
      value: frame.slice(CELLS).reduce((sum, health, i) => sum - (frame[i] === 2) * health, 0) / 4,
    }),
  }).ready({ effort: 0.2 });
  const steps = run.stepsWhere((frame) => frame.slice(CELLS).some((health, i) => frame[i] === 2 && health > 200), 4);
  for (const answer of await explainAll(run.witnessed, steps, { goals: [up("value", 60)] })) {
    const changed = run.changed(answer);
    expect(answer.after.value - answer.before.value).toBeGreaterThanOrEqual(60);
    expect(answer.after.value - answer.before.value).toBeLessThan(80);
    expect(changed).toEqual(cellsOf(changed[0]));
    expect(new Set(changed.map((at) => answer.observation.flat(2)[at])).size).toBe(1);
  }
});

test("an edit to an RGB image is a visible, connected region", async () => {
  // A red lamp is on or off, on a noisy ground, and the agent sees only how red the lamp's corner is.
  const SIDE = 16;
  const inLamp = (cell) => cell % SIDE < 5 && cell < 5 * SIDE;
  const run = await toy({
    space: box([SIDE, SIDE, 3], { dtype: "uint8" }),
    steps: 1200,
    sample({ integer }) {
      const on = integer(2);
      return Array.from(
        { length: 3 * SIDE ** 2 },
        (_, i) => 60 + integer(20) + 170 * on * (i % 3 === 0 && inLamp(i / 3)),
      );
    },
    agent: (frame) => ({ value: frame.reduce((sum, x, i) => sum + (i % 3 === 0 && inLamp(i / 3)) * x, 0) / 25 }),
  }).ready({ effort: 0.2 });
  const steps = run.stepsWhere(([red]) => red > 200, 3);
  for (const answer of await explainAll(run.witnessed, steps, { goals: [down("value", 80)] })) {
    const cells = new Set(run.changed(answer).map((at) => Math.floor(at / 3)));
    expect(answer.before.value - run.agentOn(answer).value).toBeGreaterThanOrEqual(80);
    expect([...cells].every(inLamp)).toBe(true);
    expect(cells.size).toBeLessThan(25);
    for (const cell of cells) {
      expect(run.frames[answer.step][3 * cell] - answer.observation.flat(2)[3 * cell]).toBeGreaterThan(100);
      expect([-1, 1, -SIDE, SIDE].some((way) => cells.has(cell + way))).toBe(true);
    }
  }
});

test("of forty features that all differ from frame to frame, only the two that matter change", async () => {
  const run = await toy({
    space: box([40]),
    sample: ({ uniform }) => Array.from({ length: 40 }, uniform),
    agent: (frame) => ({ value: Math.min(frame[7], frame[31]) }),
  }).ready({ effort: 0.5 });
  const steps = run.stepsWhere((frame) => Math.max(frame[7], frame[31]) < 0.3);
  for (const answer of await explainAll(run.witnessed, steps, { goals: [up("value", 0.4)] })) {
    expect(run.changed(answer)).toEqual([7, 31]);
  }
});

test("without the agent, the answer about an image is a recorded frame", async () => {
  // Every recorded frame is evenly lit, so the model cannot know what one bright patch is worth.
  const run = await toy({
    space: box([5, 5, 1]),
    steps: 600,
    sample: ({ uniform }, _, light = uniform()) => Array.from({ length: 25 }, () => light + 0.05 * uniform()),
    agent: (frame) => ({ value: frame.reduce((sum, pixel) => sum + pixel / 25, 0) }),
  }).ready({ effort: 0.1 });
  const steps = run.stepsWhere(([pixel]) => pixel < 0.3);
  for (const answer of await explainAll(run.alone, steps, { goals: [up("value", 0.33)] })) {
    expect(answer.evidence).toBe("recorded");
    expect(run.agentOn(answer).value - answer.before.value).toBeGreaterThanOrEqual(0.3299);
  }
});
