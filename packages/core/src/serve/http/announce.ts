// Tells this user's other programs where the server is, and what its token is.

import { randomBytes } from "node:crypto";
import { link, mkdir, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type LocalServer, localToken } from "@elsewise/client/local";
import { writeAtomically } from "../../run/index.ts";

export function newToken(): string {
  return randomBytes(24).toString("hex");
}

/** It outlives the server, so that producers and open pages can come back after a restart. */
export async function storedToken(state: string): Promise<string> {
  const path = join(state, "token");
  await mkdir(state, { recursive: true, mode: 0o700 });
  const found = await stat(path).catch(() => undefined);
  const exposed = found && process.platform !== "win32" && (found.mode & 0o077) !== 0;
  if (exposed || (found && !localToken(state))) await rm(path, { force: true });
  else if (found) return localToken(state);

  // Linking fails if the file exists, so two servers that start together end up with the same, whole token.
  const draft = `${path}.${newToken().slice(0, 8)}`;
  await writeFile(draft, newToken(), { mode: 0o600, flag: "wx" });
  await link(draft, path).catch((error) => (error.code === "EEXIST" ? undefined : Promise.reject(error)));
  await rm(draft);
  return localToken(state);
}

/** Returns a function that withdraws the announcement. */
export async function announce(state: string, port: number, server: LocalServer): Promise<() => Promise<void>> {
  const path = join(state, "servers", `${port}.json`);
  await mkdir(join(state, "servers"), { recursive: true, mode: 0o700 });
  await writeAtomically(path, `${JSON.stringify(server)}\n`);
  return () => rm(path, { force: true });
}
