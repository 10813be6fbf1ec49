// Text files that users hand over.

import { readFile, stat } from "node:fs/promises";
import { ElsewiseError } from "@elsewise/client";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { codeOf } from "./files.ts";

/** A JavaScript string cannot be much longer. */
const MOST_BYTES = 500e6;

/** A fault whose message already names its file. */
export class FileError extends ElsewiseError {}

/** The size of a file that the user named. */
export async function sizeOf(path: string): Promise<number> {
  const info = await stat(path).catch((error) => {
    throw codeOf(error) === "ENOENT" ? new FileError("not_found", `there is no file ${path}`) : error;
  });
  if (info.isDirectory()) throw new FileError("bad_input", `${path} is a folder, not a file`);
  return info.size;
}

/** UTF-8, or whatever its byte-order mark says, with "\n" at the end of each line. */
export async function readText(path: string): Promise<string> {
  const size = await sizeOf(path);
  if (size > MOST_BYTES) {
    throw new FileError("limit", `a text file may have ${MOST_BYTES} bytes, but ${path} has ${size}`);
  }
  const text = legacyHookDecode(await readFile(path)).replace(/\r\n?/g, "\n");
  const unreadable = text.search(/[\0\uFFFD]/);
  if (unreadable < 0) return text;
  throw new FileError("bad_input", `${path} line ${lineAt(text, unreadable)} is not UTF-8 text: save it as UTF-8`);
}

export function lineAt(text: string, position: number): number {
  let line = 1;
  for (let at = -1; (at = text.indexOf("\n", at + 1)) >= 0 && at < position;) line++;
  return line;
}

/** The words that Python writes for NaN and infinity become strings. */
export function parseJson(text: string): unknown {
  const quote = (token: string): string => (token.startsWith('"') ? token : `"${token}"`);
  return JSON.parse(
    /NaN|Infinity/.test(text) ? text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity/g, quote) : text,
  );
}

/** Each line but blanks and comments, with its number. */
export function* jsonLines(path: string, text: string): Generator<[value: unknown, line: number]> {
  for (const [i, untrimmed] of text.split("\n").entries()) {
    const line = untrimmed.trim();
    if (/^($|#|\/\/)/.test(line)) continue;
    if (line[0] === "[") {
      const fix = "write one object a line, as pandas does with lines=True";
      throw new FileError("bad_input", `${path} line ${i + 1} starts a JSON list: ${fix}`);
    }
    let value: unknown;
    try {
      value = parseJson(line);
    } catch (error) {
      const cause = `${(error as Error).message}. Each line must be one whole JSON object`;
      throw new FileError("bad_input", `${path} line ${i + 1}: ${cause}`);
    }
    yield [value, i + 1];
  }
}
