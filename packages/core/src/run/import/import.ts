// Makes a run from files. It is built under a hidden name and renamed when whole, so a failure leaves nothing.

import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname, extname, resolve } from "node:path";
import { ElsewiseError, type RunSpec } from "@elsewise/client";
import { codeOf, namesIn, syncFolder, temporaryName } from "../files.ts";
import { FileError, readText, sizeOf } from "../text.ts";
import { type Arrays, sortArrays } from "./arrays.ts";
import { Common } from "./common.ts";
import { convert } from "./convert.ts";
import { Destination } from "./destination.ts";
import { type ImportOptions, type Recording, refuse } from "./source.ts";
import { recordingOf } from "./table.ts";

export interface ImportControl {
  /** `share` runs from 0 to 1. */
  onProgress?(share: number): void;
  /** Hears of what was left out, and of a reading where another was possible. */
  onWarning?(message: string): void;
  /** Adds names that the files lack to their spaces. */
  name?(spec: RunSpec): Promise<RunSpec>;
  signal?: AbortSignal;
}

const DESCRIBING: (keyof ImportOptions)[] = [
  "envId",
  "channels",
  "firstAxis",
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
  const warn = (message: string): void => options.onWarning?.(`${paths[done]}: ${message}`);
  const destination = new Destination(folder, { onProgress, warn, name: options.name });
  try {
    const common = new Common();
    for (const path of paths.length > 1 ? paths.filter((path) => !isSpool(path)) : []) {
      options.signal?.throwIfAborted();
      await inFile(
        path,
        withArrays(path, options, (arrays) => common.learn(arrays, options)),
      );
    }
    for (const path of paths) {
      await inFile(
        path,
        importFile(path, `file ${done + 1}`, destination, common, options).then(() => destination.flush()),
      );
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

/** Adds the file's name to a fault. */
function inFile(path: string, work: Promise<void>): Promise<void> {
  return work.catch((error) => {
    if (!(error instanceof ElsewiseError) || error instanceof FileError) throw error;
    throw new ElsewiseError(error.code, `${path}: ${error.message}`, { cause: error });
  });
}

function isSpool(path: string): boolean {
  return extname(path).toLowerCase() === ".elsewise";
}

async function importFile(
  path: string,
  producer: string,
  destination: Destination,
  common: Common,
  options: ImportOptions,
): Promise<void> {
  if (isSpool(path)) {
    if (DESCRIBING.some((name) => options[name] !== undefined)) {
      refuse("a spool describes itself, and takes no options");
    }
    return (await import("./spool.ts")).importSpool(path, destination);
  }
  await withArrays(path, options, async (own) => {
    const arrays = common.apply(own, options);
    const { spec, batches } = convert(arrays, options);
    if (arrays.ignored.length > 0) destination.warn(`not used: ${arrays.ignored.join(", ")}`);
    arrays.notes.forEach((note) => destination.warn(note));
    await destination.open(spec);
    let sequence = 0;
    for await (const steps of batches) {
      sequence += steps.count;
      await destination.append(steps, { producer, sequence }, sequence / arrays.rows);
    }
  });
}

async function withArrays(path: string, options: ImportOptions, use: (arrays: Arrays) => unknown): Promise<void> {
  const recording = await openRecording(path, options);
  try {
    await use(await sortArrays(recording, options));
  } finally {
    recording.close?.();
  }
}

async function openRecording(path: string, options: ImportOptions): Promise<Recording> {
  switch (extname(path).toLowerCase()) {
    case ".npz":
      if (options.features) refuse("--features picks columns of a table. To name an array's, use --feature-names");
      return (await import("./npz.ts")).openNpz(path);
    case ".csv":
    case ".tsv":
    case ".txt":
      return recordingOf((await import("./csv.ts")).csvTable(await readText(path), options), options);
    case ".json":
    case ".jsonl":
    case ".ndjson":
      return recordingOf((await import("./json.ts")).jsonTable(path, await readText(path)), options);
    default:
      return refuse("only .npz, .csv, .json, .jsonl and .elsewise files can be imported");
  }
}
