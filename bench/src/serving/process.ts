// `elsewise serve` as a process of its own, in a temporary folder, and what it uses.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const COMMAND = fileURLToPath(import.meta.resolve("@elsewise/recorder/bin/elsewise.js"));

export interface Listener {
  pid: number;
  /** The first line that it printed. */
  link: string;
  stop(signal?: NodeJS.Signals): Promise<unknown>;
}

export async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "elsewise-bench-"));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true, maxRetries: 5 }));
}

/** Its runs are in `folder`/runs. */
export function serve(folder: string, port = 0): Promise<Listener> {
  return listener([COMMAND, "serve", join(folder, "runs"), "--port", String(port)], { ELSEWISE_HOME: folder });
}

export async function listener(args: string[], env: Record<string, string> = {}): Promise<Listener> {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  const kill = (): boolean => child.kill("SIGKILL");
  process.on("exit", kill);
  void exited.then(() => process.off("exit", kill));
  createInterface(child.stderr).on("line", (line) => line.startsWith("Serving") || console.error(line));
  const [link] = await Promise.race([once(createInterface(child.stdout), "line"), exited.then(() => [])]);
  if (!link) throw new Error(`${args.join(" ")} did not start`);
  return { pid: Number(child.pid), link, stop: (signal) => (child.kill(signal), exited) };
}

/** The resident megabytes of a server and each of its children. Pages that they share count once for each. */
export async function megabytesByRole(pid: number): Promise<Record<string, number>> {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-ww", "-o", "pid=,ppid=,rss=,args="]);
  const roles: Record<string, number> = {};
  for (const row of stdout.split("\n")) {
    const [own, parent, kib] = row.trim().split(/\s+/, 3).map(Number);
    const role = own === pid ? "sockets" : parent === pid && (/children.(\w+)\.js/.exec(row)?.[1] ?? "other");
    if (role) roles[role] = (roles[role] ?? 0) + (kib * 1024) / 1e6;
  }
  return roles;
}

export async function megabytesOf(pid: number): Promise<number> {
  return Object.values(await megabytesByRole(pid)).reduce((sum, megabytes) => sum + megabytes, 0);
}

/** Samples twice a second until the returned function is called. */
export function sampleMemory(pid: number): () => Promise<number[]> {
  const samples: Promise<number>[] = [];
  const timer = setInterval(() => samples.push(megabytesOf(pid)), 500);
  return () => (clearInterval(timer), Promise.all([...samples, megabytesOf(pid)]));
}
