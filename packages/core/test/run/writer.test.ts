import { cpSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { box, layoutOf } from "@elsewise/gym";
import { expect, test } from "vitest";
import { RunReader, RunWriter } from "../../src/run/index.ts";
import { listPolicies, storePolicy } from "../../src/run/policies.ts";
import { all, makeSteps, rowsOf, scratch, storedRows, VECTOR } from "./steps.ts";

const layout = layoutOf(VECTOR.observation_space);
const batch = (seed = 0, count = 10) => makeSteps(layout, count, seed);
const segmentsIn = (run: string) => readdirSync(join(run, "steps")).filter((name) => /^\d{10}/.test(name));

/** Rows of the given episodes, of which those in `ends` are the last. */
function rowsIn(episodes: number[], ends: number[] = []) {
  const steps = { ...batch(0, episodes.length), episodes: Uint32Array.from(episodes), finals: undefined };
  steps.truncations.fill(0);
  steps.terminations.set(episodes.map((_, row) => Number(ends.includes(row))));
  return steps;
}

test("batches that arrive together share a segment", async () => {
  const writer = await RunWriter.open(scratch(), VECTOR);
  const receipts = await Promise.all([1, 2, 3].map((seed) => writer.append(batch(seed))));
  expect(receipts.map((receipt) => receipt!.first)).toEqual([0, 10, 20]);
  expect(segmentsIn(writer.folder)).toHaveLength(1);
  expect(writer.queuedBytes).toBe(0);
  await writer.close();
  await expect(writer.append(batch())).rejects.toThrow("closed for writing");
});

test("resends are stored once, and episodes keep their numbers, across a restart", async () => {
  const first = await RunWriter.open(scratch(), VECTOR);
  const a = (sequence: number) => ({ producer: "a", sequence });
  const receipts = await Promise.all([
    first.append(rowsIn([7, 8, 7, 8], [2]), a(1)),
    first.append(rowsIn([7, 8, 7, 8], [2]), a(1)),
    first.append(rowsIn([8, 8]), { producer: "b", sequence: 1 }),
  ]);
  expect(receipts.map((receipt) => receipt && [...receipt.episodes])).toEqual([[0, 1, 0, 1], undefined, [2, 2]]);
  await first.close();

  const second = await RunWriter.open(first.folder);
  expect([await second.resume("a"), await second.resume("c")]).toEqual([1, -1]);
  expect(await second.append(rowsIn([7]), a(1))).toBeUndefined();
  const appending = second.append(rowsIn([9, 8]), a(5));
  expect(await second.resume("a")).toBe(5);
  expect(await appending).toEqual({ first: 6, episodes: Uint32Array.of(3, 1) });
  await second.close();
});

test("dropped steps are counted once, also when no batch carries them", async () => {
  const writer = await RunWriter.open(scratch(), VECTOR);
  await writer.append(batch(), { producer: "a", sequence: 1 });
  await writer.append(batch(), { producer: "a", sequence: 2, dropped: 5 });
  await writer.append(batch(), { producer: "a", sequence: 3, dropped: 5 });
  await writer.reportDropped("a", 12);
  await writer.reportDropped("a", 12);
  await writer.close();
  expect(await (await RunReader.open(writer.folder)).summary()).toMatchObject({
    dropped: 12,
    gaps: [
      { step: 10, producer: "a", dropped: 5 },
      { step: 30, producer: "a", dropped: 7 },
    ],
  });
});

test("a batch that does not fit is refused, and the others are stored", async () => {
  const writer = await RunWriter.open(scratch(), VECTOR);
  const good = writer.append(batch());
  const refused = (change: object) => expect(writer.append({ ...batch(), ...change })).rejects;
  await refused({ observations: [new Float32Array(39)] }).toThrow("needs 40 values in observations, but has 39");
  await refused({ observations: [new Int32Array(40)] }).toThrow("needs float32 observations");
  await refused({ outputs: { probs: new Float32Array(30) } }).toThrow("probs has 3 values a step, but this run has 2");
  const finals = { rows: Uint32Array.of(10), observations: [new Float32Array(4)] };
  await refused({ finals }).toThrow("has row 10");
  await good;
  await writer.close();
  expect(writer.count).toBe(10);
  const other = RunWriter.open(writer.folder, { ...VECTOR, observation_space: box([5]) });
  await expect(other).rejects.toThrow(/another observation_space.*\[4\].*\[5\]/);
});

test("a run has one writer, unless the other has long been silent", async () => {
  const writer = await RunWriter.open(scratch(), VECTOR);
  await expect(RunWriter.open(writer.folder)).rejects.toThrow(`is being written by process ${process.pid}`);
  await writer.close();
  const foreign = join(writer.folder, ".lock-1-1-ab@elsewhere");
  writeFileSync(foreign, "");
  await expect(RunWriter.open(writer.folder)).rejects.toThrow("process 1 on elsewhere");
  utimesSync(foreign, 0, 0);
  await (await RunWriter.open(writer.folder)).close();
  expect(readdirSync(writer.folder)).toEqual(["run.json", "steps"]);
});

test("a writer that has lost its lock stops", async () => {
  const writer = await RunWriter.open(scratch(), VECTOR);
  for (const name of readdirSync(writer.folder)) if (name.startsWith(".lock")) rmSync(join(writer.folder, name));
  await expect(writer.append(batch())).rejects.toThrow("another writer has it");
  await writer.close();
  expect(segmentsIn(writer.folder)).toEqual([]);
});

test("at its budget a run refuses steps and deletes nothing, and a refused batch is not skipped", async () => {
  const writer = await RunWriter.open(scratch(), VECTOR, { budget: 1000 });
  const from = (sequence: number) => writer.append(batch(sequence), { producer: "a", sequence });
  await from(1);
  await expect(from(2)).rejects.toMatchObject({ code: "limit", message: expect.stringContaining("disk budget") });
  await expect(from(3)).rejects.toMatchObject({ code: "limit" });
  expect(await from(1)).toBeUndefined();
  await writer.reportDropped("a", 20);
  expect([await writer.resume("a"), writer.dropped]).toEqual([1, 20]);
  await writer.close();
  expect(await storedRows(await RunReader.open(writer.folder))).toEqual(rowsOf(batch(1)));
});

test("a reader sees each step once while the writer appends and merges", async () => {
  const writer = await RunWriter.open(scratch(), VECTOR);
  const [follower, laggard] = [await RunReader.open(writer.folder), await RunReader.open(writer.folder)];
  const [expected, followed] = [[], []] as object[][];
  for (let seed = 0; seed < 80; seed++) {
    expected.push(...rowsOf(batch(seed)));
    await writer.append(batch(seed));
    followed.push(...(await storedRows(follower, follower.count, await follower.refresh())));
    if (seed === 4) await laggard.refresh();
  }
  expect(segmentsIn(writer.folder).length).toBeLessThan(60);
  await writer.close();
  expect(segmentsIn(writer.folder)).toHaveLength(1);
  expect(followed).toEqual(expected);
  expect(await storedRows(laggard)).toEqual(expected.slice(0, 50));
  await expect(laggard.step(800)).rejects.toThrow("step 800 is out of range: the run has steps 0 to 799");
});

test("a merge in the middle of one read repeats nothing", async () => {
  const writer = await RunWriter.open(scratch(), VECTOR);
  const batches = Array.from({ length: 12 }, (_, seed) => batch(seed));
  for (const steps of batches) await writer.append(steps);
  const rows = [];
  for await (const steps of (await RunReader.open(writer.folder)).read()) {
    rows.push(...rowsOf(steps));
    await writer.close();
  }
  expect(rows).toEqual(batches.flatMap(rowsOf));
});

/** Three segments of ten steps, as a killed writer leaves them, and the same run after merging. */
async function unmerged() {
  const [writer, run] = [await RunWriter.open(scratch(), VECTOR), scratch()];
  for (const seed of [0, 1, 2]) await writer.append(batch(seed), { producer: "a", sequence: seed });
  cpSync(writer.folder, run, { recursive: true, filter: (path) => !path.includes(".lock") });
  await writer.close();
  return { run, merged: writer.folder };
}

test("a merge that was cut short repeats nothing, and the next writer clears up", async () => {
  const { run, merged } = await unmerged();
  cpSync(merged, run, { recursive: true });
  rmSync(join(run, "steps", segmentsIn(run)[0]));
  writeFileSync(join(run, "steps", ".half.tmp"), "half");
  expect(await storedRows(await RunReader.open(run))).toEqual([0, 1, 2].flatMap((seed) => rowsOf(batch(seed))));
  await (await RunWriter.open(run)).close();
  expect(readdirSync(join(run, "steps"))).toEqual(readdirSync(join(merged, "steps")));
});

const DAMAGE = {
  "a flipped bit": (path: string) =>
    writeFileSync(
      path,
      readFileSync(path).map((byte, i) => byte ^ Number(i === 2500)),
    ),
  "a lost tail": (path: string) => writeFileSync(path, readFileSync(path).subarray(0, 100)),
  zeros: (path: string) => writeFileSync(path, readFileSync(path).fill(0)),
  deletion: (path: string) => rmSync(path),
};

test.each(Object.entries(DAMAGE))("%s costs only that segment's steps", async (kind, damage) => {
  const { run } = await unmerged();
  const name = segmentsIn(run)[1];
  damage(join(run, "steps", name));
  const writer = await RunWriter.open(run);
  await writer.append(batch(3));
  await writer.close();

  const heard: string[] = [];
  const reader = await RunReader.open(run, { onDamage: ({ message }) => heard.push(message) });
  expect((await all(reader.read())).map(({ first }) => first)).toEqual([0, 20]);
  expect(await storedRows(reader)).toEqual([0, 2, 3].flatMap((seed) => rowsOf(batch(seed))));
  expect(heard).toEqual([expect.stringContaining("steps 10 to 19 cannot be read")]);
  await expect(reader.step(15)).rejects.toThrow(kind === "deletion" ? "is missing" : `${name} is damaged`);
});

test.each(["zeros", "deletion"])(
  "%s in the last segment is noticed, and numbering carries on after it",
  async (kind) => {
    const { run } = await unmerged();
    DAMAGE[kind](join(run, "steps", segmentsIn(run)[2]));
    const heard: string[] = [];
    const reader = await RunReader.open(run, { onDamage: ({ message }) => heard.push(message) });
    expect([reader.count, (await storedRows(reader)).length]).toEqual([30, 20]);
    expect(heard).toEqual([expect.stringContaining("steps 20 to 29 cannot be read")]);
    const writer = await RunWriter.open(run);
    expect(await writer.resume("a")).toBe(1);
    expect((await writer.append(batch()))!.first).toBe(30);
    await writer.close();
  },
);

test("policies are thinned evenly, by count and by bytes", async () => {
  const run = scratch();
  for (let version = 0; version < 100; version++)
    await storePolicy(run, version, new Uint8Array(10), { count: 8, bytes: 99 });
  const kept = await listPolicies(run);
  expect([kept.length, kept[0], kept[7]]).toEqual([8, 0, 99]);
  expect(Math.max(...kept.slice(1).map((version, i) => version - kept[i]))).toBeLessThanOrEqual(32);
  await storePolicy(run, 100, new Uint8Array(80), { count: 8, bytes: 99 });
  expect(await listPolicies(run)).toEqual([0, 100]);
});

test("a folder that is no run, or a run of a later format, is named", async () => {
  const folder = scratch();
  await expect(RunReader.open(folder)).rejects.toThrow("is not a run");
  writeFileSync(join(folder, "run.json"), JSON.stringify({ format: 2, ...VECTOR }));
  await expect(RunReader.open(folder)).rejects.toThrow("it has format 2, and this release reads format 1");
});
