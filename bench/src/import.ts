// Importing a recording with the command, and reading the run back. NumPy and pyarrow do the same work beside it:
// the same .npz into a synced Arrow file with LZ4, and back to arrays.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type ReadOptions, RunReader } from "@elsewise/core/run";
import { createRandom } from "@elsewise/gym";
import { zipSync } from "fflate";
import type { Figure } from "./figure.ts";
import { playing, SCREENS } from "./serving/pong.ts";
import { inTemporaryFolder } from "./serving/process.ts";
import { elsewise, milliseconds, python } from "./timing.ts";

const CASES = [
  { name: "vector", shape: [4], things: 0, steps: 100_000 },
  { name: "12×12", shape: [12, 12, 4], things: 8, steps: 50_000 },
  { name: "64×64", shape: [64, 64, 3], things: 60, steps: 4000 },
  { name: `Atari ${SCREENS[0].name}`, shape: SCREENS[0].shape, steps: 2000 },
];

/** Each side's best counts. */
const READS = 3;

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
def read():
    start = time.perf_counter()
    reader = pa.ipc.open_file(sys.argv[1])
    for i in range(reader.num_record_batches): reader.get_batch(i)
    return time.perf_counter() - start
print(min(read() for _ in range(${READS})))`;

export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const { name, shape, things, steps: usual } of CASES) {
    for (const steps of [usual, 10 * usual]) {
      await inTemporaryFolder(async (folder) => {
        const [file, out, arrow] = ["recording.npz", "run", "peer.arrow"].map((name) => join(folder, name));
        const add = (work: string, value: number, peer?: number): void => {
          const figure = { name: `${work}, ${name}, ${steps} steps`, value, unit: "s" };
          figures.push(peer === undefined ? figure : { ...figure, peer: { name: "NumPy + pyarrow", value: peer } });
        };
        const read = (options: ReadOptions): Promise<number> => readingSeconds(out, steps, options);
        writeFileSync(file, recording(shape, things, steps));
        const importing = await seconds(() => elsewise("import", file, "--out", out));
        add("import (command)", importing, await seconds(() => python(["-c", PEER_IMPORT, file, arrow])));
        const peer = Number((await python(["-c", PEER_READ, arrow])).stdout);
        add("read a run (library)", await read({}), peer);
        add("read a run into reused memory (library)", await read({ reuse: true }), peer);
        add("read a run without observations (library)", await read({ observations: false }));
      });
    }
  }
  return figures;
}

const seconds = async (work: () => Promise<unknown>): Promise<number> => (await milliseconds(work)) / 1000;

async function readingSeconds(run: string, steps: number, options: ReadOptions): Promise<number> {
  const read = async (): Promise<void> => {
    let count = 0;
    for await (const batch of (await RunReader.open(run)).read(0, steps, options)) count += batch.count;
    if (count !== steps) throw new Error(`${count} of ${steps} steps came back`);
  };
  let best = Infinity;
  for (let i = 0; i < READS; i++) best = Math.min(best, await seconds(read));
  return best;
}

/** A compressed .npz of random vectors, of grids with so many things in each, or else of Pong. */
function recording(shape: number[], things: number | undefined, steps: number): Uint8Array {
  const random = createRandom(steps);
  const size = shape.reduce((product, length) => product * length);
  const floats = (length: number): Float32Array => new Float32Array(length).map(random.normal);
  const scattered = (count: number): Uint8Array => {
    const grids = new Uint8Array(steps * size);
    for (let i = 0; i < steps * count; i++) grids[Math.floor(i / count) * size + random.integer(size)] = 1;
    return grids;
  };
  const pong = (): Uint8Array => playing(SCREENS[0])(steps).observations[0] as Uint8Array;
  const observations = things === undefined ? pong() : things > 0 ? scattered(things) : floats(steps * size);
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
