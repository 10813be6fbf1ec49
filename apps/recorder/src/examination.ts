// What `audit` and `compare` share: their options, the simulator's lifetime, progress and printing.

import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import type { Report } from "@elsewise/client";
import type { AuditOptions, PolicySource } from "@elsewise/core/audit";
import type { Command } from "commander";
import { type AdapterFlags, adaptersOf, withAdapter } from "./adapters.ts";
import { type AgentFlags, agentFor } from "./agent.ts";
import { newFile, whole } from "./options.ts";
import { saveChecks } from "./flaws.ts";
import { type SimulatorFlags, withSimulatorFlags } from "./simulator-options.ts";
import { renderReport } from "./terminal/findings.ts";
import { plain } from "./terminal/plain.ts";
import { progressBar } from "./terminal/progress.ts";

export interface ExaminationFlags extends AdapterFlags, AgentFlags, SimulatorFlags {
  agent?: string;
  policy?: number;
  seed?: number;
  json?: boolean;
  report?: string;
  saveChecks?: string;
}

export function withExaminationFlags(command: Command): Command {
  return withAdapter(withSimulatorFlags(command))
    .argument("<run>", "the run's folder")
    .option("--seed <n>", "the same seed gives the same findings (default: 0)", whole)
    .option("--report <file>", "also write one HTML page with the findings and their pictures", newFile)
    .option("--save-checks <folder>", "save each flaw there as a check, for `elsewise check`")
    .option("--json", "print one finding a line, the most costly first");
}

/** A file as `agentFor` takes it, or the number of a version that the run keeps. */
export async function policyFor(
  run: string,
  given: string | undefined,
  flags: AgentFlags,
): Promise<PolicySource | undefined> {
  if (given === undefined) return undefined;
  return /^\d+$/.test(given) && !existsSync(given) ? Number(given) : agentFor(run, given, flags);
}

/** `names` are those of the policy or the two, for the report's title. */
export async function printExamination(
  run: string,
  flags: ExaminationFlags,
  label: string,
  names: readonly string[],
  examine: (options: Omit<AuditOptions, "agent">) => Promise<Report>,
): Promise<Report> {
  const { adapters, scenes } = await adaptersOf(run, flags);
  // A folder that cannot be made shows now, and not once the work is done.
  if (flags.saveChecks !== undefined) await (await import("@elsewise/core/audit")).makeCheckFolder(flags.saveChecks);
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
    if (flags.saveChecks !== undefined)
      await saveChecks(run, report, flags.saveChecks, { adapters, scenes, canPlay: simulator !== undefined });
    if (flags.report !== undefined) {
      const { reportHtml, titleOf } = await import("@elsewise/core/report");
      const titled = { ...report, title: titleOf(basename(resolve(run)), ...names), simulator: flags.env ?? null };
      await writeFile(flags.report, await reportHtml(run, titled, { adapters, scenes, simulator: onDemand?.get }));
      console.error(`saved the report as ${plain(flags.report)}`);
    }
    return report;
  } finally {
    bar.clear();
    await onDemand?.close();
  }
}
