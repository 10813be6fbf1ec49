// Opens a run for questions, and first fits its model if they need one and it has none that can be read.

import { basename, dirname, join, resolve } from "node:path";
import { ElsewiseError, type Query, type TrainingProgress } from "@elsewise/client";
import type { trainRun } from "@elsewise/core/model";
import type { Explainer, ExplainerOptions, Witness } from "@elsewise/core/search";
import { sayDevice } from "@elsewise/engine/devices";
import { progressBar } from "./terminal/progress.ts";

/** `witness` labels the steps that the model learns from, in place of the run's latest policy. */
export async function openFor(
  queries: Query[],
  run: string,
  options: ExplainerOptions,
  witness?: Witness,
): Promise<Explainer> {
  const { Explainer, latestVersion, needsModel } = await import("@elsewise/core/search");
  await pointToNamesakes(run);
  try {
    const isUntrained = queries.some(needsModel) && (await latestVersion(run)) === 0;
    const explainer = isUntrained ? undefined : await Explainer.open(run, options);
    if (explainer && !(await explainer.lacksModelFor(queries))) return explainer;
    await explainer?.close();
  } catch (error) {
    if (!(error instanceof ElsewiseError && error.code === "not_ready")) throw error;
  }
  console.error(`Training the model of ${run}, which is kept for later questions.`);
  // The model stays with the run, so it must describe the run's own agent.
  await trainWithProgress(run, { device: options.device, witness: witness?.otherPolicy ? undefined : witness });
  return Explainer.open(run, options);
}

/** Whoever has just recorded under this name again probably means that agent. */
async function pointToNamesakes(run: string): Promise<void> {
  const { namesakesOf } = await import("@elsewise/core/search");
  const name = basename(resolve(run));
  const latest = (await namesakesOf(dirname(resolve(run)), name).catch(() => [])).at(-1);
  if (!latest) return;
  console.error(
    `note: ${run} is the first agent that asked for the name "${name}". The latest is ${join(run, "..", latest)}`,
  );
}

export async function trainWithProgress(
  run: string,
  options: Parameters<typeof trainRun>[1],
): Promise<TrainingProgress> {
  const model = await import("@elsewise/core/model");
  const bar = progressBar("training");
  const onProgress = ({ updates, planned, loss }: TrainingProgress): void =>
    bar.update(updates / planned, `loss ${loss.toPrecision(2)}`);
  const report = await model.trainRun(run, { ...options, onProgress, onDevice: sayDevice }).finally(bar.clear);
  if (report.skipped > 0) console.error(`warning: ${report.skipped} steps hold NaN or infinity, and were left out`);
  return report;
}
