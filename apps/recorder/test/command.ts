// Runs the built command in a folder of its own.

import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

const BIN = fileURLToPath(new URL("../bin/elsewise.js", import.meta.url));
export const cwd = mkdtempSync(join(tmpdir(), "elsewise-command-"));
afterAll(() => rmSync(cwd, { recursive: true }));

export const elsewise = (...args) =>
  new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], { cwd, maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
