// `elsewise record`: rollouts of an agent, as a run.

import { Argument, type Command, Option } from "commander";
import type { Environment } from "../environments/environment.ts";
import { ENVIRONMENTS } from "../environments/index.ts";
import type { RecordOptions } from "../environments/rollout.ts";
import { count, whole } from "../options.ts";
import { registerSc2 } from "../sc2/command.ts";

export function register(program: Command): void {
  const record = program
    .command("record")
    .description("record rollouts of an agent, or of one that is trained first")
    .usage("ENV --out RUN [options]")
    .configureHelp({ showGlobalOptions: true })
    .addArgument(new Argument("<ENV>", "the environment").choices(Object.keys(ENVIRONMENTS)))
    .requiredOption("--out <RUN>", "the new run's folder")
    .option("--agent <FILE.onnx>", "the agent to play; without it, one is trained")
    .option("--steps <N>", "how many steps to record", count, 50_000)
    .option("--seed <N>", "seeds the training and the rollouts", whole, 0)
    .option("--no-policy", "leave the agent out of the run")
    .action(async (name: string, options: RecordOptions) => roll(await ENVIRONMENTS[name](), options));

  // An environment with options of its own is a subcommand, which gets the ones above too.
  record
    .command("canniballs")
    .description("Canniballs, in any of its variants")
    .option("--variant <NAME>", "Easy-12x12, Medium-12x12, Hard-12x12, Easy-22x22 or Easy-42x42", "Easy-12x12")
    .addOption(new Option("--form <NAME>", "what the agent sees").choices(["layers", "native"]).default("layers"))
    .action(async (options, command: Command) => {
      const { canniballs } = await import("../environments/canniballs.ts");
      await roll(canniballs(options), command.optsWithGlobals());
    });
  registerSc2(record);
}

async function roll(environment: Environment, options: RecordOptions): Promise<void> {
  const { recordEnvironment } = await import("../environments/rollout.ts");
  await recordEnvironment(environment, options);
}
