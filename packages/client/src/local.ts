// Where the servers on this machine say that they are. Node only.

import { createHmac, randomUUID } from "node:crypto";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { get } from "node:http";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";

const PROOF_MS = 10_000;

export interface LocalServer {
  url: string;
  pid: number;
  runs: string;
  started: number;
  /** The Python plugin started it, for one project. */
  project?: boolean;
}

export function stateFolder(): string {
  return process.env.ELSEWISE_HOME || join(homedir(), ".elsewise");
}

/** The servers whose process may be this user's, newest first. */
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

/** The folder in which this project's runs are kept. */
export function projectRuns(): string {
  return resolve(process.env.ELSEWISE_RUNS || "runs");
}

export interface Wanted {
  /** Only the server at this address will do. */
  url?: string;
  /** Only a server of this folder will do. */
  runs?: string;
  /** Another project's server will not do. */
  ownProject?: boolean;
  /** The search does not keep the program running. */
  background?: boolean;
}

/** This project's server, or else the newest that the user started, or else another project's. */
export function chooseServer(
  state: string,
  { url, runs, ownProject, background }: Wanted,
): Promise<LocalServer | undefined> {
  const servers = localServers(state);
  const of = (folder: string): LocalServer[] => servers.filter((server) => realPath(server.runs) === realPath(folder));
  if (url !== undefined)
    return firstGenuine(
      state,
      servers.filter((server) => server.url === url),
      background,
    );
  if (runs !== undefined) return firstGenuine(state, of(runs), background);
  const started = servers.filter(({ project }) => !project);
  return firstGenuine(
    state,
    [...new Set([...of(projectRuns()), ...started, ...(ownProject ? [] : servers)])],
    background,
  );
}

/** A killed server leaves its file, and its process id and its port may since have gone to other programs. */
async function firstGenuine(
  state: string,
  servers: LocalServer[],
  background = false,
): Promise<LocalServer | undefined> {
  for (const server of servers) {
    const nonce = randomUUID();
    const proof = await fetchProof(`${server.url}/proof?nonce=${nonce}`, background);
    if (proof === proofOf(localToken(state), Number(new URL(server.url).port || 80), nonce)) return server;
  }
  return undefined;
}

/** Shows that whoever listens on the port knows the token, and gives nothing of it away. */
export function proofOf(token: string, port: number, nonce: string): string {
  return createHmac("sha256", token).update(`${port} ${nonce}`).digest("hex");
}

/** Empty if no server is there. One that is too busy to answer is an error, because no other may take its runs. */
function fetchProof(url: string, background: boolean): Promise<string> {
  return new Promise((resolve, reject) => {
    const request = get(url, { agent: false, timeout: PROOF_MS }, (response) => {
      text(response).then(resolve, () => resolve(""));
    });
    request.on("socket", (socket) => background && socket.unref());
    request.on("error", () => resolve(""));
    request.on("timeout", () => {
      reject(new Error(`the server at ${new URL(url).origin} does not answer`));
      request.destroy();
    });
  });
}

function realPath(path: string): string {
  return orNone(() => [realpathSync(path)])[0] ?? path;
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
