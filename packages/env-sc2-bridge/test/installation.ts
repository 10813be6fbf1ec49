// An installation of the game whose executable is a script, which can run the stand-in game.

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished, test } from "vitest";

export const linux = test.runIf(process.platform === "linux");

/** Each build's script notes how it was started, and then runs its own code. */
export function install(builds: Record<number, string>) {
  const root = mkdtempSync(join(tmpdir(), "StarCraft II "));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [build, code] of Object.entries(builds)) {
    mkdirSync(join(root, `Versions/Base${build}`), { recursive: true });
    const script = `#!${process.execPath}
      const flags = process.argv.slice(2), port = Number(flags[flags.indexOf("-port") + 1]);
      const start = { build: ${build}, flags, pid: process.pid, libraries: process.env.LD_LIBRARY_PATH };
      require("node:fs").appendFileSync(${JSON.stringify(join(root, "starts"))}, JSON.stringify(start) + "\\n");
      const serve = async (options) =>
        (await import(${JSON.stringify(new URL("../dist/index.js", import.meta.url))})).startStandIn({ port, ...options });
      ${code}`;
    writeFileSync(join(root, `Versions/Base${build}/SC2_x64`), script, { mode: 0o755 });
  }
  const starts = () =>
    readFileSync(join(root, "starts"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { root, starts };
}
