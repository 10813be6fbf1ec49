// `elsewise demo`: trains an agent and explains it live.

import { Argument, type Command } from "commander";
import { withAdapter } from "../adapters.ts";
import type { DemoOptions } from "../environments/demo.ts";
import { ENVIRONMENTS } from "../environments/index.ts";
import { positive, whole } from "../options.ts";

export function register(program: Command): void {
  withAdapter(program.command("demo"))
    .description("train an agent and explain it live")
    .addArgument(new Argument("[ENV]", "the environment").choices(Object.keys(ENVIRONMENTS)).default("cartpole"))
    .option("--seconds <N>", "stop after this many seconds (default: run until Ctrl-C)", positive)
    .option("--seed <N>", "seeds the agent and the game", whole, 0)
    .option("--json", "print each answer as one line of JSON")
    .action(async (name: string, options: DemoOptions) => {
      const { runDemo } = await import("../environments/demo.ts");
      await runDemo(name, await ENVIRONMENTS[name](), options);
    });
}
