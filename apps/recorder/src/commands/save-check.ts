// `elsewise save-check`: keeps one finding as a check.

import type { Command } from "commander";
import { type AdapterFlags, adaptersOf, withAdapter } from "../adapters.ts";
import { count } from "../options.ts";

interface Options extends AdapterFlags {
  finding: number;
  out: string;
  keep?: boolean;
}

export function register(program: Command): void {
  withAdapter(program.command("save-check"))
    .description("save a finding as a check, which a policy passes once the finding is no longer true of it")
    .argument("<run>", "the run in which it was found")
    .argument("<findings>", "a file with what audit or compare printed with --json")
    .option("--finding <n>", "which of them, counted from 1", count, 1)
    .option("--keep", "check that it stays true instead")
    .requiredOption("--out <path>", "the check's .json file, or a folder for it")
    .action(async (run: string, file: string, options: Options) => {
      const { checkOf, readFinding, saveCheck } = await import("@elsewise/core/audit");
      const { adapters, scenes } = await adaptersOf(run, options);
      const finding = await readFinding(file, options.finding);
      const path = await saveCheck(options.out, await checkOf(run, finding, { adapters, scenes, keep: options.keep }));
      console.log(`Saved ${path}: ${finding.text}`);
    });
}
