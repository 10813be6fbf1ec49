// The `--agent FILE.onnx` option, and those that say how to take the file.

import type { AgentOptions, OnnxWitness } from "@elsewise/core/agent";
import { type Command, InvalidArgumentError, Option } from "commander";

export interface AgentFlags {
  agentMap?: AgentOptions["map"];
  otherPolicy?: boolean;
}

export function agentMapOption(): Option {
  const help = "what an input or output of the agent is, where that stays ambiguous (repeatable)";
  return new Option("--agent-map <name=role>", help).argParser(roles);
}

/** For a command that has `--agent` and a run to check it against. */
export function withAgentFlags(command: Command): Command {
  return command
    .addOption(agentMapOption())
    .option("--other-policy", "the agent is not the one that was recorded, so it need not agree with the run");
}

/** The file, matched with the run's newest rows and checked against them. */
export async function agentFor(run: string, file: string, flags: AgentFlags = {}): Promise<OnnxWitness> {
  const { readOnnx, witnessForRun } = await import("@elsewise/core/agent");
  return witnessForRun(run, await readOnnx(file), { map: flags.agentMap, otherPolicy: flags.otherPolicy });
}

function roles(text: string, earlier: AgentFlags["agentMap"]): AgentFlags["agentMap"] {
  const pairs = text.split(",").map((pair) => {
    const [, name, role] = /^(.+)=(.+)$/.exec(pair) ?? [];
    if (!name) throw new InvalidArgumentError("It must be NAME=ROLE, such as output=logits.");
    return [name.trim(), role.trim()];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}
