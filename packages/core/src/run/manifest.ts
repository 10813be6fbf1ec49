// run.json: the format version, and what the run is about.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { ElsewiseError, type RunSpec } from "@elsewise/client";
import { layoutOf } from "@elsewise/gym";
import { codeOf, namesIn, writeAtomically } from "./files.ts";

export const FORMAT = 1;
export const MANIFEST = "run.json";

export function writeManifest(folder: string, spec: RunSpec): Promise<void> {
  return writeAtomically(join(folder, MANIFEST), `${JSON.stringify({ format: FORMAT, ...spec }, null, 2)}\n`);
}

/** For someone who named the folder of runs in place of a run. */
async function runsWithin(folder: string): Promise<string> {
  const paths = (await namesIn(folder).catch(() => [])).map((name) => join(folder, name));
  const run = paths.find((path) => existsSync(join(path, MANIFEST)));
  return run ? `. Name one of the runs in it, such as ${run}` : "";
}

export async function readManifest(folder: string): Promise<RunSpec> {
  const path = join(folder, MANIFEST);
  try {
    const { format, ...spec } = JSON.parse(await readFile(path, "utf8"));
    if (format !== FORMAT) throw new Error(`it has format ${format}, and this release reads format ${FORMAT}`);
    layoutOf(spec.observation_space);
    return spec;
  } catch (cause) {
    if (codeOf(cause) === "ENOENT" || codeOf(cause) === "ENOTDIR") {
      throw new ElsewiseError("not_found", `${folder} is not a run: it has no ${MANIFEST}${await runsWithin(folder)}`);
    }
    throw new ElsewiseError("bad_input", `cannot read ${path}: ${(cause as Error).message}`, { cause });
  }
}

export function checkSameSpaces(what: string, stored: RunSpec, wanted: RunSpec): void {
  for (const key of ["env_id", "observation_space", "action_space"] as const) {
    const [has, got] = [stored, wanted].map((spec) => JSON.stringify(spec[key] ?? null));
    if (isDeepStrictEqual(JSON.parse(has), JSON.parse(got))) continue;
    const message = `${what} has another ${key}: ${has.slice(0, 200)}, not ${got.slice(0, 200)}`;
    throw new ElsewiseError("bad_input", message);
  }
}
