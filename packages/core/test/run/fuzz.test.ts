// Whatever is done to a file, reading it either works or fails with one clear line.

import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ElsewiseError } from "@elsewise/client";
import fc from "fast-check";
import { expect, test } from "vitest";
import { importRun } from "../../src/run/import/index.ts";
import { RunReader } from "../../src/run/index.ts";
import { readQueries } from "../../src/run/queries.ts";
import { floats, npy, npz, spool } from "./recordings.ts";
import { all, scratch } from "./steps.ts";

const RUNS = Number(process.env.FUZZ_RUNS ?? 80);
const PIECES = [
  '"',
  ",",
  ";",
  "\n",
  "[",
  "]",
  "{",
  "}",
  "[]",
  "{}",
  "null",
  "-",
  "9",
  "0",
  "1e999",
  "NaN",
  ".",
  "(",
  "x",
];
const edit = fc.tuple(
  fc.nat(),
  fc.nat(3),
  fc.oneof(
    fc.constantFrom("", ...PIECES).map((piece) => Buffer.from(piece)),
    fc.uint8Array({ maxLength: 3 }),
  ),
);
const mutated = (sample: Uint8Array | string) =>
  fc.array(edit, { minLength: 1, maxLength: 3 }).map((edits) =>
    edits.reduce((bytes, [position, removed, inserted]) => {
      const at = position % bytes.length;
      return Buffer.concat([
        bytes.subarray(0, at),
        inserted,
        bytes.subarray(at + (removed === 3 ? inserted.length : removed)),
      ]);
    }, Buffer.from(sample)),
  );

const observations = npy(">i8", [2, 2, 2], new BigInt64Array(8), true);
const names = npy("<U1", [1], Uint32Array.of(97));
const line = '{"obs": {"a": [[1, 0], [0, 1]], "b": 2}, "action": 1, "probs": [0.5, 0.5], "done": true, "episode": 1}\n';
const FILES = {
  "zip.npz": mutated(npz({ observations, value: floats([1, 2]) })),
  "header.npz": mutated(observations).map((observations) => npz({ observations })),
  "names.npz": mutated(names).map((feature_names) => npz({ observations, feature_names })),
  "a.csv": mutated('x,sky,action,q,done,caption\n1.5,sun,0,"[1, 2]",0,hi\n2,rain,1,"[3 4]",1,\n'),
  "a.jsonl": mutated(line + line),
  "a.elsewise": mutated(spool().bytes),
  "queries.jsonl": mutated('{"step": 1, "goals": [{"outcome": "value", "direction": "up"}], "one_way": {"a": "up"}}\n'),
};

test.each(Object.entries(FILES))("%s", async (name, contents) => {
  const property = fc.asyncProperty<[Uint8Array]>(contents, async (bytes) => {
    const folder = scratch();
    const [path, run] = [join(folder, name), join(folder, "run")];
    writeFileSync(path, bytes);
    const failure = await (name === "queries.jsonl" ? readQueries(path) : importRun([path], run)).then(
      () => undefined,
      (error) => error,
    );
    if (failure) {
      if (!(failure instanceof ElsewiseError)) throw failure;
      expect([failure.message.startsWith(path), readdirSync(folder)]).toEqual([true, [name]]);
    } else if (name !== "queries.jsonl") {
      const reader = await RunReader.open(run);
      expect((await all(reader.read())).reduce((sum, { count }) => sum + count, 0)).toBe(reader.count);
    }
  });
  await fc.assert(property, { seed: 3, numRuns: RUNS });
});
