import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { box, discrete, multiDiscrete } from "@elsewise/gym";
import { expect, test } from "vitest";
import { importRun } from "../../src/run/import/index.ts";
import { RunReader } from "../../src/run/index.ts";
import { file, floats, imported, npy, npz } from "./recordings.ts";
import { scratch } from "./steps.ts";

const range = (length: number) => Array.from({ length }, (_, i) => i);
const observations = floats(range(8), 4, 2);
const load = (arrays: object, options = {}) => imported("a.npz", npz({ observations, ...arrays }), options);
const text = (...names: string[]) =>
  npy("|S8", [names.length], Buffer.from(names.map((name) => name.padEnd(8, "\0")).join("")));

test("D4RL's names, with final observations from the next ones", async () => {
  const { spec, steps, warnings } = await load(
    {
      next_observations: floats(
        range(8).map((x) => x + 10),
        4,
        2,
      ),
      actions: floats([0.5, 1, -1, 0], 4, 1),
      rewards: floats([1, 2, 3, 4], 4, 1),
      terminals: floats([0, 1, 0, 0]),
      timeouts: floats([0, 0, 0, 1]),
      "infos/goal": npy("|O", [4], Buffer.from("a pickle")),
    },
    { envId: "Walk-v0", actionRange: [-1, 1] },
  );
  expect(spec).toEqual({
    env_id: "Walk-v0",
    observation_space: box([2]),
    action_space: box([1], { low: -1, high: 1 }),
  });
  expect([...steps.episodes, ...steps.times]).toEqual([0, 0, 1, 1, 0, 1, 0, 1]);
  expect(steps.finals).toEqual({ rows: Uint32Array.of(1, 3), observations: [Float32Array.of(12, 13, 16, 17)] });
  expect(warnings).toEqual([expect.stringContaining("not used: infos/goal")]);
});

test("the buffers of Stable-Baselines3, with an axis for environments", async () => {
  const buffer = { obs: floats(range(24), 3, 2, 4), actions: floats([0, 1, 1, 0, 2, 0], 3, 2, 1) };
  const starts = { episode_starts: floats([1, 1, 0, 1, 0, 0], 3, 2), values: floats(range(6), 3, 2) };
  const { spec, steps } = await imported("rollout.npz", npz({ ...buffer, ...starts }));
  expect(spec).toEqual({ observation_space: box([4]), action_space: discrete(3) });
  expect([[...steps.episodes], [...steps.times]]).toEqual([
    [0, 1, 0, 2, 0, 2],
    [0, 0, 1, 0, 2, 1],
  ]);
  expect([...steps.outputs.value!]).toEqual(range(6));

  const ends = { dones: floats([1, 1, 0, 0, 0, 0], 3, 2), timeouts: floats([0, 1, 0, 0, 0, 0], 3, 2) };
  const replay = (await imported("replay.npz", npz({ ...buffer, ...ends }))).steps;
  expect([...replay.terminations.slice(0, 2), ...replay.truncations.slice(0, 2)]).toEqual([1, 0, 0, 1]);
});

test("byte order, Fortran order, halves and 64-bit integers", async () => {
  const swapped = Buffer.from(Int16Array.of(1, 3, 5, -7, 2, 4, 6, 8).buffer).swap16();
  const { steps } = await load({
    observations: npy(">i2", [4, 2], swapped, true),
    value: npy("<f2", [4], Uint16Array.of(0x3c00, 0xc100, 0x0001, 0x7c00)),
    rewards: npy("<i8", [4], BigInt64Array.of(-1n, 2n ** 40n, 0n, 1n)),
  });
  expect(steps.observations).toEqual([Int16Array.of(1, 2, 3, 4, 5, 6, -7, 8)]);
  expect([...steps.outputs.value!, ...steps.rewards!]).toEqual([1, -2.5, 2 ** -24, Infinity, -1, 2 ** 40, 0, 1]);
});

