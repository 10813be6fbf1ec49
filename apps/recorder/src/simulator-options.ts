// The options that name a simulator. They are apart from `simulator.ts`, so that a command loads that only if needed.

import type { Command } from "commander";
import { count } from "./options.ts";

export interface SimulatorFlags {
  env?: string;
  workers?: number;
  ray?: string;
}

export function withSimulatorFlags(command: Command): Command {
  return command
    .option(
      "--env <id>",
      "the simulator: a Gymnasium id such as Hopper-v5 or module:Name-v0, module:function, or a built-in name",
    )
    .option("--workers <n>", "how many copies of the simulator run at once (default: 1)", count)
    .option("--ray <address>", "run those copies on this Ray cluster: HOST:PORT, ray://HOST:PORT or auto")
    .hook("preAction", (used) => {
      const { env, ray } = used.opts<SimulatorFlags>();
      if (ray !== undefined && env === undefined) used.error("error: --ray needs --env, which names what runs there");
    });
}
