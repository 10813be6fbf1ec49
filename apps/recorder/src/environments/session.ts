// What `demo` and `record` share: stopping on a signal, and a training that shows how it is going.

import type { Game, Progress as Score, Trained, TrainingOptions } from "@elsewise/agents";
import type { RunSpec } from "@elsewise/client";
import type { Progress } from "../terminal/progress.ts";
import { type Environment, withCopies } from "./environment.ts";

const GRACE_MS = 10_000;

/** Aborts at a request to stop. A second is no sign of haste: a package manager passes Ctrl-C on once more. */
export function interruption(): AbortController {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => {
      controller.abort();
      setTimeout(() => process.exit(130), GRACE_MS).unref();
    });
  }
  return controller;
}

export function specOf({ id, observationSpace, actionSpace }: Game): RunSpec {
  return { env_id: id, observation_space: observationSpace, action_space: actionSpace };
}

export function describeScore({ steps, episodes, meanReturn }: Score): string {
  const played = `${steps.toLocaleString("en")} steps`;
  return episodes === 0 ? played : `${played}, mean return ${meanReturn.toFixed(1)}`;
}

export async function trainWithBar(
  environment: Environment,
  bar: Progress,
  options: Omit<TrainingOptions, "steps">,
): Promise<Trained> {
  const steps = environment.trainingSteps;
  const onProgress = (score: Score): void | Promise<void> => {
    bar.update(score.steps / steps, describeScore(score));
    return options.onProgress?.(score);
  };
  const agent = await withCopies(environment, environment.copies, (envs) =>
    environment.train(envs, { ...options, steps, onProgress }),
  ).finally(bar.clear);
  console.error(`${options.signal?.aborted ? "Stopped training at" : "Trained for"} ${describeScore(agent.progress)}.`);
  return agent;
}