test("a Dict, layers first, categories, factored actions and the user's own outcomes", async () => {
  const arrays = {
    "observations/map": npy("|u1", [2, 2, 3, 3], new Uint8Array(36)),
    "observations/room": npy("<i4", [2], Int32Array.of(4, 9)),
    feature_names: text("unit", "health", "room"),
    actions: floats([0, 1, 0, 0], 2, 2),
    logits: floats(range(10), 2, 5),
    Phase: floats([1, 2]),
    captions: text("", "stuck"),
  };
  const options = {
    channels: "first" as const,
    categorical: ["unit", "phase"],
    outcomes: ["phase"],
    actionSizes: [2, 3],
  };
  const { reader, spec, steps } = await imported("a.npz", npz(arrays), options);
  expect(reader.layout.leaves.map(({ features }) => features)).toEqual([
    [
      { name: "unit", categorical: true },
      { name: "health", categorical: false },
    ],
    [{ name: "room", categorical: true }],
  ]);
  expect(spec).toMatchObject({ action_space: multiDiscrete([2, 3]), outcomes: [{ name: "Phase", categorical: true }] });
  expect([steps.custom, steps.captions]).toEqual([{ Phase: Float64Array.of(1, 2) }, [null, "stuck"]]);
});

test.each([
  [{ rewards: floats([1, 2, 3]) }, "rewards has 3 rows, but observations has 4"],
  [{ probs: floats([1, 0, 0.5, 0.4, 1, 0, 1, 0], 4, 2) }, /probs must .* in row 1 they sum to 0.9/],
  [{ probs: floats([1, 0, 2, -1, 1, 0, 1, 0], 4, 2) }, "they include -1"],
  [{ q: floats(range(8), 4, 2), actions: floats([0, 1, 2, 0]) }, "actions in row 2 is 2, but the choices are 0 to 1"],
  [{ q: floats(range(8), 4, 2), logits: floats(range(12), 4, 3) }, "q has 2 columns, but logits has 3"],
  [{ value: floats(range(12), 4, 3) }, "value needs one value a step, but has the shape (4, 3)"],
  [{ dones: floats([0, 2, 0, 0]) }, "dones in row 1 must be true or false, but is 2"],
  [{ obs: observations }, "both observations and obs would be the observations"],
  [{ feature_names: text("a") }, "1 feature names for 2 features"],
  [{ observations: npy("|O", [4], Buffer.from("a pickle")) }, "observations holds pickled objects"],
  [{ observations: npy("<c8", [1], new Uint8Array(8)) }, "the dtype c8"],
  [{ observations: npy("<f4", [1e9, 4], new Uint8Array(8)) }, "do not fit the shape (1000000000, 4)"],
  [{ observations: npy("<i8", [1], BigInt64Array.of(2n ** 60n)) }, "beyond ±2^53"],
  [{ observations: floats([], 0, 4) }, "holds no steps"],
])("a faulty file is refused by name (%#)", async (arrays, message) => {
  await expect(load(arrays)).rejects.toThrow(message);
});

test("a failed import leaves nothing, and an existing run is never overwritten", async () => {
  const damaged = npz({ observations }, 0);
  damaged[Buffer.from(damaged).indexOf("PK\x01\x02") - 1] ^= 1;
  const [out, good] = [join(scratch(), "run"), file("a.npz", npz({ observations }))];
  await expect(importRun([file("a.npz", damaged)], out)).rejects.toThrow("a.npz: observations is damaged");
  await expect(importRun([good], out, { signal: AbortSignal.abort() })).rejects.toThrow("aborted");
  expect(readdirSync(dirname(out))).toEqual([]);
  await importRun([good, good], out);
  await expect(importRun([good], out)).rejects.toThrow("already exists");
  const reader = await RunReader.open(out);
  expect([reader.count, (await reader.summary()).episodes]).toEqual([8, 2]);
});

const CASES = join(import.meta.dirname, "../../../../../shared/cases");

test("a recording of a real agent imports with no options", async ({ skip }) => {
  skip(!existsSync(CASES), "there is no ../shared folder");
  const out = join(scratch(), "run");
  await importRun([join(CASES, "canniballs/recording.npz")], out);
  const { count, layout, spec } = await RunReader.open(out);
  expect([count, spec.action_space]).toEqual([100_023, discrete(4)]);
  expect(layout.leaves[0].features.map(({ name }) => name)).toEqual(["player", "threat", "prey", "wall"]);
});
