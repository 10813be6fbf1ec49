// `--save-checks`: keeps a report's flaws as checks.

import { join } from "node:path";
import { type AdapterOptions, canBeChecked, ElsewiseError, type Finding, type Report } from "@elsewise/client";
import { plain } from "./terminal/plain.ts";

interface Options extends AdapterOptions {
  /** Whether the user has a simulator, without which some checks cannot be run. */
  canPlay: boolean;
}

/** Says of each flaw where it was saved, or why it was not. */
export async function saveChecks(run: string, { findings }: Report, folder: string, options: Options): Promise<void> {
  if (!findings.some(isFlaw)) console.error("no check was saved: no finding is a flaw");
  for (const [i, finding] of findings.entries()) {
    if (isFlaw(finding))
      console.error(plain(`finding ${i + 1} ${await outcomeOfSaving(run, finding, folder, options)}`));
  }
}

/** Every good policy relies on something, so findings that only describe are left to `save-check`. */
function isFlaw({ kind, cost }: Finding): boolean {
  return cost > 0 || kind === "critic" || kind === "confidence";
}

async function outcomeOfSaving(run: string, finding: Finding, folder: string, options: Options): Promise<string> {
  const { checkFileName, checkOf, saveCheck } = await import("@elsewise/core/audit");
  if (!canBeChecked(finding)) return "was not saved: it holds nothing to test another policy by";
  const check = await checkOf(run, finding, options).catch((error: unknown) => {
    if (error instanceof ElsewiseError && error.code === "bad_input") return error;
    throw error;
  });
  if (check instanceof ElsewiseError) return `was not saved: ${check.message}`;
  if (!check.asked && !options.canPlay) return "was not saved: its check needs the simulator";
  const path = join(folder, checkFileName(check));
  await saveCheck(path, check);
  return `was saved as ${path}`;
}
