// What `audit` and `compare` share: their options, the simulator's lifetime, progress and printing.

import { existsSync } from "node:fs";
import { join } from "node:path";
import type { AdapterOptions, Report } from "@elsewise/client";
import type { AuditOptions, PolicySource } from "@elsewise/core/audit";
import type { Command } from "commander";
import { type AdapterFlags, adaptersOf, withAdapter } from "./adapters.ts";
import { type AgentFlags, agentFor } from "./agent.ts";
import { whole } from "./options.ts";
import { type SimulatorFlags, withSimulatorFlags } from "./simulator-options.ts";
import { renderReport } from "./terminal/findings.ts";
import { plain } from "./terminal/plain.ts";
import { progressBar } from "./terminal/progress.ts";

export interface ExaminationFlags extends AdapterFlags, AgentFlags, SimulatorFlags {
  agent?: string;
  policy?: number;
  seed?: number;
  json?: boolean;
  saveChecks?: string;
}

export function withExaminationFlags(command: Command): Command {
  return withAdapter(withSimulatorFlags(command))
    .argument("<run>", "the run's folder")
    .option("--seed <n>", "the same seed gives the same findings (default: 0)", whole)
    .option("--save-checks <folder>", "save each finding there as a check, for `elsewise check`")
    .option("--json", "print one finding a line, the most costly first");
}

/** An ONNX file, or the number of a version that the run keeps. */
export async function policyFor(
  run: string,
  given: string | undefined,
  flags: AgentFlags,
): Promise<PolicySource | undefined> {
  if (given === undefined) return undefined;
  return /^\d+$/.test(given) && !existsSync(given) ? Number(given) : agentFor(run, given, flags);
}

export async function printExamination(
  run: string,
  flags: ExaminationFlags,
  label: string,
  examine: (options: Omit<AuditOptions, "agent">) => Promise<Report>,
): Promise<Report> {
  const { adapters, scenes } = await adaptersOf(run, flags);
  const onDemand =
    flags.env === undefined ? undefined : await (await import("./simulator.ts")).simulatorFor(run, flags);
  const bar = progressBar(label);
  try {
    const simulator = await onDemand?.get();
    const report = await examine({ adapters, scenes, simulator, seed: flags.seed, onProgress: bar.update });
    bar.clear();
    if (!flags.json) console.log(renderReport(report));
    else {
      for (const finding of report.findings) console.log(JSON.stringify(finding));
      for (const note of report.notes) console.error(`note: ${plain(note)}`);
    }
    if (flags.saveChecks !== undefined) await saveChecks(run, report, flags.saveChecks, { adapters, scenes });
    return report;
  } finally {
    bar.clear();
    await onDemand?.close();
  }
}

async function saveChecks(run: string, { findings }: Report, folder: string, options: AdapterOptions): Promise<void> {
  const { canBeChecked, checkFileName, checkOf, saveCheck } = await import("@elsewise/core/audit");
  for (const [i, finding] of findings.entries()) {
    if (!canBeChecked(finding)) continue;
    const check = await checkOf(run, finding, options);
    const path = join(folder, checkFileName(check));
    await saveCheck(path, check);
    console.error(`saved finding ${i + 1} as ${plain(path)}`);
  }
}
