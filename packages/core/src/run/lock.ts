// One writer to a run. Each claimant leaves a file of its own and then looks for others, so two that start together
// cannot both win, and clearing a dead one's file needs no agreement.

import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { readdir, rm, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { ElsewiseError } from "@elsewise/client";
import { codeOf, explainWriteError } from "./files.ts";

export interface Lock {
  /** Throws if the process slept for so long that another writer took the run. */
  confirm(): void;
  release(): Promise<void>;
}

const NAME = /^\.lock-(\d+)-(\d+)-[0-9a-f]+@(.*)$/;
const HEARTBEAT_MS = 5000;
/** Silence is the only sign that a writer on another machine has died, or that its process id has been reused. */
const SILENCE_MS = 60_000;
const STARTED = Math.floor(performance.timeOrigin);

export async function lockRun(folder: string): Promise<Lock> {
  const host = encodeURIComponent(hostname());
  const own = `.lock-${process.pid}-${STARTED}-${randomBytes(4).toString("hex")}@${host}`;
  const path = join(folder, own);
  await writeFile(path, "").catch((error) => Promise.reject(explainWriteError(error, path)));
  for (const name of await readdir(folder)) {
    const [, pid, started, machine] = NAME.exec(name) ?? [];
    if (!pid || name === own) continue;
    const heard = (await stat(join(folder, name)).catch(() => undefined))?.mtimeMs ?? 0;
    if (Date.now() - heard < SILENCE_MS && (machine !== host || isRunning(Number(pid), Number(started)))) {
      await rm(path);
      const message = `${folder} is being written by process ${pid} on ${machine}: stop that one, or use another folder`;
      throw new ElsewiseError("unavailable", message);
    }
    await rm(join(folder, name), { force: true });
  }

  const timer = setInterval(() => utimes(path, new Date(), new Date()).catch(() => undefined), HEARTBEAT_MS).unref();
  return {
    confirm() {
      if (!existsSync(path)) throw new ElsewiseError("unavailable", `${folder} was deleted, or another writer has it`);
    },
    release() {
      clearInterval(timer);
      return rm(path, { force: true });
    },
  };
}

function isRunning(pid: number, started: number): boolean {
  // A restarted container gives its server the id that the dead one had.
  if (pid === process.pid) return started === STARTED;
  try {
    process.kill(pid, 0);
    // A killed process keeps its id until its parent collects it, which in a container may be never.
    return !existsSync(`/proc/${pid}/stat`) || !/\) Z [^)]*$/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
