import fc from "fast-check";
import { expect, test } from "vitest";
import { Rescuer } from "../../src/rescue/index.ts";
import { altered, car, COASTER, GLIDER, lastChance, ledge, lottery, recordedRun, rescuerOf } from "./worlds.ts";

test("a known last chance is found exactly, with the fewest overruled steps", async () => {
  const property = fc.asyncProperty(fc.integer({ min: 40, max: 400 }), fc.nat(5), async (wall, episode) => {
    const create = () => car({ wall });
    const answer = await rescuerOf(await recordedRun(create, { episodes: episode + 1 }), create)(episode, 150);
    const [speed, last] = [3 + episode, lastChance(3 + episode, wall)];
    expect(answer).toMatchObject({
      found: true,
      point_of_no_return: last,
      before: { return: -100 },
      after: { return: 100 },
    });
    expect(answer.overruled).toEqual(
      Array.from({ length: speed }, (_, i) => ({ time: last + i, action: 1, instead_of: 0 })),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 12 });
});

test("the sentence names the action, the steps and the point of no return, on any number of workers", async () => {
  const run = await recordedRun(car, { episodes: 3 });
  const answer = await rescuerOf(run, car)(2, 150);
  expect(answer.text).toBe(
    'In episode 2 the agent would have had a return of 100 instead of -100 if it had chosen "brake" at steps 37 to 41. ' +
      "After step 37 nothing that was tried saves it. That is a cause, not luck: it holds in 8 of 8 small variations, " +
      "and 0 of 8 random changes of the same size do as well.",
  );
  // The two episodes before it have 67 and 50 steps.
  expect(answer.path).toEqual({ from: 67 + 50 + 37, actions: [1, 1, 1, 1, 1] });
  expect(await rescuerOf(run, car, { workers: 3 })(2, 150)).toEqual(answer);
});

test("a continuous action is overruled within its bounds", async () => {
  const create = () => car({ pedal: true });
  const answer = await rescuerOf(await recordedRun(create, { episodes: 3 }), create, { witness: GLIDER })(2, 150);
  expect(answer).toMatchObject({ found: true, point_of_no_return: lastChance(5), after: { return: 100 } });
  expect(answer.path.actions.flat().every((action) => action >= 0 && action <= 1)).toBe(true);
  expect(answer.text).toMatch(/if it had set its action about [\d.]+ higher at/);
});

test("a rescue that is not found says what was tried", async () => {
  const ask = rescuerOf(await recordedRun(car, { episodes: 3 }), car);
  const answer = await ask(2, 150, { max_changes: 4 });
  expect(answer).toMatchObject({ found: false, needed: 50, tried: { earliest: 0, best_return: -100 } });
  expect(answer.text).toMatch(
    /\d+ rollouts tried overruling the agent at up to four steps, starting from steps 0 to 39\./,
  );
});

test("an action that the mask forbids is never taken", async () => {
  const create = () => car({ brakesFrom: 190 });
  const ask = rescuerOf(await recordedRun(create, { episodes: 3, masks: true }), create);
  expect(await ask(0, 150)).toMatchObject({ found: true, point_of_no_return: lastChance(3) });
  expect(await ask(2, 150)).toMatchObject({ found: false });
});

test.each([
  [0.12, "luck", "might have had"],
  [0.9, "any", "Many another change would have done"],
])("where a share of %s of all changes wins, the verdict is %s", async (odds, verdict, words) => {
  const create = () => lottery(odds);
  const answer = await rescuerOf(await recordedRun(create), create)(0, 50);
  expect(answer.luck.verdict).toBe(verdict);
  expect(answer.text).toContain(words);
});

test("an action that the agent did not prefer is found to blame", async () => {
  const braker = {
    otherPolicy: true,
    version: null,
    ask: (_, count) => ({ logits: Float32Array.from({ length: 3 * count }, (_, i) => Number(i % 3 === 1)) }),
  };
  const answer = await rescuerOf(await recordedRun(car), car, { witness: braker })(0, 150);
  expect(answer).toMatchObject({ overruled: [], point_of_no_return: lastChance(3) });
  expect(answer.text).toContain("had taken the actions that it prefers from step 65 on");
});

test("without an amount, the goal is half way to the better episodes", async () => {
  const run = await recordedRun(car, { episodes: 3, act: (time) => Number(time >= 45) });
  expect(await rescuerOf(run, car)(2)).toMatchObject({ found: true, needed: 0 });
  await expect(rescuerOf(run, car)(0)).rejects.toThrow("no episode of the run has a higher return than episode 0");
});

test("what a rescue lacks is named", async () => {
  const run = await recordedRun(car);
  const goals = [{ outcome: "return", direction: "up", by: 1 }];
  await expect(new Rescuer({ witness: () => COASTER }).rescue({ episode: 0, goals })).rejects.toThrow("--env");
  await expect(rescuerOf(run, car, { witness: null })(0, 1)).rejects.toThrow("a rescue needs the agent");
  await expect(rescuerOf(run, car)(7, 1)).rejects.toThrow("episode 7 is out of range: the run has episodes 0 to 0");
  await expect(rescuerOf(run, car)(0, 1, { goals: [{ outcome: "value", direction: "up" }] })).rejects.toThrow(
    'on "return"',
  );
  await expect(rescuerOf(await recordedRun(car, { seeds: false }), car)(0, 1)).rejects.toThrow(
    "does not have its seed",
  );
  await expect(rescuerOf(run, () => car({ wall: 100 }))(0, 1)).rejects.toThrow(
    "it ends at step 33, where the recording goes on",
  );
  await expect(rescuerOf(run, () => car({ wall: 300 }))(0, 1)).rejects.toThrow("goes on after its last step");
});

test("without an amount, the goal is in the simulator's units where training scaled its rewards", async () => {
  const scaled = () => altered(car(), (step) => ({ ...step, reward: step.reward / 100 }));
  const run = await recordedRun(scaled, { episodes: 3, act: (time) => Number(time >= 45) });
  expect(await rescuerOf(run, car)(2)).toMatchObject({ before: { return: -100 }, needed: 0 });
});

test("a rescue ends at the run's time limit, though the simulator would go on", async () => {
  const run = await recordedRun(() => ledge(12), { episodes: 3 });
  const ask = rescuerOf(run, () => ledge(500));
  expect(await ask(0, 1)).toMatchObject({ before: { return: 5 }, after: { return: 12, steps: 12 } });
  expect(await ask(0, 8)).toMatchObject({ found: false, tried: { best_return: 12 } });
  // One episode that was cut off may just be where the recording stopped.
  const short = await recordedRun(() => ledge(12), { episodes: 2 });
  expect((await rescuerOf(short, () => ledge(500))(0, 1)).after.steps).toBe(500);
});

test("a simulator with another kind of action, or with rewards that are not numbers, is refused", async () => {
  const run = await recordedRun(car);
  await expect(rescuerOf(run, () => car({ pedal: true }))(0, 1)).rejects.toThrow(
    "its actions are continuous, and the run's discrete",
  );
  const broken = () => altered(car(), (step) => ({ ...step, reward: step.terminated ? NaN : 0 }));
  await expect(rescuerOf(run, broken)(0, 1)).rejects.toThrow("gives a reward of NaN at step 66");
});
