// Writes that survive a crash: a file is either whole and on disk, or absent.

import { randomBytes } from "node:crypto";
import { open, readdir, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { ElsewiseError } from "@elsewise/client";

const UNFINISHED = /^\..*\.tmp$/;

/** Writes under a hidden name, which pyarrow.dataset ignores, then syncs, renames, and syncs the folder. */
export async function writeAtomically(path: string, bytes: Uint8Array | Uint8Array[] | string): Promise<void> {
  const temporary = temporaryName(path);
  try {
    const file = await open(temporary, "wx");
    try {
      if (!Array.isArray(bytes)) await file.writeFile(bytes);
      else {
        // A disk that fills up gives a short write, and names the cause only at the next.
        const { bytesWritten } = await file.writev(bytes);
        if (bytesWritten < lengthOf(bytes)) await file.writeFile(Buffer.concat(bytes).subarray(bytesWritten));
      }
      await file.datasync();
    } finally {
      await file.close();
    }
    await rename(temporary, path);
    await syncFolder(dirname(path));
  } catch (error) {
    await rm(temporary, { force: true });
    throw explainWriteError(error, path);
  }
}

export function lengthOf(pieces: Uint8Array[]): number {
  return pieces.reduce((sum, { length }) => sum + length, 0);
}

export function temporaryName(path: string): string {
  return join(dirname(path), `.${basename(path)}.${randomBytes(4).toString("hex")}.tmp`);
}

export async function syncFolder(folder: string): Promise<void> {
  // Windows cannot sync a folder.
  if (process.platform === "win32") return;
  const handle = await open(folder, "r");
  await handle.sync().finally(() => handle.close());
}

/** Deletes what a killed writer left half written. Where no lock keeps others out, only what is `ageMs` old. */
export async function removeUnfinished(folder: string, ageMs = -Infinity): Promise<void> {
  for (const name of await namesIn(folder)) {
    const found = UNFINISHED.test(name) && (await stat(join(folder, name)).catch(() => undefined));
    if (found && found.isFile() && Date.now() - found.mtimeMs > ageMs) await rm(join(folder, name), { force: true });
  }
}

/** A folder that does not exist is empty. */
export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((error) => (codeOf(error) === "ENOENT" ? [] : Promise.reject(error)));
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function explainWriteError(error: unknown, path: string): unknown {
  if (!["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(error) ?? "")) return error;
  const message = `the disk is full: could not write ${path} (${codeOf(error)}). What was stored before is safe`;
  return new ElsewiseError("limit", message, { cause: error });
}
