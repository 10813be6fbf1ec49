// Takes in trajectories, trains, answers, and shows the viewer. This process only moves bytes; its children compute.

import { mkdir } from "node:fs/promises";
import { isIPv6 } from "node:net";
import { resolve } from "node:path";
import { ElsewiseError } from "@elsewise/client";
import { stateFolder } from "@elsewise/client/local";
import type { Device } from "@elsewise/engine";
import { findModule } from "../adapters/modules.ts";
import { DEFAULT_BUDGET } from "../run/index.ts";
import type { NamedSimulator, Role } from "./children/roles.ts";
import { announce, newToken, storedToken } from "./http/announce.ts";
import { startListener } from "./http/listener.ts";
import { MEMORY } from "./memory.ts";
import { Services } from "./services.ts";
import { Session } from "./session.ts";

export interface ServerOptions {
  /** The folder that holds the runs. Defaults to `runs`. */
  runs?: string;
  /** Defaults to loopback. */
  host?: string;
  /** Defaults to 7459, or the next that is free. 0 takes any. */
  port?: number;
  /** Further names by which clients reach this machine. */
  allowHosts?: string[];
  /** Accepted as well as the user's stored token, and carried by the link. */
  token?: string;
  /** Whether local clients may find this server and its token in the state folder. Defaults to true. */
  announce?: boolean;
  /** Announces it as one project's server, which recorders in other working folders leave alone. */
  project?: boolean;
  /** Defaults to ELSEWISE_HOME, or else ~/.elsewise. */
  state?: string;
  /** Bytes of memory for all processes together. Defaults to 1 GB. */
  memory?: number;
  /** Bytes of disk for each run. Defaults to 20 GB. */
  disk?: number;
  /** Where to train and search. Defaults to the CPU, which leaves the GPU to the training that is watched. */
  device?: Device;
  /** The built viewer's folder. */
  viewer?: string;
  /** Modules that export adapters, proposers or terms: paths, or the names of installed packages. */
  adapters?: (string | URL)[];
  /** A module that exports `scenes`. */
  scenes?: string | URL;
  /** A module that exports `terms`: the user's own objective terms. */
  terms?: string | URL;
  /** Without it, a run has a simulator only while a client offers one. */
  simulator?: NamedSimulator;
  /** How long a child process stays after its last job. Defaults to two minutes. */
  idleMs?: number;
  /** Defaults to a line on standard error. */
  onWarning?(message: string): void;
}

export interface Server {
  url: string;
  port: number;
  token: string;
  /** The viewer's address, with the token. */
  link: string;
  /** The absolute path of the runs' folder. */
  runs: string;
  /** The ids of the child processes that are running now. */
  processes(): Partial<Record<Role, number>>;
  /** How long it has had no client and no training, in milliseconds. */
  idleFor(): number;
  /** Resolves when everything received is on disk, and every child has ended. */
  close(): Promise<void>;
}

export async function createServer(options: ServerOptions = {}): Promise<Server> {
  const { host = "127.0.0.1", allowHosts = [], memory = MEMORY.usual, disk = DEFAULT_BUDGET, viewer } = options;
  const { idleMs = 120_000, onWarning: warn = (message) => console.error(`warning: ${message}`) } = options;
  if (!(memory >= MEMORY.least)) {
    throw new ElsewiseError("bad_input", `the server needs ${MEMORY.least / 1e6} MB of memory, not ${memory / 1e6} MB`);
  }
  // Node would take an empty host to mean every interface.
  if (host === "" || options.token === "") throw new ElsewiseError("bad_input", "a host or token must not be empty");
  const modules = [options.adapters ?? [], options.scenes ?? [], options.terms ?? []].flat().map(findModule);
  const runs = resolve(options.runs ?? "runs");
  await mkdir(runs, { recursive: true }).catch(({ code }) => {
    throw new ElsewiseError("bad_input", `cannot keep runs in ${runs}: ${code === "EEXIST" ? "it is a file" : code}`);
  });

  const state = options.announce === false ? undefined : (options.state ?? stateFolder());
  const own = state ? await storedToken(state) : newToken();
  const token = options.token ?? own;
  const services = new Services({
    runs,
    memory,
    disk,
    modules,
    idleMs,
    warn,
    simulator: options.simulator,
    device: options.device ?? "cpu",
  });
  const sessions = new Set<Promise<void>>();
  let lastLeft = performance.now();
  const listener = await startListener({
    ...{ host, port: options.port, allowHosts, tokens: [token, own], storedToken: own, runs, viewer, warn },
    admit(socket) {
      const { ended } = new Session(socket, services);
      sessions.add(ended);
      void ended.then(() => {
        sessions.delete(ended);
        lastLeft = performance.now();
      });
    },
  });

  const { port } = listener;
  const reachable = host === "0.0.0.0" || host === "::" ? "127.0.0.1" : host;
  const url = `http://${isIPv6(reachable) ? `[${reachable}]` : reachable}:${port}`;
  const withdraw = state
    ? await announce(state, port, { url, pid: process.pid, runs, started: Date.now(), project: options.project })
    : undefined;
  const close = async (): Promise<void> => {
    await withdraw?.();
    await Promise.all([listener.close(), ...sessions]);
    await services.close();
  };
  let closing: Promise<void> | undefined;
  return {
    ...{ url, port, token, runs },
    link: `${url}/#token=${encodeURIComponent(token)}`,
    processes: () =>
      Object.fromEntries(Object.entries(services.children).flatMap(([role, { pid }]) => (pid ? [[role, pid]] : []))),
    idleFor: () => (sessions.size > 0 ? 0 : performance.now() - Math.max(lastLeft, services.training.lastProgress)),
    close: () => (closing ??= close()),
  };
}
