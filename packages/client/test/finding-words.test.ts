import { expect, test } from "vitest";
import { measureWords } from "../src/finding-words.ts";

test.each([
  [0.404, "40%"],
  [0.00123, "0.12%"],
  [4e-10, "0%"],
  [-4e-10, "0%"],
])("a share of %f reads %s", (value, words) => {
  expect(measureWords({ name: "share", value, share: true }).value).toBe(words);
});
