// Importing a recording with the command, and reading the run back. With BENCH_PYTHON naming a Python that has NumPy
// and pyarrow, that does the same work beside it: the same .npz into a synced Arrow file with LZ4, and back to arrays.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { RunReader } from "@elsewise/core/run";
import { createRandom } from "@elsewise/gym";
import { zipSync } from "fflate";
import type { Figure } from "./figure.ts";

const COMMAND = fileURLToPath(import.meta.resolve("@elsewise/recorder/bin/elsewise.js"));
const CASES = [
  { name: "vector", shape: [4], things: 0, steps: 100_000 },
  { name: "12×12", shape: [12, 12, 4], things: 8, steps: 50_000 },
  { name: "64×64", shape: [64, 64, 3], things: 60, steps: 4000 },
];

const PEER_IMPORT = `
import os, sys, numpy as np, pyarrow as pa
def column(a):
    flat = pa.array((a.view("u1") if a.dtype == bool else a).ravel())
    return flat if a.ndim == 1 else pa.FixedSizeListArray.from_arrays(flat, a[0].size)
table = pa.table({name: column(a) for name, a in np.load(sys.argv[1]).items()})
with open(sys.argv[2], "wb") as file:
    with pa.ipc.new_file(file, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
        writer.write_table(table, 4096)
    file.flush(); os.fsync(file.fileno())`;
const PEER_READ = `
import sys, time, pyarrow as pa
start = time.perf_counter()
reader = pa.ipc.open_file(sys.argv[1])
for i in range(reader.num_record_batches): reader.get_batch(i)
print(time.perf_counter() - start)`;

export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  const python = process.env.BENCH_PYTHON;
  for (const { name, shape, things, steps: usual } of CASES) {
    for (const steps of [usual, 10 * usual]) {
      const folder = mkdtempSync(join(tmpdir(), "elsewise-"));
      const [file, out, arrow] = ["recording.npz", "run", "peer.arrow"].map((name) => join(folder, name));
      const add = (work: string, value: number, peer?: number): void => {
        const figure = { name: `${work}, ${name}, ${steps} steps`, value, unit: "s" };
        figures.push(peer === undefined ? figure : { ...figure, peer: { name: "NumPy + pyarrow", value: peer } });
      };
      const read = (observations: boolean): Promise<number> =>
        seconds(async () => {
          let count = 0;
          for await (const batch of (await RunReader.open(out)).read(0, steps, { observations })) count += batch.count;
          if (count !== steps) throw new Error(`${count} of ${steps} steps came back`);
        });
      try {
        writeFileSync(file, recording(shape, things, steps));
        add(
          "import (command)",
          await seconds(() => execFileSync(process.execPath, [COMMAND, "import", file, "--out", out])),
          python ? await seconds(() => execFileSync(python, ["-c", PEER_IMPORT, file, arrow])) : undefined,
        );
        const peer = python ? Number(execFileSync(python, ["-c", PEER_READ, arrow], { encoding: "utf8" })) : undefined;
        add("read a run (library)", await read(true), peer);
        add("read a run without observations (library)", await read(false));
      } finally {
        rmSync(folder, { recursive: true });
      }
    }
  }
  return figures;
}

async function seconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** A compressed .npz of random vectors, or of grids with so many things in each. */
function recording(shape: number[], things: number, steps: number): Uint8Array {
  const random = createRandom(steps);
  const size = shape.reduce((product, length) => product * length);
  const floats = (length: number): Float32Array => new Float32Array(length).map(random.normal);
  const observations = things > 0 ? new Uint8Array(steps * size) : floats(steps * size);
  for (let i = 0; i < steps * things; i++) observations[Math.floor(i / things) * size + random.integer(size)] = 1;
  const npy = (values: Uint8Array | Float32Array, ...row: number[]): Uint8Array => {
    const descr = values instanceof Uint8Array ? "|u1" : "<f4";
    const header = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${steps}, ${row})}`.padEnd(117);
    return Buffer.concat([Buffer.from(`\x93NUMPY\x01\0\x76\0${header}\n`, "latin1"), new Uint8Array(values.buffer)]);
  };
  const arrays = {
    "observations.npy": npy(observations, ...shape),
    "actions.npy": npy(new Uint8Array(steps).map(() => random.integer(2))),
    "rewards.npy": npy(floats(steps)),
    "terminations.npy": npy(new Uint8Array(steps).map(() => Number(random.uniform() < 0.01))),
    "value.npy": npy(floats(steps)),
    "logits.npy": npy(floats(2 * steps), 2),
  };
  return zipSync(arrays, { level: 1 });
}
