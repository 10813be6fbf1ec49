import { expect, test } from "vitest";
import { RunReader } from "../../src/run/index.ts";
import { seriesOf } from "../../src/analysis/index.ts";
import { stepsOf, write } from "../views/runs.ts";

test("the user's own value takes the place of the agent's, in the outcomes that follow from it too", async () => {
  const value = new Float64Array(50).map((_, step) => step);
  const folder = await write("own", { ...stepsOf(0, 50), custom: { value } });
  const { outcomes } = await seriesOf(await RunReader.open(folder));
  const named = (wanted) => outcomes.filter(({ name }) => name === wanted).map(({ values }) => values);
  expect(named("value")).toEqual([value]);
  expect(Math.min(...named("goal conduciveness")[0].slice(1))).toBeGreaterThan(0);
});
