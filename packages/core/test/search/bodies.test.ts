// Vectors whose features are bound to each other: derived ones follow their leaders, and a pose stays off the floor.

import { box, discrete } from "@elsewise/gym";
import { beforeAll, describe, expect, test } from "vitest";
import { driversOf } from "../../src/analysis/drivers.ts";
import { down, named, toy, up } from "../toys.ts";

describe("a wide vector", () => {
  const derived = ([hip, knee, speed]) =>
    Array.from({ length: 30 }, (_, i) => {
      const angle = hip * (1 + (i % 3) / 4) + knee * ((i % 5) / 5) + i;
      return i % 2 ? Math.sin(angle) : speed * Math.cos(angle);
    });
  const names = ["hip", "knee", "speed", ...Array.from({ length: 30 }, (_, i) => `derived ${i}`), "torque"];
  const run = toy({
    space: box([34], named(...names)),
    action_space: discrete(2),
    sample({ uniform }) {
      const state = [uniform() - 0.5, uniform() - 0.5, 2 * uniform() - 1];
      return [...state, ...derived(state), uniform()];
    },
    // The value reads nothing but a derived feature, which is the sine of 1.5 × hip + 5.
    agent: (frame) => ({ value: frame[3 + 5], logits: [0, 8 * frame[33] - 4] }),
  });
  const mismatch = ({ observation }) =>
    Math.max(...derived(observation).map((x, i) => Math.abs(x - observation[3 + i])));
  beforeAll(() => run.ready({ effort: 0.15 }));

  test.each(["witnessed", "alone"])(
    "moves every follower with its leader, and names only the leader, %s",
    async (how) => {
      const asked = [];
      for (const step of run.stepsWhere(([hip]) => Math.abs(hip) < 0.2, 4)) {
        const goals = [up("value", 0.1)];
        const answer = await run[how].explain({ step, goals });
        expect(run.agentOn(answer).value).toBeGreaterThanOrEqual(answer.before.value + 0.1 - 1e-6);
        expect(mismatch(answer)).toBeLessThan(0.03);
        expect(answer.changes.find(({ name }) => name === "derived 5").follows).toBe("hip");
        expect(answer.text).toMatch(
          how === "alone" ? /the hip had been higher/ : /if the hip had been higher \([^)]*\)\.$/,
        );
        expect(answer.text).not.toMatch(/derived/);
        asked.push({ goals, answer });
      }
      expect(
        driversOf(asked)[0]
          .drivers.map(({ name }) => name)
          .join(),
      ).not.toMatch(/derived/);
    },
  );

  test("is nearer than the nearest recorded frame, and changes alone what nothing follows", async () => {
    const goals = [{ outcome: "action", direction: "change" }];
    for (const step of run.stepsWhere((frame) => Math.abs(frame[33] - 0.5) < 0.3, 4)) {
      expect(run.changed(await run.witnessed.explain({ step, goals }))).toEqual([33]);
      const query = { step, goals: [down("value", 0.02)] };
      const [edited, recorded] = await Promise.all(
        ["auto", "nun"].map((method) => run.witnessed.explain({ ...query, method })),
      );
      if (recorded.found) expect(edited.measures.odiff).toBeLessThan(recorded.measures.odiff);
    }
  });

  test("repairs what a latent method decodes, and keeps a frozen follower by leaving its leader be", async () => {
    const [step] = run.stepsWhere(([hip]) => Math.abs(hip) < 0.1);
    const goals = [up("value", 0.15)];
    expect(mismatch(await run.witnessed.explain({ step, goals, method: "gravitational" }))).toBeLessThan(0.03);
    expect((await run.witnessed.explain({ step, goals, freeze: ["derived 15"] })).found).toBe(false);
  });
});

test("a foot stays out of the floor, however far apart the velocities keep real frames", async () => {
  const DT = 0.05;
  let [angles, turns] = [[], []];
  const standing = ([hip, knee, ankle]) => 1 + hip + knee / 2 - ankle / 2;
  const run = await toy({
    space: box([8], named("height", "hip", "knee", "ankle", "rise", "hip turn", "knee turn", "ankle turn")),
    steps: 4000,
    sample({ uniform }, step) {
      if (step % 20 === 0) angles = [0, 0, 0].map(() => uniform() - 0.5);
      const next = [0, 0, 0].map(() => 2 * uniform() - 1);
      angles = angles.map((angle, i) => angle + (DT * (next[i] + (turns[i] ?? 0))) / 2);
      turns = next;
      return [standing(angles), ...angles, standing(turns) - 1, ...turns].map(
        (x, i) => x + (i % 4 ? 0 : 0.02 * uniform()),
      );
    },
    agent: ([height]) => ({ value: height }),
  }).ready({ effort: 0.15 });
  for (const step of run.stepsWhere(([height]) => height > 1)) {
    const { observation } = await run.witnessed.explain({ step, goals: [down("value", 0.5)] });
    expect(standing(observation.slice(1)) - observation[0]).toBeLessThan(0.2);
  }
});
