// Makes a run from files. It is built under a hidden name and renamed when whole, so a failure leaves nothing.

import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { ElsewiseError, type RunSpec } from "@elsewise/client";
import { codeOf, namesIn, syncFolder, temporaryName } from "../files.ts";
import { readText, sizeOf } from "../text.ts";
import { RunWriter } from "../writer.ts";
import { convert } from "./convert.ts";
import { type ImportOptions, type Recording, refuse } from "./source.ts";
import { recordingOf } from "./table.ts";

export interface ImportControl {
  /** `share` runs from 0 to 1. */
  onProgress?(share: number): void;
  /** Hears of what was left out. */
  onWarning?(message: string): void;
  signal?: AbortSignal;
}

const csv = async (path: string, options: ImportOptions): Promise<Recording> =>
  recordingOf((await import("./csv.ts")).csvTable(await readText(path), options), options);
const jsonl = async (path: string, options: ImportOptions): Promise<Recording> =>
  recordingOf((await import("./jsonl.ts")).jsonlTable(path, await readText(path)), options);
const npz = async (path: string): Promise<Recording> => (await import("./npz.ts")).openNpz(path);
const READERS = new Map(Object.entries({ ".npz": npz, ".csv": csv, ".tsv": csv, ".jsonl": jsonl, ".ndjson": jsonl }));

/** The files' steps follow one another in the run, so their spaces must be the same. */
export async function importRun(
  paths: string[],
  out: string,
  options: ImportOptions & ImportControl = {},
): Promise<void> {
  const taken = new ElsewiseError("bad_input", `${out} already exists: choose another folder, or delete it first`);
  if ((await namesIn(out).catch(() => [out])).length > 0) throw taken;
  for (const path of paths) await sizeOf(path);
  const folder = temporaryName(resolve(out));
  await mkdir(folder, { recursive: true });
  try {
    for (const [i, path] of paths.entries()) {
      const onProgress = (share: number): void => {
        options.signal?.throwIfAborted();
        options.onProgress?.((i + share) / paths.length);
      };
      await importFile(path, folder, String(i), { ...options, onProgress }).catch((error) => {
        if (!(error instanceof ElsewiseError) || error.message.includes(path)) throw error;
        throw new ElsewiseError(error.code, `${path}: ${error.message.replaceAll(folder, out)}`, { cause: error });
      });
    }
    await rename(folder, out).catch((error) =>
      Promise.reject(/NOTEMPTY|EXIST/.test(codeOf(error) ?? "") ? taken : error),
    );
    await syncFolder(dirname(folder));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function importFile(
  path: string,
  folder: string,
  producer: string,
  options: ImportOptions & ImportControl,
): Promise<void> {
  const extension = extname(path).toLowerCase();
  const open = (spec: RunSpec): Promise<RunWriter> => RunWriter.open(folder, spec, { budget: Infinity });
  const read = READERS.get(extension) ?? refuse(`only .npz, .csv, .jsonl and .elsewise files can be imported`);
  const recording = await read(path, options);
  try {
    const { spec, rows, ignored, batches } = await convert(recording, options);
    if (ignored.length > 0) options.onWarning?.(`${path}: not used: ${ignored.join(", ")}`);
    const writer = await open(spec);
    try {
      // The next batch is read while the last is written.
      let [writing, done]: [Promise<unknown>, number] = [Promise.resolve(), 0];
      for await (const steps of batches) {
        await writing;
        options.onProgress?.(done / rows);
        (writing = writer.append(steps, { producer, sequence: (done += steps.count) })).catch(() => undefined);
      }
      await writing;
    } finally {
      await writer.close();
    }
  } finally {
    recording.close?.();
  }
}
