// elsewise serve: takes in trajectories, trains, answers, and shows the viewer.

import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Server, ServerOptions } from "@elsewise/core/serve";
import { type Command } from "commander";
import { withAdapter } from "../adapters.ts";
import { withDevice } from "../device.ts";
import { each, port, positive, size } from "../options.ts";
import { type SimulatorFlags, withSimulatorFlags } from "../simulator-options.ts";

interface Options
  extends Pick<ServerOptions, "host" | "port" | "memory" | "disk" | "terms" | "device" | "project">, SimulatorFlags {
  idleExit?: number;
  allowHost?: string[];
  adapter?: string[];
}

export function register(program: Command): void {
  withAdapter(withDevice(withSimulatorFlags(program.command("serve")), "cpu"))
    .description("take in trajectories, train, answer, and show the viewer")
    .argument("[runs]", "the folder that holds the runs", "runs")
    .option("--host <address>", "where to listen; 0.0.0.0 lets other machines in (default: 127.0.0.1)")
    .option("--port <n>", "0 takes any free port (default: 7459, or the next that is free)", port)
    .option("--allow-host <name>", "a further name by which clients reach this machine", each)
    .option("--memory <size>", "the budget for all of the server's processes (default: 1GB)", size)
    .option("--disk <size>", "the budget for each run (default: 20GB)", size)
    .option("--terms <module>", "a JavaScript module that exports your own objective terms")
    .option("--idle-exit <seconds>", "exit after this long with no client and no training", positive)
    .option("--project", "leave the runs of other working folders to servers of their own")
    .action(serve);
}

/** A server with the viewer and the built-in adapters. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const { createServer } = await import("@elsewise/core/serve");
  const viewer = fileURLToPath(new URL("dist", import.meta.resolve("@elsewise/viewer/package.json")));
  return createServer({ viewer, scenes: new URL("../scenes.js", import.meta.url), ...options });
}

async function serve(runs: string, given: Options): Promise<void> {
  const { allowHost, adapter, idleExit, env, workers, ray, ...options } = given;
  if (existsSync(join(runs, "run.json"))) {
    throw new Error(`${runs} is one run; serve the folder that holds it, ${join(runs, "..")}`);
  }
  // A fault in a module should show now, and not at the first question.
  for (const module of adapter ?? []) await (await import("@elsewise/core/adapters")).loadModule(module);
  const token = process.env.ELSEWISE_TOKEN || undefined;
  const simulator =
    env === undefined ? undefined : { env, workers, ray, module: new URL("../simulator.js", import.meta.url).href };
  const server = await startServer({ ...options, simulator, runs, token, allowHosts: allowHost, adapters: adapter });
  // Whoever started the server may go away, and take the other end of this pipe along.
  process.stderr.on("error", () => {});
  const exit = (): Promise<never> => server.close().then(() => process.exit());
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, exit);
  if (idleExit) setInterval(() => server.idleFor() > 1000 * idleExit && exit(), 1000);
  console.error(`Serving the runs in ${server.runs}. Press Ctrl-C to stop.`);
  if (options.device === "cpu")
    console.error("Training on cpu, which leaves any GPU to your own training; see --device.");
  if (options.host === "0.0.0.0" || options.host === "::") {
    console.error(`On other machines, set ELSEWISE_URL to this link, with ${hostname()} as its host.`);
  }
  console.log(server.link);
}
