// Writes recordings for the tests of import, and imports them.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { type ImportOptions, importRun } from "../../src/run/import/index.ts";
import { joinSteps, RunReader } from "../../src/run/index.ts";
import { all, scratch } from "./steps.ts";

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
