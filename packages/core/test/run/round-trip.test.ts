import { join } from "node:path";
import { box, layoutOf } from "@elsewise/gym";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RunReader, RunWriter } from "../../src/run/index.ts";
import { all, makeSteps, MIXED, rowsOf, scratch, storedRows, VECTOR } from "./steps.ts";

const batch = fc.record({
  count: fc.integer({ min: 1, max: 30 }),
  seed: fc.nat(1000),
  wait: fc.boolean(),
  outputs: fc.boolean(),
  seeds: fc.boolean(),
  rewards: fc.boolean(),
  captions: fc.boolean(),
  custom: fc.subarray(["health", "value", "a.b", "constructor"]),
});

test("any series of batches reads back row for row, before and after merging", async () => {
  const root = scratch();
  let runs = 0;
  const property = fc.asyncProperty(
    fc.constantFrom(VECTOR, MIXED, { observation_space: box([6, 6, 1], { dtype: "int32" }) }),
    fc.array(batch, { minLength: 1, maxLength: 8 }),
    fc.tuple(fc.nat(100), fc.nat(200)),
    async (spec, batches, [from, to]) => {
      const writer = await RunWriter.open(join(root, String(runs++)), spec);
      const expected = [];
      const appends = [];
      for (const kinds of batches) {
        const steps = makeSteps(writer.layout, kinds.count, kinds.seed, kinds);
        expected.push(...rowsOf(steps));
        appends.push(writer.append(steps));
        if (kinds.wait) await appends.at(-1);
      }
      await Promise.all(appends);
      expect(await storedRows(await RunReader.open(writer.folder))).toEqual(expected);
      await writer.close();
      const reader = await RunReader.open(writer.folder);
      expect(reader.spec).toEqual(spec);
      expect(await storedRows(reader, from, to)).toEqual(expected.slice(from, to));
      const scanned = [];
      for await (const steps of (await RunReader.open(writer.folder)).read(from, to, { reuse: true }))
        scanned.push(...rowsOf(steps));
      expect(scanned).toEqual(expected.slice(from, to));
      expect(rowsOf(await reader.step(from % reader.count))).toEqual([expected[from % reader.count]]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("large sparse frames are stored small, and read in bounded batches or without observations", async () => {
  const spec = { observation_space: box([64, 64, 3], { dtype: "int32" }) };
  const steps = makeSteps(layoutOf(spec.observation_space), 500);
  const writer = await RunWriter.open(scratch(), spec);
  await writer.append(steps);
  await writer.append(steps);
  await writer.close();
  expect(writer.bytes).toBeLessThan((2 * steps.observations[0].byteLength) / 50);

  const reader = await RunReader.open(writer.folder);
  const batches = await all(reader.read(500));
  expect(Math.max(...batches.map(({ observations }) => observations[0].byteLength))).toBeLessThan(3e6);
  const bytes = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => Buffer.from(buffer, byteOffset, byteLength);
  const frames = Buffer.concat(batches.map(({ observations }) => bytes(observations[0])));
  expect(frames.equals(bytes(steps.observations[0]))).toBe(true);

  let at = 0;
  for await (const { observations } of (await RunReader.open(writer.folder)).read(0, 1000, { reuse: true })) {
    const own = bytes(observations[0]);
    expect(own.equals(frames.subarray(at % frames.length, (at % frames.length) + own.length))).toBe(true);
    at += own.length;
  }

  const light = await all(reader.read(0, 500, { observations: false }));
  expect(light.flatMap(({ observations }) => observations)).toEqual([]);
  expect(light.flatMap(({ outputs }) => [...outputs.value!])).toEqual([...steps.outputs.value!]);
});
