// Records two real agents once, for all the browser tests.

import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { trainRun } from "@elsewise/core/model";

export const COMMAND = fileURLToPath(new URL("../../recorder/bin/elsewise.js", import.meta.url));

export async function setup(project) {
  const runs = mkdtempSync(join(tmpdir(), "elsewise-browser-"));
  const record = async (env) => {
    await promisify(execFile)(process.execPath, [COMMAND, "record", env, "--steps", "5000", "--out", join(runs, env)]);
    await trainRun(join(runs, env), { effort: 0.1 });
  };
  await Promise.all(["cartpole", "canniballs"].map(record));
  project.provide("runs", runs);
  return () => rmSync(runs, { recursive: true });
}
