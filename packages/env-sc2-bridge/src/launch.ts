// Starts the game as a child process, on a free port of the loopback interface.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join, sep } from "node:path";
import type { GameSource } from "./game.ts";
import { findExecutable, installRoot } from "./install.ts";

const KEPT_OUTPUT = 4000;

/** `folder` defaults to SC2PATH. */
export function launch(folder?: string): GameSource {
  const root = installRoot(folder);
  return async (version = {}) => {
    const executable = findExecutable(root, version.base_build);
    const port = await freePort();
    const temporary = mkdtempSync(join(tmpdir(), "elsewise-sc2-"));
    const flags = ["-listen", "127.0.0.1", "-port", String(port), "-dataDir", root + sep, "-tempDir", temporary + sep];
    if (version.data_version) flags.push("-dataVersion", version.data_version.toUpperCase());
    const env = { ...process.env };
    if (process.platform !== "linux") flags.push("-displayMode", "0");
    else env.LD_LIBRARY_PATH = [env.LD_LIBRARY_PATH, join(root, "Libs")].filter(Boolean).join(delimiter);
    const cwd = process.platform === "win32" ? join(root, "Support64") : undefined;
    const child = spawn(executable, flags, { cwd, env, stdio: ["ignore", "ignore", "pipe"] });

    let output = "";
    let exit: string | undefined;
    child.stderr.setEncoding("utf8").on("data", (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
    child.on("error", ({ message }) => (output += message));
    // A process that the game started may hold the pipe open after the game has gone.
    child.on("exit", () => setTimeout(() => child.stderr.destroy(), 500).unref());
    const closed = new Promise<void>((resolve) => {
      child.on("close", (code, signal) => {
        exit = signal ? `killed by ${signal}` : `exit code ${code}`;
        resolve();
      });
    });
    const kill = (): void => void child.kill("SIGKILL");
    const tidy = (): void => {
      kill();
      rmSync(temporary, { recursive: true, force: true, maxRetries: 3 });
    };
    process.on("exit", tidy);
    return {
      url: `ws://127.0.0.1:${port}/sc2api`,
      owned: true,
      exit: () => exit,
      output: () => output,
      async stop() {
        kill();
        await closed;
        process.off("exit", tidy);
        tidy();
      },
    };
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
