// Runs a job of the Python package in the user's own Python.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { ElsewiseError } from "@elsewise/client";
import { pythonArguments, pythonExecutable } from "@elsewise/core/simulator";

interface PythonOptions<Line> {
  /** Hears each line of JSON that the job prints. */
  onLine?(line: Line): void;
  /** Interrupts it, as Ctrl-C does. */
  signal?: AbortSignal;
}

export async function runPython<Line extends object>(
  module: string,
  given: object,
  { onLine, signal }: PythonOptions<Line> = {},
): Promise<void> {
  const python = pythonExecutable();
  const child = spawn(python, [...pythonArguments(module), JSON.stringify(given)], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  signal?.addEventListener("abort", () => child.kill("SIGINT"));
  let failure: string | undefined;
  createInterface({ input: child.stdout }).on("line", (text) => {
    const line: Line | { error: string } = JSON.parse(text);
    if ("error" in line) failure = line.error;
    else onLine?.(line);
  });
  const [code, cause] = await once(child, "close").catch((error: NodeJS.ErrnoException) => {
    throw new ElsewiseError("unavailable", `cannot run ${python} (${error.code}); set ELSEWISE_PYTHON to your Python`);
  });
  if (failure) throw new ElsewiseError("bad_input", failure);
  if (code === 0) return;
  if (signal?.aborted) throw new ElsewiseError("cancelled", "stopped before it had finished");
  throw new ElsewiseError("internal", `${python} ended with ${cause ?? `status ${code}`}`);
}
