import { expect, test } from "vitest";
import { scoresOf } from "../../src/evaluate/scores.ts";
import { thresholdOf } from "../../src/evaluate/threshold.ts";

const scenes = (possible, impossible) => [
  ...possible.map((anomaly) => ({ anomaly, impossible: false })),
  ...impossible.map((anomaly) => ({ anomaly, impossible: true })),
];

test("the threshold is tuned on one set and scored on the other", () => {
  expect(thresholdOf(scenes([0, 1, 2], [3, 4]), scenes([0, 1, 1, 5], [2, 9]))).toMatchObject({
    threshold: 2,
    accuracy: 4 / 6,
    balanced_accuracy: (3 / 4 + 1 / 2) / 2,
    majority: 4 / 6,
  });
});

test("a score that tells nothing is at chance, and one kind of scene gives no threshold", () => {
  const flat = scenes([0, 0, 0], [0]);
  expect(thresholdOf(flat, flat)).toMatchObject({ accuracy: 0.75, balanced_accuracy: 0.5 });
  expect(thresholdOf(scenes([1, 2], []), flat)).toBeUndefined();
});

test("shares are of all queries, and means of the answers", () => {
  const found = (odiff) => ({ found: true, witness_calls: 3, measures: { odiff, anomaly: 0, changed: 1 } });
  const missed = { answer: { found: false, witness_calls: 9 } };
  const trials = [
    { answer: found(3), confirmed: true, broken: [] },
    { answer: found(1), confirmed: false, broken: ["a gap"] },
    ...[missed, missed].map((trial) => ({ ...trial, confirmed: false })),
  ];
  const { reach, ...scores } = scoresOf(trials, true);
  expect(scores).toMatchObject({ valid: 0.5, agent: 0.25, odiff: 2, impossible: 1, witness_calls: 6 });
  expect([reach.valid.flat(), reach.agent.flat()]).toEqual([
    [1, 0.25, 3, 0.5],
    [3, 0.25],
  ]);
  expect(scoresOf([missed], false)).toMatchObject({ valid: 0, agent: null, odiff: null, impossible: null });
});
