import { expect, test } from "vitest";
import { driversOf } from "../../src/analysis/index.ts";

const rose = (name, to = 1) => ({ kind: "feature", name, from: 0, to });
const asked = (direction, policy_version, ...changes) => ({
  goals: [{ outcome: "value", direction }],
  answer: { found: true, policy_version, changes },
});

test("credit is shared, signed, and followed across policies", () => {
  const [value, ...others] = driversOf([
    asked("up", 1, rose("speed")),
    asked("down", 1, rose("speed", -1)),
    asked("up", 5, rose("speed"), rose("tilt", -1)),
    asked("down", 5, rose("tilt")),
    { goals: [{ outcome: "confidence", direction: "up" }], answer: { found: false } },
  ]);
  expect(others).toEqual([]);
  expect(value.drivers).toEqual([
    { name: "speed", share: 0.625, sign: 1 },
    { name: "tilt", share: 0.375, sign: -1 },
  ]);
  expect(value.policies).toMatchObject([
    { policy_version: 1, shift: null, answers: 2 },
    { policy_version: 5, shift: 0.75, answers: 2 },
  ]);
});

test("a thing that comes nearer counts as more of it", () => {
  const nearer = { kind: "move", name: "threat", from_player: [0, 4], to_player: [1, 0] };
  const [{ drivers }] = driversOf([asked("down", null, nearer), asked("up", null, { kind: "vanish", name: "threat" })]);
  expect(drivers).toEqual([{ name: "threat", share: 1, sign: -1 }]);
});
