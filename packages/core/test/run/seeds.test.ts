import { expect, test } from "vitest";
import { floats, imported, npz } from "./recordings.ts";

test("a column of seeds is stored, and is no feature", async () => {
  const { spec, steps } = await imported("a.csv", "x,seed,value\n0.5,7,1\n0.6,,1\n0.7,-1,2\n");
  expect(spec.observation_space).toMatchObject({ shape: [1] });
  expect(steps.seeds).toEqual(Float64Array.of(7, NaN, NaN));
});

test("the seed of a whole experiment is left out, with a warning", async () => {
  const arrays = { observations: floats([1, 2, 3], 3, 1), value: floats([1, 2, 3]), seed: floats([42]) };
  const { steps, warnings } = await imported("a.npz", npz(arrays));
  expect(steps.seeds).toBeUndefined();
  expect(warnings.join()).toContain("seed (it needs one number for each step)");
});
