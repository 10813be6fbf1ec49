import { expect, onTestFinished, test } from "vitest";
import { consequencesOf } from "../../src/rescue/index.ts";
import { inProcess, playerOf, simulatorOnDemand } from "../../src/simulator/index.ts";
import { car, recordedRun } from "./worlds.ts";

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
