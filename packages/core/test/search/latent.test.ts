import { box } from "@elsewise/gym";
import { beforeAll, describe, expect, test } from "vitest";
import { anomalyTestOf } from "../../src/evaluate/anomalies.ts";
import { anomalyScore } from "../../src/model/anomaly.ts";
import { toy, up } from "../toys.ts";

const SIDE = 7;
const [PLAYER, FOE] = [0, 1];
const cellsOf = (frame, layer) => [...Array(SIDE * SIDE).keys()].filter((cell) => frame[2 * cell + layer]);
const apart = (a, b) => Math.abs((a % SIDE) - (b % SIDE)) + Math.abs(Math.floor(a / SIDE) - Math.floor(b / SIDE));
const isLawful = (frame) => {
  const [players, foes] = [cellsOf(frame, PLAYER), cellsOf(frame, FOE)];
  return players.length === 1 && foes.length === 3 && !foes.includes(players[0]);
};

describe("a board with a player and three foes", () => {
  const run = toy({
    space: box([SIDE, SIDE, 2], { dtype: "bool" }),
    steps: 4000,
    sample({ shuffle }) {
      const [player, ...foes] = shuffle([...Array(SIDE * SIDE).keys()]).slice(0, 4);
      const frame = Array(2 * SIDE * SIDE).fill(0);
      for (const position of [2 * player + PLAYER, ...foes.map((cell) => 2 * cell + FOE)]) frame[position] = 1;
      return frame;
    },
    agent: (frame) => ({
      value: -cellsOf(frame, FOE).filter((foe) => apart(foe, cellsOf(frame, PLAYER)[0]) < 3).length,
    }),
  });
  beforeAll(() => run.ready({ effort: 0.3 }));
  const steps = run.stepsWhere((frame) => run.agentOn({ observation: [...frame] }).value === -1, 10);

  test.each(["interpolation", "gradient", "gravitational"])("%s moves whole things", async (method) => {
    const goals = [up("value", 0.5)];
    const answers = await Promise.all(steps.map((step) => run.witnessed.explain({ step, goals, method })));
    const found = answers.filter((answer) => answer.found);
    expect(found.length).toBeGreaterThanOrEqual(9);
    for (const answer of found) {
      expect([run.agentOn(answer).value + 0, answer.proposer]).toEqual([0, "latent"]);
      expect(isLawful(answer.observation.flat(2))).toBe(true);
      expect(answer.measures.anomaly).toBe(0);
    }
    expect(found.filter(({ measures }) => measures.changed === 2).length).toBeGreaterThan(found.length / 2);
  });

  test("the anomaly score is blind to a new board, and not to a broken rule", () => {
    const { library, snapshot } = run.alone;
    const score = anomalyScore(library, snapshot.familiarity);
    const [frame] = run.frames;
    const [[player], [foe]] = [cellsOf(frame, PLAYER), cellsOf(frame, FOE)];
    expect(score(frame.with(2 * player + PLAYER, 0))).toBeGreaterThan(5);
    expect(score(frame.with(2 * foe + FOE, 0).with(2 * player + FOE, 1))).toBeGreaterThan(5);
    const tested = anomalyTestOf(library, snapshot.familiarity, { breaksRules: (x) => !isLawful(x), generated: [] }, 0);
    expect(tested).toMatchObject({ labels: "rules", majority: 0.5 });
    expect(tested.accuracy).toBeGreaterThan(0.95);
  });
});

test("off the curve that the recording keeps to, a vector is anomalous", async () => {
  const run = await toy({
    space: box([2]),
    sample: ({ uniform }) => [uniform()].flatMap((x) => [x, x * x]),
    agent: ([x]) => ({ value: x }),
  }).ready({ effort: 0.05 });
  const score = anomalyScore(run.alone.library, run.alone.snapshot.familiarity);
  expect(score(Float64Array.of(0.5, 0.25))).toBeLessThan(5);
  expect(score(Float64Array.of(0.5, 0.35))).toBeGreaterThan(50);
});
