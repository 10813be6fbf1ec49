// Records a saved agent in a Gymnasium environment. Python plays into a spool, which is then imported.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Progress as Score } from "@elsewise/agents";
import { ElsewiseError } from "@elsewise/client";
import { importRun } from "@elsewise/core/import";
import type { AdapterFlags } from "../adapters.ts";
import { runPython } from "../python.ts";
import { progressBar } from "../terminal/progress.ts";
import { checkUnused } from "./folder.ts";
import type { RecordOptions } from "./rollout.ts";
import { describeScore } from "./session.ts";

export interface GymnasiumOptions extends RecordOptions, AdapterFlags {
  normalize?: string | false;
  sample?: boolean;
  explain: boolean;
}

/** A line that Python prints. `total` is the sum of the returns, as text because it may be NaN. */
type Report = { share: number; steps: number; episodes: number; total: string };

export async function recordGymnasium(env: string, options: GymnasiumOptions & { agent: string }): Promise<void> {
  const { out } = options;
  await checkUnused(out);
  const folder = await mkdtemp(join(tmpdir(), "elsewise-record-"));
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const name of signals) process.on(name, abort);
  try {
    const spool = join(folder, "steps.elsewise");
    const score = await playInPython({ ...options, env, spool, map: options.agentMap }, stop.signal);
    await importRun([spool], out);
    console.log(`Recorded ${describeScore(score)}, in ${out}`);
  } finally {
    for (const name of signals) process.off(name, abort);
    await rm(folder, { recursive: true, force: true });
  }
  if (stop.signal.aborted) process.exitCode = 130;
  if (stop.signal.aborted || !options.explain) return;
  const { showFirstAnswers } = await import("../first-answers.ts");
  // The recording is what was asked for, and it stands.
  await showFirstAnswers(out, env, options).catch((error) => {
    if (!(error instanceof ElsewiseError)) throw error;
    console.error(`warning: there are no answers yet: ${error.message}`);
  });
}

/** Once `signal` aborts, Python keeps the steps so far. */
async function playInPython(given: object, signal: AbortSignal): Promise<Score> {
  const command = [process.execPath, fileURLToPath(new URL("../../bin/elsewise.js", import.meta.url))];
  const bar = progressBar("recording");
  let score: Score | undefined;
  const onLine = (report: Report): void => {
    score = { ...report, meanReturn: Number(report.total) / report.episodes };
    bar.update(report.share, describeScore(score));
  };
  await runPython("playback.spooling", { ...given, command }, { onLine, signal }).finally(bar.clear);
  if (!score) throw new ElsewiseError("cancelled", "stopped before anything was recorded");
  return score;
}
