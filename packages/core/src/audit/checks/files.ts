// Checks as files, and the observations within them.

import { createHash } from "node:crypto";
import { mkdir, readdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { deflateSync, inflateSync } from "node:zlib";
import { ElsewiseError, parse } from "@elsewise/client";
import { actionShapeOf, ARRAYS, layoutOf, type NumericArray } from "@elsewise/gym";
import { explainWriteError, writeAtomically } from "../../run/files.ts";
import { readText } from "../../run/text.ts";
import { packed, type Sample } from "../sample.ts";
import { type Check, CHECK_FORMAT, CHECK_VERSION, checkSchema } from "./check.ts";

export interface NamedCheck {
  /** For messages: its file, as a rule. */
  name: string;
  check: Check;
}

const MOST_VALUES = 2 ** 26;

/** One key a line, with what a person reads first. */
export function checkText(check: Check): string {
  const entries = Object.entries(check).filter(([, value]) => value !== undefined);
  return `{\n${entries.map(([key, value]) => `  "${key}": ${JSON.stringify(value)}`).join(",\n")}\n}\n`;
}

/** A name that no other check has, so that saving one never replaces another. */
export function checkFileName(check: Check): string {
  return `${check.kind}-${createHash("sha256").update(checkText(check)).digest("hex").slice(0, 8)}.json`;
}

export async function saveCheck(path: string, check: Check): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeAtomically(path, checkText(check));
  } catch (error) {
    throw explainWriteError(error, path);
  }
}

/** Each path is a check, or a folder whose `.json` files are. */
export async function readChecks(paths: readonly string[]): Promise<NamedCheck[]> {
  const checks: NamedCheck[] = [];
  for (const path of paths) {
    const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
    const within = isFolder ? (await readdir(path, { recursive: true })).filter((name) => /\.json$/i.test(name)) : [];
    // An empty folder would pass in CI for ever.
    if (isFolder && within.length === 0) throw new ElsewiseError("bad_input", `${path} holds no checks`);
    for (const name of isFolder ? within.sort().map((file) => join(path, file)) : [path])
      checks.push({ name, check: parseCheck(await readText(name), name) });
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

export function packSample({ clips, observations, masks }: Sample): Check["sample"] {
  const text = ({ buffer, byteOffset, byteLength }: NumericArray): string =>
    deflateSync(new Uint8Array(buffer, byteOffset, byteLength)).toString("base64");
  const lengths = clips.map(({ first, end }) => end - first);
  return { clips: lengths, observations: observations.map(text), ...(masks && { masks: text(masks) }) };
}

export function unpackSample({ sample, spec }: Check): Sample {
  const { leaves, size } = layoutOf(spec.observation_space);
  const count = sample.clips.reduce((sum, length) => sum + length, 0);
  if (count * size > MOST_VALUES)
    throw new ElsewiseError("limit", `a check's observations may hold ${MOST_VALUES} values, not ${count * size}`);
  const bytesOf = (text: string | undefined, length: number): ArrayBuffer => {
    try {
      const bytes = inflateSync(Buffer.from(text ?? "", "base64"), { maxOutputLength: length + 1 });
      if (bytes.length !== length) throw new RangeError(`${bytes.length} bytes in place of ${length}`);
      return new Uint8Array(bytes).buffer;
    } catch (error) {
      throw new ElsewiseError("bad_input", `its observations are damaged: ${(error as Error).message}`);
    }
  };
  const choices = (spec.action_space && actionShapeOf(spec.action_space).factors?.reduce((a, b) => a + b)) ?? 0;
  return {
    count,
    clips: packed(sample.clips.map((length) => ({ first: 0, end: length }))),
    observations: leaves.map(
      ({ dtype, size: own }, i) =>
        new ARRAYS[dtype](bytesOf(sample.observations[i], count * own * ARRAYS[dtype].BYTES_PER_ELEMENT)),
    ),
    masks: sample.masks === undefined ? undefined : new Uint8Array(bytesOf(sample.masks, count * choices)),
  };
}
