// `elsewise train`: fits the model to a finished run.

import type { TrainingProgress } from "@elsewise/client";
import type { Device } from "@elsewise/engine/devices";
import type { Command } from "commander";
import { agentFor, type AgentFlags, withAgentFlags } from "../agent.ts";
import { withDevice } from "../device.ts";
import { count, positive, size, whole } from "../options.ts";
import { tableText } from "../terminal/table.ts";

interface Options extends AgentFlags {
  agent?: string;
  device: Device;
  seed: number;
  effort: number;
  threads: number;
  memory?: number;
  json?: boolean;
}

export function register(program: Command): void {
  withAgentFlags(withDevice(program.command("train")))
    .description("fit the model to a finished run")
    .argument("<run>", "the run's folder")
    .option(
      "--agent <file>",
      "an ONNX agent that labels the steps and checks edits of them (default: the run's latest policy)",
    )
    .option("--seed <n>", "the same seed gives the same model", whole, 0)
    .option("--effort <times>", "train this many times as long as usual", positive, 1)
    .option("--threads <n>", "processor threads", count, 1)
    .option("--memory <size>", "about how much memory to use; a larger run is sampled (default: 1GB)", size)
    .option("--json", "print the report as JSON")
    .action(train);
}

async function train(run: string, { agent, memory, json, ...options }: Options): Promise<void> {
  const { trainWithProgress } = await import("../model.ts");
  const witness = agent === undefined ? undefined : await agentFor(run, agent, options);
  const report = await trainWithProgress(run, { ...options, witness, memoryBudget: memory });
  console.log(json ? JSON.stringify(report) : describe(report));
}

function describe({ frames, updates, witness_calls: calls, snapshot }: TrainingProgress): string {
  if (!snapshot) return "";
  const { model_version: version, outcomes, held_out: heldOut } = snapshot;
  const rows = outcomes.flatMap(({ name, categorical }) => {
    const error = heldOut.errors[name];
    if (error === undefined) return [];
    return [
      [
        name,
        categorical ? `${(100 * error).toFixed(1)}% wrong` : `${error.toPrecision(2)} squared error, scaled to [-1, 1]`,
      ],
    ];
  });
  rows.push(["reconstruction", `${heldOut.reconstruction.toPrecision(2)} odiff a frame`]);
  return [
    `Model ${version} learned from ${frames} steps in ${updates} updates${calls > 0 ? `, with ${calls} witness calls` : ""}.`,
    `On ${heldOut.frames} held-out steps:`,
    tableText(rows).replace(/^/gm, "  "),
    ...(heldOut.unlearned ?? []).map(
      (name) => `On ${name} it is no better than the mean, so only the agent or the recording can vouch for an answer.`,
    ),
  ].join("\n");
}
