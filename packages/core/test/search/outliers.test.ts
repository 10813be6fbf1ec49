// One wild value, in an observation or an outcome, must leave the answers about all other steps as they were.

import { box, createRandom, layoutOf } from "@elsewise/gym";
import { expect, test } from "vitest";
import { backgroundOf } from "../../src/kinds/spatial/background.ts";
import { FramesBuilder } from "../../src/library/frames.ts";
import { outliersIn } from "../../src/library/outliers.ts";
import { profileOf } from "../../src/library/profile.ts";
import { named, toy } from "../toys.ts";

test("outliers in a feature, the value, a Q-value and the user's own outcome cost no answer", async () => {
  const wild = (marker, at, value) => (marker === at ? value : undefined);
  const run = await toy({
    space: box([3], named("height", "noise", "marker")),
    sample: ({ uniform }, step) => [uniform(), step === 700 ? -1e9 : uniform(), step < 4 ? step / 4 : uniform()],
    agent: ([height, , marker]) => ({
      value: wild(marker, 0, 1e6) ?? height,
      q: [0.5, wild(marker, 0.25, -1e7) ?? height],
    }),
    custom: ([height, , marker]) => ({ cost: wild(marker, 0.5, 1e8) ?? 2 * height }),
  }).ready({ effort: 0.2 });

  const outcomes = Object.fromEntries(run.report.snapshot.outcomes.map((outcome) => [outcome.name, outcome]));
  expect(outcomes.value.high).toBeLessThanOrEqual(1);
  expect(outcomes.cost.high).toBeLessThanOrEqual(2);
  expect(outcomes.riskiness.high - outcomes.riskiness.low).toBeGreaterThan(0.5);
  for (const step of run.stepsWhere(([height, , marker]) => height > 0.9 && marker > 0.5, 4)) {
    for (const goal of [
      { outcome: "value", direction: "down" },
      { outcome: "cost", direction: "down" },
      { outcome: "action", direction: "change" },
    ]) {
      const answer = await run.alone.explain({ step, goals: [goal] });
      expect(run.changed(answer)).toContain(0);
      expect(answer.measures.odiff).toBeLessThan(0.8);
    }
  }
  const aboutIt = await run.witnessed.explain({ step: 700, goals: [{ outcome: "action", direction: "change" }] });
  expect(aboutIt).toMatchObject({ found: true, evidence: "agent" });
});

function outliersOf(space, valueAt, sparse = false) {
  const [layout, count] = [layoutOf(space), 2000];
  const random = createRandom(3);
  const column = Float32Array.from({ length: count * layout.size }, (_, i) =>
    valueAt(random, Math.floor(i / layout.size), i),
  );
  const builder = new FramesBuilder(layout, [column], [sparse ? backgroundOf(layout.leaves[0], column) : undefined]);
  builder.add([column], [...Array(count).keys()]);
  const frames = builder.build();
  return [...outliersIn(layout, frames, profileOf(layout, frames), [])];
}

test("heavy tails and rare events are no outliers", () => {
  expect(outliersOf(box([1]), ({ normal }) => Math.exp(1.5 * normal()))).toEqual([]);
  expect(outliersOf(box([1]), (_, row) => (row === 5 ? 1 : 0))).toEqual([]);
  expect(outliersOf(box([1]), ({ uniform }) => (uniform() < 0.06 ? uniform() ** 6 : 0))).toEqual([]);
});

test("a short blow-up is found, and so is a wild amount on a sparse grid", () => {
  expect(outliersOf(box([1]), ({ uniform }, row) => (row >= 1996 ? 1000 ** (row - 1995) : uniform()))).toEqual([
    1996, 1997, 1998, 1999,
  ]);
  const amount = ({ uniform }, row, i) => (i % 16 !== row % 16 ? 0 : row === 42 ? 1e6 : 1 + uniform());
  expect(outliersOf(box([4, 4, 1]), amount, true)).toEqual([42]);
});
