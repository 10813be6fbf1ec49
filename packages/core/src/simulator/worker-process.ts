// A Python worker on this machine, as a link that carries bytes. Nothing that it starts outlives it.

import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { pythonArguments, pythonExecutable } from "./python.ts";

/** The bytes to and from one worker, wherever it runs. */
export interface WorkerLink {
  write(bytes: Uint8Array): void;
  /** Lets the worker close its environment. */
  end(): void;
  kill(): void;
  /** Whether the link keeps this process running. An idle one does not. */
  hold(busy: boolean): void;
}

export type Connect = (events: { data(chunk: Buffer): void; gone(why: string): void }) => WorkerLink;

const KEPT_ERROR_CHARACTERS = 2000;
/** Workers are the unit of parallel work, and threads do not survive a fork. */
const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };

export const localWorker: Connect = (events) => pythonProcess("simulator", events);

/** Runs a module of the Python package. */
export function pythonProcess(module: string, { data, gone }: Parameters<Connect>[0]): WorkerLink {
  const python = pythonExecutable();
  const hasGroups = process.platform !== "win32";
  // The worker watches the fourth pipe, and ends its whole process group when that closes.
  const child = spawn(python, pythonArguments(module), {
    stdio: ["pipe", "pipe", "pipe", "pipe"],
    detached: hasGroups,
    env: { ...ONE_THREAD, PYGAME_HIDE_SUPPORT_PROMPT: "1", ...process.env, ELSEWISE_LIFELINE: "3" },
  });
  const pipes = child.stdio as unknown[] as Socket[];
  let [errors, isKilled] = ["", false];
  const kill = (): void => {
    if (isKilled || child.pid === undefined) return;
    isKilled = true;
    try {
      process.kill(hasGroups ? -child.pid : child.pid, "SIGKILL");
    } catch {
      // It has gone already.
    }
  };
  for (const pipe of pipes) pipe.on("error", () => undefined);
  child.stdout.on("data", data);
  child.stderr.setEncoding("utf8").on("data", (text) => (errors = (errors + text).slice(-KEPT_ERROR_CHARACTERS)));
  child.on("error", ({ message }) =>
    gone(`cannot run ${python} (${message}); ELSEWISE_PYTHON names the Python to use`),
  );
  child.on("exit", (code, signal) => {
    kill();
    // Its last words may still be in the pipe, which something that it started could hold open for ever.
    const report = (): void => {
      clearTimeout(timer);
      for (const pipe of pipes) pipe.destroy();
      const last = errors.trim().split("\n").at(-1);
      gone(`it crashed with ${signal ?? `exit code ${code}`}${last ? ` after printing: ${last}` : ""}`);
    };
    const timer = setTimeout(report, 500);
    child.once("close", report);
  });
  return {
    write: (bytes) => void child.stdin.write(bytes),
    end: () => void child.stdin.end(),
    kill,
    hold(busy) {
      for (const handle of [child, ...pipes]) handle[busy ? "ref" : "unref"]();
    },
  };
}
