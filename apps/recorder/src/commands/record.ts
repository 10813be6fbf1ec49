// `elsewise record`: rollouts of an agent, as a run.

import { type Command, Option } from "commander";
import { withAdapter } from "../adapters.ts";
import { agentMapOption } from "../agent.ts";
import type { Environment } from "../environments/environment.ts";
import type { GymnasiumOptions } from "../environments/gymnasium.ts";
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
    .argument("<ENV>", `any Gymnasium id, such as Hopper-v5, or ${Object.keys(ENVIRONMENTS).join(", ")}`)
    .requiredOption("--out <RUN>", "the new run's folder")
    .option("--agent <FILE>", "a Stable-Baselines3 zip or an ONNX file; a built-in environment can train its own")
    .addOption(agentMapOption())
    .option("--steps <N>", "how many steps to record (default: 50000, or up to 20000 for a Gymnasium id)", count)
    .option("--episodes <N>", "how many episodes to record", count)
    .option("--seed <N>", "seeds the training and the rollouts", whole, 0)
    .option("--no-policy", "leave the agent out of the run")
    .optionsGroup("For a Gymnasium id:")
    .option("--normalize <FILE>", "the model's saved VecNormalize (default: the one beside the model)")
    .option("--no-normalize", "the model's VecNormalize left observations alone")
    .option("--sample", "draw actions from the policy, instead of taking its preferred one")
    .option("--no-explain", "only record; do not train the model and show the first answers")
    .action(recordNamed);
  withAdapter(record);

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

async function recordNamed(name: string, options: GymnasiumOptions): Promise<void> {
  if (Object.hasOwn(ENVIRONMENTS, name)) return roll(await ENVIRONMENTS[name](), options);
  const { agent } = options;
  if (agent === undefined) {
    const builtIn = Object.keys(ENVIRONMENTS).join(", ");
    throw new Error(`"${name}" is taken for a Gymnasium id, which needs --agent FILE. Built in are ${builtIn}`);
  }
  const { recordGymnasium } = await import("../environments/gymnasium.ts");
  await recordGymnasium(name, { ...options, agent });
}

async function roll(environment: Environment, options: RecordOptions): Promise<void> {
  const { recordEnvironment } = await import("../environments/rollout.ts");
  await recordEnvironment(environment, options);
}
