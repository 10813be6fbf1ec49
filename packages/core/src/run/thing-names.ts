// things.json: the user's nouns for the things on a run's screens, by what each is called without one.

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ElsewiseError } from "@elsewise/client";
import { z } from "zod";
import { codeOf, writeAtomically } from "./files.ts";

const FILE = "things.json";
const names = z.record(z.string(), z.string().min(1));

export async function readThingNames(folder: string): Promise<Map<string, string>> {
  const path = join(folder, FILE);
  try {
    return new Map(Object.entries(names.parse(JSON.parse((await readFile(path, "utf8")).trim()))));
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return new Map();
    const message = `cannot read ${path}: it must be JSON such as {"small bright thing": "ball"}`;
    throw new ElsewiseError("bad_input", message, { cause });
  }
}

export function writeThingNames(folder: string, given: Map<string, string>): Promise<void> {
  return writeAtomically(join(folder, FILE), `${JSON.stringify(Object.fromEntries(given), null, 2)}\n`);
}
