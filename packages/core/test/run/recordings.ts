// Writes recordings for the tests of import, and imports them.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { encodeMessage } from "@elsewise/client";
import { layoutOf } from "@elsewise/gym";
import { zipSync } from "fflate";
import { type ImportOptions, importRun } from "../../src/run/import/index.ts";
import { joinSteps, RunReader } from "../../src/run/index.ts";
import { all, makeSteps, scratch, VECTOR } from "./steps.ts";

export function npy(descr: string, shape: number[], data: ArrayBufferView, fortran = false) {
  const header = `{'descr': '${descr}', 'fortran_order': ${fortran ? "True" : "False"}, 'shape': (${shape},), }\n`;
  const start = Buffer.from(`\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}`, "latin1");
  return Buffer.concat([start, new Uint8Array(data.buffer, data.byteOffset, data.byteLength)]);
}

export const floats = (values: number[], ...shape: number[]) =>
  npy("<f4", shape.length > 0 ? shape : [values.length], Float32Array.from(values));

export function npz(arrays: Record<string, Uint8Array>, level: 0 | 6 = 6) {
  const files = Object.fromEntries(Object.entries(arrays).map(([name, bytes]) => [`${name}.npy`, bytes]));
  return zipSync(files, { level, mtime: "2020-01-01" });
}

export function file(name: string, contents: string | Uint8Array) {
  const path = join(scratch(), name);
  writeFileSync(path, contents);
  return path;
}

export async function imported(name: string, contents: string | Uint8Array, options: ImportOptions = {}) {
  const [run, warnings] = [join(scratch(), "run"), [] as string[]];
  await importRun([file(name, contents)], run, { ...options, onWarning: (message) => warnings.push(message) });
  const reader = await RunReader.open(run);
  return { reader, spec: reader.spec, steps: joinSteps(await all(reader.read())), warnings };
}

/** What a producer with no server leaves behind: two batches, one of them twice, a policy and some dropped steps. */
export function spool() {
  const batches = [1, 2].map((seed) => makeSteps(layoutOf(VECTOR.observation_space), 10, seed));
  const messages = [
    { type: "open", id: 1, run: "run", producer: "p", spec: VECTOR },
    { type: "steps", seq: 1, steps: batches[0] },
    { type: "steps", seq: 1, steps: batches[0] },
    { type: "policy", id: 2, version: 2, onnx: Uint8Array.of(1, 2, 3) },
    { type: "steps", seq: 2, dropped: 4, steps: batches[1] },
    { type: "finish", id: 3, dropped: 6 },
  ];
  return { batches, bytes: Buffer.concat(messages.map((message) => encodeMessage(message))) };
}
