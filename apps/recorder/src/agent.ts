// The `--agent FILE` option, and those that say how to take the file.

import { existsSync } from "node:fs";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RunSpec } from "@elsewise/client";
import type { AgentOptions, OnnxWitness } from "@elsewise/core/agent";
import { type Command, InvalidArgumentError, Option } from "commander";

export interface AgentFlags {
  agentMap?: AgentOptions["map"];
  otherPolicy?: boolean;
}

/** What `readAgent` takes, for an option's help. */
export const AGENT_FORMS = "an ONNX file, a Stable-Baselines3 zip, or a run, for its latest policy";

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
  const { witnessForRun } = await import("@elsewise/core/agent");
  const { readManifest } = await import("@elsewise/core/run");
  const onnx = await readAgent(file, await readManifest(run));
  return witnessForRun(run, onnx, { map: flags.agentMap, otherPolicy: flags.otherPolicy });
}

/** As ONNX. A zip is exported by the user's own Python, for the observations of `spec`. */
export async function readAgent(file: string, spec: RunSpec): Promise<Uint8Array> {
  // Stable-Baselines3 adds the ending by itself, so people leave it out.
  const isZip = /\.zip$/i.test(file) || (!existsSync(file) && existsSync(`${file}.zip`));
  if (!isZip) return (await import("@elsewise/core/agent")).readPolicyFile(file);
  const { runPython } = await import("./python.ts");
  const folder = await mkdtemp(join(tmpdir(), "elsewise-export-"));
  const [space, out] = [join(folder, "space.json"), join(folder, "agent.onnx")];
  try {
    await writeFile(space, JSON.stringify(spec.observation_space));
    await runPython("playback.exporting", { agent: file, space, out });
    return await readFile(out);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

function roles(text: string, earlier: AgentFlags["agentMap"]): AgentFlags["agentMap"] {
  const pairs = text.split(",").map((pair) => {
    const [, name, role] = /^(.+)=(.+)$/.exec(pair) ?? [];
    if (!name) throw new InvalidArgumentError("It must be NAME=ROLE, such as output=logits.");
    return [name.trim(), role.trim()];
  });
  return { ...earlier, ...Object.fromEntries(pairs) };
}
