// Runs the built command in a folder of its own.

import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { joinSteps, RunReader } from "@elsewise/core/run";
import { afterAll } from "vitest";

export const BIN = fileURLToPath(new URL("../bin/elsewise.js", import.meta.url));
export const cwd = mkdtempSync(join(tmpdir(), "elsewise-command-"));
afterAll(() => rmSync(cwd, { recursive: true }));

/** Resolves when it has ended, whatever its exit code. `child` is there at once, to be signalled. */
export function elsewise(...args) {
  let child;
  const done = new Promise((resolve) => {
    child = execFile(process.execPath, [BIN, ...args], { cwd, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
  return Object.assign(done, { child });
}

/** A run in that folder, with all of its steps as one batch. */
export async function readRun(name) {
  const run = await RunReader.open(join(cwd, name));
  const batches = [];
  for await (const batch of run.read()) batches.push(batch);
  return { run, steps: joinSteps(batches) };
}
