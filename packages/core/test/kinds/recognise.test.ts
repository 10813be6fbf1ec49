import { box, createRandom, dict } from "@elsewise/gym";
import { expect, test } from "vitest";
import { openRun } from "../../src/kinds/recognise.ts";
import { readManifest } from "../../src/run/manifest.ts";
import { toy } from "../toys.ts";

const agent = () => ({ value: 0 });
const recorded = (space, sample, steps = 120) => toy({ space, sample, agent, steps }).record();
const leavesOf = async (space, sample) => (await openRun((await recorded(space, sample)).folder)).layout.leaves;
const told = ({ features }, key) => features.map((feature) => feature[key]);
/** The same values whenever it is asked about the same step. */
const noise = (step, length, top) => {
  const random = createRandom(step + 10);
  return Array.from({ length }, () => random.integer(top));
};

test("small whole numbers in a grid are ids, and run.json stays as it was given", async () => {
  const space = box([7, 7, 3], { dtype: "uint8" });
  const run = await recorded(space, (_, step) => noise(step, 147, 9));
  const reader = await openRun(run.folder);
  expect(told(reader.layout.leaves[0], "categorical")).toEqual([true, true, true]);
  expect(reader.declared.observation_space).toEqual(space);
  expect((await readManifest(run.folder)).observation_space).toEqual(space);
});

test("shades, countdowns and what the user has described are not ids", async () => {
  const grid = (options = {}) => box([5, 5], { dtype: "uint8", ...options });
  const space = dict({
    shades: grid(),
    countdown: grid(),
    said: grid({ features: [{ name: "n", categorical: false }] }),
  });
  const leaves = await leavesOf(space, (_, step) => ({
    shades: noise(step, 25, 3).map((value) => 100 * value),
    countdown: Array.from({ length: 25 }, (_, cell) => 9 - ((step + cell) % 10)),
    said: noise(step, 25, 9),
  }));
  expect(leaves.flatMap((leaf) => told(leaf, "categorical"))).toEqual([false, false, false]);
});

const frames = (step, size) => [2, 1, 0].map((age) => noise(step - age, size, 256));
const interleaved = (stack) => stack[0].flatMap((_, i) => stack.map((frame) => frame[i]));

test.each([
  ["layers first", [3, 12, 12], (step) => frames(step, 144).flat(), [2, 1, 0], 12],
  ["layers last", [12, 12, 3], (step) => interleaved(frames(step, 144)), [2, 1, 0], 12],
  ["layers first, in a shape that does not show it", [3, 5, 8], (step) => frames(step, 40).flat(), [2, 1, 0], 8],
  ["newest first", [3, 12, 12], (step) => frames(step, 144).reverse().flat(), [0, 1, 2], 12],
  ["colour", [3, 6, 6, 3], (step) => frames(step, 108).flat(), [2, 2, 2, 1, 1, 1, 0, 0, 0], 6],
  ["vectors", [6], (step) => frames(step, 2).flat(), [2, 2, 1, 1, 0, 0], undefined],
  ["no stack", [3, 12, 12], (step) => noise(step, 432, 256), [undefined, undefined, undefined], 12],
])("a stack is found from what its rows repeat: %s", async (_, shape, sample, ages, width) => {
  const [leaf] = await leavesOf(box(shape, { dtype: "uint8" }), (_, step) => sample(step));
  expect([told(leaf, "age"), leaf.grid?.width]).toEqual([ages, width]);
});

test("a reader that was opened on the first steps of a live run learns more as it grows", async () => {
  const run = toy({ space: box([6]), sample: (_, step) => frames(step, 2).flat(), agent, steps: 60 });
  const reader = await openRun((await run.record(0, 2)).folder);
  expect(told(reader.layout.leaves[0], "age")[0]).toBeUndefined();
  await run.record(2, 60);
  await reader.refresh();
  expect(told(reader.layout.leaves[0], "age")[0]).toBe(2);
});
