// The demo: a real server, an agent that streams to it as it learns, and an observer that asks about the agent.

import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { play, randomPlayer, type Progress as Score } from "@elsewise/agents";
import { adapterFor, Recorder, type RunSpec } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import { type AdapterFlags, adaptersOf } from "../adapters.ts";
import { startServer } from "../commands/serve.ts";
import { renderAnswer } from "../terminal/answer.ts";
import { type Progress, progressBar } from "../terminal/progress.ts";
import { type Demo, type Environment, withCopies } from "./environment.ts";
import { describeScore, interruption, specOf, trainWithBar } from "./session.ts";
import { tour } from "./tour.ts";

export interface DemoOptions extends AdapterFlags {
  seconds?: number;
  seed: number;
  json?: boolean;
}

/** The agents could learn faster than anyone could watch, and would take the processor from the model meanwhile. */
const LEARNING_SECONDS = 10;
const [READING_MS, RETRY_MS] = [4000, 250];
const RANDOM_STEPS = 2000;

const GUIDE = `Meanwhile Elsewise learns a model of the agent. When that is ready, it asks a question every few seconds.
Value is the return that the agent expects. Confidence and riskiness run from −1 to 1.`;

interface Stage extends DemoOptions {
  recorder: Recorder;
  bar: Progress;
  signal: AbortSignal;
}

export async function runDemo(name: string, environment: Demo, options: DemoOptions): Promise<void> {
  const stop = interruption();
  if (options.seconds) {
    setTimeout(() => stop.abort(), Math.min(2 ** 31 - 1, 1000 * options.seconds - performance.now())).unref();
  }
  const spec = await withCopies(environment, 1, async ([env]) => specOf(env));
  const runs = await mkdtemp(join(tmpdir(), "elsewise-demo-"));
  process.once("exit", () => rmSync(runs, { recursive: true, force: true, maxRetries: 3 }));
  // Unannounced, so that a real training on this machine does not stream into a folder that is about to go.
  const server = await startServer({ runs, port: 0, announce: false, adapters: options.adapter });
  console.error(`${environment.about}\n${GUIDE}\n`);
  console.error(`Watch and ask at ${server.link}${options.seconds ? "" : "\nCtrl-C stops the demo."}`);
  const recorder = new Recorder({ run: name, spec, url: server.url, token: server.token });
  const stage = { ...options, recorder, bar: progressBar("training"), signal: stop.signal };
  const parts = [act(environment, stage), narrate(spec, stage)].map((part) => part.finally(() => stop.abort()));
  await Promise.allSettled(parts);
  await recorder.close();
  await server.close();
  await Promise.all(parts);
}

async function act(environment: Environment, { recorder, bar, seed, signal }: Stage): Promise<void> {
  const random = await withCopies(environment, 1, ([env]) =>
    play(env, randomPlayer(env), { steps: RANDOM_STEPS, seed, signal }),
  );
  if (signal.aborted) return;
  console.error(`Random play, for comparison: ${describeScore(random)}.`);
  const learning = paced(environment.trainingSteps / LEARNING_SECONDS, signal);
  const agent = await trainWithBar(environment, bar, { seed, recorder, signal, onProgress: learning });
  // The last policy is in the run already.
  const player = { version: agent.version, ask: agent.ask };
  await withCopies(environment, 1, (envs) =>
    play(envs, player, { steps: Infinity, seed, recorder, signal, onProgress: paced(environment.pace, signal) }),
  );
}

async function narrate(spec: RunSpec, { recorder, bar, seed, json, signal, adapter: modules }: Stage): Promise<void> {
  const adapter = adapterFor(spec, await adaptersOf(spec, { adapter: modules }));
  for await (const { answer, ...view } of tour(recorder.observer, recorder.run, spec, createRandom(seed), signal)) {
    if (answer.found) {
      bar.clear();
      console.log(json ? JSON.stringify(answer) : `\n${renderAnswer(answer, { ...view, adapter })}`);
    }
    await rest(answer.found ? READING_MS : RETRY_MS, signal);
  }
}

/** Holds a loop to so many steps a second. Time that is lost is not made up for with a burst. */
function paced(rate: number, signal: AbortSignal): (score: Score) => Promise<void> {
  let [due, counted] = [performance.now(), 0];
  return ({ steps }) => {
    due = Math.max(performance.now(), due + (1000 * (steps - counted)) / rate);
    counted = steps;
    return rest(due - performance.now(), signal);
  };
}

async function rest(milliseconds: number, signal: AbortSignal): Promise<void> {
  if (milliseconds > 0) await sleep(milliseconds, undefined, { signal }).catch(() => undefined);
}
