// The files that options name.

import { readFile } from "node:fs/promises";
import { ElsewiseError } from "@elsewise/client";

/** `what` names the file in errors: "the agent". */
export function readInput(what: string, path: string): Promise<Uint8Array> {
  return readFile(path).catch(({ code, message }: NodeJS.ErrnoException) => {
    const why = code === "ENOENT" ? "there is no such file" : code === "EISDIR" ? "it is a folder" : message;
    throw new ElsewiseError("bad_input", `cannot read ${what} ${path}: ${why}`);
  });
}
