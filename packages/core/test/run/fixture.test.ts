// fixtures/format-1 was written by the first release. Every later one must read it, so never write it again.

import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { RunReader, RunWriter } from "../../src/run/index.ts";
import { makeSteps, scratch, storedRows } from "./steps.ts";

const RUN = join(import.meta.dirname, "fixtures/format-1");

test("a run in format 1 reads as it was written", async () => {
  const reader = await RunReader.open(RUN);
  const rows = JSON.stringify(await storedRows(reader), (_, x) =>
    typeof x === "number" && !Number.isFinite(x) ? String(x) : x,
  );
  expect(JSON.parse(rows)).toEqual(JSON.parse(readFileSync(`${RUN}.json`, "utf8")));
  expect(await reader.summary()).toMatchObject({ dropped: 3, gaps: [{ step: 4, producer: "a", dropped: 3 }] });
  expect(await reader.policies()).toEqual([2]);
});

test("a run in format 1 can be carried on", async () => {
  const copy = scratch();
  cpSync(RUN, copy, { recursive: true });
  const writer = await RunWriter.open(copy);
  expect(await writer.resume("a")).toBe(2);
  await writer.append(makeSteps(writer.layout, 5), { producer: "a", sequence: 3 });
  await writer.close();
  expect(await storedRows(await RunReader.open(copy))).toHaveLength(17);
});
