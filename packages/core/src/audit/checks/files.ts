// Checks as files, and the files that they are made from.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ElsewiseError, type Finding, findingSchema, parse } from "@elsewise/client";
import { counted } from "../../english/grammar.ts";
import { isFolder, writeAtomically } from "../../run/files.ts";
import { jsonLines, readText } from "../../run/text.ts";
import { type Check, CHECK_FORMAT, CHECK_VERSION, checkSchema } from "./check.ts";

const JSON_ENDING = /\.json$/i;

export interface NamedCheck {
  /** For messages: its file, as a rule. */
  name: string;
  check: Check;
}

/** One key a line, with what a person reads first. */
export function checkText(check: Check): string {
  const entries = Object.entries(check).filter(([, value]) => value !== undefined);
  return `{\n${entries.map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`).join(",\n")}\n}\n`;
}

/** A name that no other check has, so that saving one never replaces another. */
export function checkFileName(check: Check): string {
  return `${check.kind}-${createHash("sha256").update(checkText(check)).digest("hex").slice(0, 8)}.json`;
}

/**
 * `to` is a `.json` file, or else a folder: a check with another ending would never be run with its folder's. It
 * replaces only another check, since a slip could name the findings or the agent. Returns the file.
 */
export async function saveCheck(to: string, check: Check): Promise<string> {
  const path = JSON_ENDING.test(to) ? to : join(to, checkFileName(check));
  await makeCheckFolder(dirname(path));
  const there = existsSync(path) ? await readText(path) : "";
  if (there !== "" && !there.includes(`"${CHECK_FORMAT}"`))
    throw new ElsewiseError("bad_input", `${path} exists and is not a check, so it is not replaced`);
  await writeAtomically(path, checkText(check));
  return path;
}

export async function makeCheckFolder(folder: string): Promise<void> {
  if (existsSync(folder) && !(await isFolder(folder)))
    throw new ElsewiseError("bad_input", `${folder} exists and is not a check or a folder, so it is not replaced`);
  await mkdir(folder, { recursive: true });
}

/** Each path is a check, or a folder whose `.json` files are. */
export async function readChecks(paths: readonly string[]): Promise<NamedCheck[]> {
  const checks: NamedCheck[] = [];
  for (const path of paths) {
    const within = (await isFolder(path)) ? await readdir(path, { recursive: true }) : undefined;
    const names = within?.filter((name) => JSON_ENDING.test(name)).map((name) => join(path, name)) ?? [path];
    // An empty folder would pass in CI for ever.
    if (names.length === 0) throw new ElsewiseError("bad_input", `${path} holds no checks`);
    for (const name of names.sort()) checks.push({ name, check: parseCheck(await readText(name), name) });
  }
  return checks;
}

export function parseCheck(text: string, name: string): Check {
  let json: Partial<Record<keyof Check, unknown>> | null;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new ElsewiseError("bad_input", `${name} is not a check, for it is not JSON: ${(error as Error).message}`);
  }
  if (json?.format !== CHECK_FORMAT)
    throw new ElsewiseError("bad_input", `${name} is not a check: it lacks "format": "${CHECK_FORMAT}"`);
  if (typeof json.version === "number" && json.version > CHECK_VERSION)
    throw new ElsewiseError("bad_input", `${name} is a check of version ${json.version}, which needs a newer Elsewise`);
  return parse(checkSchema, json, `the check ${name}`);
}

/** One line, counted from 1, of what an audit or a comparison printed as JSON. */
export async function readFinding(path: string, number: number): Promise<Finding> {
  const lines = [...jsonLines(path, await readText(path))];
  if (number > lines.length)
    throw new ElsewiseError(
      "bad_input",
      `there is no finding ${number}: ${path} has ${counted(lines.length, "finding")}`,
    );
  const [value, line] = lines[number - 1];
  return parse(findingSchema, value, `${path} line ${line}`);
}
