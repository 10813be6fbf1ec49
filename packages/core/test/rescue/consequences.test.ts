import { box, discrete } from "@elsewise/gym";
import { expect, onTestFinished, test } from "vitest";
import { consequencesOf } from "../../src/rescue/index.ts";
import { inProcess, playerOf, simulatorOnDemand } from "../../src/simulator/index.ts";
import { car, COASTER, ledge, recordedRun } from "./worlds.ts";

/** It brakes only once its speed is below 3. */
const FINISHER = { version: null, ask: ([[, speed]]) => ({ logits: Float32Array.of(0, speed < 3 ? 1 : -1, -1) }) };

test("the agent plays on from the end of a path, and the critic is held to what it gets", async () => {
  const opening = simulatorOnDemand(await recordedRun(car), inProcess("car", car));
  onTestFinished(opening.close);
  const simulator = await opening.get();
  const ask = (subject) =>
    consequencesOf(simulator, playerOf(FINISHER, simulator.layout), {
      step: 10,
      frame: Float64Array.of(29, 2),
      ...subject,
    });
  const path = { from: 9, actions: [[1]] };
  expect(await ask({ path, values: [5, 1] })).toEqual({
    before: { return: -100, steps: 57 },
    after: { return: 100, steps: 2 },
    critic: "wrong",
    text:
      "In the simulator the agent goes on from there to a return of 100, and from the actual moment to -100. " +
      "Its critic expected less from the change, and is wrong here.",
  });
  expect((await ask({ path, values: [1, 5] })).critic).toBe("right");
  expect((await ask({ path, values: [5, 5.01] })).critic).toBeUndefined();
  expect(await ask({})).toEqual({ text: expect.stringContaining("its state cannot be set") });
});

test("a time limit does not decide between futures that begin at different times", async () => {
  /** Each of its twenty steps pays 1, and 2 from the tenth on. */
  function wage() {
    let time = 0;
    return {
      id: "Wage-v0",
      observationSpace: box([2]),
      actionSpace: discrete(3),
      reset: () => ({ observation: [(time = 0), 0] }),
      step: () => ({ reward: time < 10 ? 1 : 2, observation: [++time, 0], terminated: false, truncated: time === 20 }),
    };
  }
  const opening = simulatorOnDemand(await recordedRun(wage), inProcess("wage", wage));
  onTestFinished(opening.close);
  const simulator = await opening.get();
  const subject = { step: 0, frame: Float64Array.of(15, 0), path: { from: 15, actions: [] }, values: [1, 2] };
  expect(await consequencesOf(simulator, playerOf(FINISHER, simulator.layout), subject)).toMatchObject({
    before: { return: 5, steps: 5 },
    after: { return: 10, steps: 5 },
    critic: "right",
    text: expect.stringContaining("Both count five steps, after which one meets the time limit."),
  });
});

test("the agent plays on only up to the run's time limit", async () => {
  const run = await recordedRun(() => ledge(12), { episodes: 3 });
  const opening = simulatorOnDemand(
    run,
    inProcess("ledge", () => ledge(500)),
  );
  onTestFinished(opening.close);
  const simulator = await opening.get();
  const subject = { step: 4, frame: Float64Array.of(5), path: { from: 4, actions: [[1]] } };
  expect(await consequencesOf(simulator, playerOf(COASTER, simulator.layout), subject)).toMatchObject({
    before: { return: 1, steps: 1 },
    after: { return: 7, steps: 7 },
  });
});
