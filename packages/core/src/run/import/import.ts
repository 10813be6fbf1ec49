// Makes a run from files. It is built under a hidden name and renamed when whole, so a failure leaves nothing.

import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { ElsewiseError } from "@elsewise/client";
import { codeOf, namesIn, syncFolder, temporaryName } from "../files.ts";
import { FileError, readText, sizeOf } from "../text.ts";
import { convert } from "./convert.ts";
import { Destination } from "./destination.ts";
import { type ImportOptions, type Recording, refuse } from "./source.ts";
import { recordingOf } from "./table.ts";

export interface ImportControl {
  /** `share` runs from 0 to 1. */
  onProgress?(share: number): void;
  /** Hears of what was left out. */
  onWarning?(message: string): void;
  signal?: AbortSignal;
}

const DESCRIBING: (keyof ImportOptions)[] = [
  "envId",
  "channels",
  "features",
  "featureNames",
  "actionNames",
  "categorical",
  "outcomes",
  "actionSizes",
  "actionRange",
];

/** The files' steps follow one another in the run, so their spaces must be the same. */
export async function importRun(
  paths: string[],
  out: string,
  options: ImportOptions & ImportControl = {},
): Promise<void> {
  const taken = new ElsewiseError("bad_input", `${out} already exists: choose another folder, or delete it first`);
  if (existsSync(out) && (await namesIn(out).catch(() => [out])).length > 0) throw taken;
  for (const path of paths) await sizeOf(path);
  const folder = temporaryName(resolve(out));
  await mkdir(folder, { recursive: true });
  let done = 0;
  const onProgress = (share: number): void => {
    options.signal?.throwIfAborted();
    options.onProgress?.((done + share) / paths.length);
  };
  const destination = new Destination(folder, onProgress, (message) =>
    options.onWarning?.(`${paths[done]}: ${message}`),
  );
  try {
    for (const path of paths) {
      await importFile(path, `file ${done + 1}`, destination, options)
        .then(() => destination.flush())
        .catch((error) => {
          if (!(error instanceof ElsewiseError) || error instanceof FileError) throw error;
          throw new ElsewiseError(error.code, `${path}: ${error.message}`, { cause: error });
        });
      done++;
    }
    if ((await destination.close()) === 0) refuse(`${paths.join(", ")}: there are no steps`);
    await rename(folder, out).catch((error) =>
      Promise.reject(/NOTEMPTY|EXIST/.test(codeOf(error) ?? "") ? taken : error),
    );
    await syncFolder(dirname(folder));
  } finally {
    await destination.close();
    await rm(folder, { recursive: true, force: true });
  }
}

async function importFile(
  path: string,
  producer: string,
  destination: Destination,
  options: ImportOptions,
): Promise<void> {
  const extension = extname(path).toLowerCase();
  if (extension === ".elsewise") {
    if (DESCRIBING.some((name) => options[name] !== undefined)) {
      refuse("a spool describes itself, and takes no options");
    }
    return (await import("./spool.ts")).importSpool(path, destination);
  }
  const recording = await openRecording(path, extension, options);
  try {
    const { spec, rows, ignored, batches } = await convert(recording, options);
    if (ignored.length > 0) destination.warn(`not used: ${ignored.join(", ")}`);
    await destination.open(spec);
    let sequence = 0;
    for await (const steps of batches) {
      sequence += steps.count;
      await destination.append(steps, { producer, sequence }, sequence / rows);
    }
  } finally {
    recording.close?.();
  }
}

async function openRecording(path: string, extension: string, options: ImportOptions): Promise<Recording> {
  switch (extension) {
    case ".npz":
      if (options.features) refuse("--features picks columns of a table. To name an array's, use --feature-names");
      return (await import("./npz.ts")).openNpz(path);
    case ".csv":
    case ".tsv":
      return recordingOf((await import("./csv.ts")).csvTable(await readText(path), options), options);
    case ".jsonl":
    case ".ndjson":
      return recordingOf((await import("./jsonl.ts")).jsonlTable(path, await readText(path)), options);
    default:
      return refuse("only .npz, .csv, .jsonl and .elsewise files can be imported");
  }
}
