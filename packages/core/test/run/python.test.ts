// Against the real NumPy and pyarrow. `.ci/pyarrow` installs them and runs this.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importRun } from "../../src/run/import/index.ts";
import { RunWriter } from "../../src/run/index.ts";
import { makeSteps, MIXED, scratch } from "./steps.ts";

const PYTHON = process.env.PYARROW_PYTHON;
const PRELUDE = "import json, numpy as np, pyarrow.dataset as ds\n";
const python = (cwd: string, script: string) =>
  execFileSync(PYTHON!, ["-c", PRELUDE + script], { cwd, encoding: "utf8" });

test.skipIf(!PYTHON)("pyarrow reads a run as it is, with columns that its first steps lack", async () => {
  const writer = await RunWriter.open(scratch(), MIXED);
  const early = makeSteps(writer.layout, 20, 1, {});
  const late = makeSteps(writer.layout, 30, 2, { outputs: true, captions: true, custom: ["health"] });
  await writer.append(early);
  await writer.append(late);
  const script = `
table = ds.dataset("steps", format="arrow").to_table()
table.validate(full=True)
print(json.dumps(table.select(["step", "observation.map", "final.gear", "mask", "caption"]).to_pydict()))`;
  const unmerged = python(writer.folder, script);
  await writer.close();
  expect(python(writer.folder, script)).toBe(unmerged);
  const table = JSON.parse(unmerged);
  expect(table.step).toEqual([...Array(50).keys()]);
  expect(table["observation.map"].flat()).toEqual([...early.observations[2], ...late.observations[2]]);
  expect(table["final.gear"].filter(Boolean).flat()).toEqual(
    [early, late].flatMap(({ finals }) => [...finals!.observations[1]]),
  );
  expect(table.mask.flat()).toEqual([...Array(20).fill(null), ...late.outputs.mask!]);
  expect(table.caption.slice(20)).toEqual(late.captions);
});

test.skipIf(!PYTHON)("what NumPy saves comes back equal, in every dtype, byte order and memory order", async () => {
  const folder = scratch();
  const cases = `
kinds = [order + kind for kind in "b1 i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split() for order in "<>"]
def make(i):
    values = (np.random.default_rng(i).normal(size=(9, 5, 6, 2)) * 40).astype("f8" if "f" in kinds[i] else "i8")
    return np.asarray(np.abs(values) if "u" in kinds[i] else values, order="CFF"[i % 3]).astype(kinds[i])
`;
  python(
    folder,
    `${cases}
for i in range(24):
    (np.savez if i % 5 < 2 else np.savez_compressed)(f"{i}.npz", observations=make(i), feature_names=["θ", "b"])`,
  );
  for (let i = 0; i < 24; i++) await importRun([join(folder, `${i}.npz`)], join(folder, String(i)));
  const verdicts = python(
    folder,
    `${cases}
for i in range(24):
    stored = ds.dataset(f"{i}/steps", format="arrow").to_table()["observation"].to_pylist()
    names = json.load(open(f"{i}/run.json", encoding="utf8"))["observation_space"]["features"]
    print(np.array_equal(np.reshape(stored, (9, 5, 6, 2)), make(i)) and names == [{"name": "θ"}, {"name": "b"}])`,
  );
  expect(verdicts).toBe("True\n".repeat(24));
});
