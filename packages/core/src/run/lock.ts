// One writer to a run. Each claimant leaves a file of its own and then looks for others, so two that start together
// cannot both win, and clearing a dead one's file needs no agreement.

import { randomBytes } from "node:crypto";
import { readdir, rm, stat, utimes, writeFile } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { ElsewiseError } from "@elsewise/client";
import { codeOf, explainWriteError } from "./files.ts";

export interface Lock {
  /** Throws if the process slept for so long that another writer took the run. */
  confirm(): Promise<void>;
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

  let beaten = Date.now();
  const beat = async (): Promise<void> => {
    const now = new Date();
    await utimes(path, now, now).catch((cause) => {
      throw new ElsewiseError("unavailable", `${folder} was deleted, or another writer has taken it`, { cause });
    });
    beaten = now.getTime();
  };
  const timer = setInterval(() => beat().catch(() => undefined), HEARTBEAT_MS).unref();
  return {
    confirm: async () => (Date.now() - beaten > 2 * HEARTBEAT_MS ? beat() : undefined),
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
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}
