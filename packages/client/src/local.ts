// Where the servers on this machine say that they are. Node only.

import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export interface LocalServer {
  url: string;
  pid: number;
  runs: string;
  started: number;
}

export function stateFolder(): string {
  return process.env.ELSEWISE_HOME || join(homedir(), ".elsewise");
}

/** This user's living servers, newest first. */
export function localServers(state: string): LocalServer[] {
  const folder = join(state, "servers");
  const read = (file: string): LocalServer[] => {
    const server: LocalServer = JSON.parse(readFileSync(join(folder, file), "utf8"));
    // Throws for a dead process and for another user's, whose port must not be shown the token.
    process.kill(server.pid, 0);
    return [server];
  };
  return orNone(() => readdirSync(folder))
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) => orNone(() => read(file)))
    .sort((a, b) => b.started - a.started);
}

export function localToken(state: string): string {
  return readFileSync(join(state, "token"), "utf8").trim();
}

function orNone<T>(list: () => T[]): T[] {
  try {
    return list();
  } catch {
    return [];
  }
}
