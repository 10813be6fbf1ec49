// The server's memory, over all its processes, while it takes in Atari frames, trains, answers and serves the viewer.
// It throws if that passes the default budget. Usage: node bench/dist/atari.js [FRAMES [SCREEN]], where SCREEN is 0 or 1.
// A million frames take about seven CPU minutes. BENCH_TRACE=1 prints every sample.

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { connect, type ElsewiseError, type Observer, Recorder, type RunSummary } from "@elsewise/client";
import { latestVersion } from "@elsewise/core/model";
import { type Tensor, type Tensors, tf, toOnnx } from "@elsewise/engine";
import { createRandom } from "@elsewise/gym";
import type { Figure } from "./figure.ts";
import { playing, type Screen, SCREENS, specOf } from "./serving/pong.ts";
import { inTemporaryFolder, megabytesByRole, serve } from "./serving/process.ts";

const RUN = "pong";
const BUDGET_MB = 1000;
const [BATCH_BYTES, POLICIES] = [2 ** 20, 12];
const GOALS = [{ outcome: "value", direction: "up" as const }];

export async function run(frames = 150_000, screens = SCREENS.slice(0, 1)): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const screen of screens) figures.push(...(await inTemporaryFolder((folder) => trial(folder, screen, frames))));
  return figures;
}

async function trial(folder: string, screen: Screen, frames: number): Promise<Figure[]> {
  const server = await serve(folder);
  const observer = await connect({ url: server.link });
  const peaks: Record<string, Record<string, number>> = {};
  let phase = "first half";
  const timer = setInterval(async () => {
    const roles = await megabytesByRole(server.pid);
    if (process.env.BENCH_TRACE) console.error(phase, Math.round(totalOf(roles)), partsOf(roles));
    if (totalOf(roles) > totalOf(peaks[phase] ?? {})) peaks[phase] = roles;
  }, 500);
  const stop = new AbortController();
  const watching = watch(observer, stop.signal);

  const recorder = new Recorder({ url: server.link, run: RUN, spec: specOf(screen), closeMs: 600_000 });
  const [next, rows] = [playing(screen), Math.ceil(BATCH_BYTES / screen.shape.reduce((a, b) => a * b))];
  for (let [done, batches, version] = [0, 0, -1]; done < frames; done += rows) {
    if (done >= ((version + 1) * frames) / POLICIES) recorder.uploadPolicy(2 * ++version, policyFor(screen, version));
    if (2 * done >= frames) phase = "second half";
    const steps = next(Math.min(rows, frames - done));
    // As in training, most steps are of versions that are not stored.
    await recorder.recordBatch({ ...steps, policies: steps.policies.fill(2 * version + 1) });
    if (++batches % 16 === 0) await recorder.flush();
  }
  assert.equal((await recorder.close()).stored, frames);

  phase = "afterwards";
  const trained = await latestVersion(join(folder, "runs", RUN));
  while ((await latestVersion(join(folder, "runs", RUN))) === trained) await sleep(1000);
  for (const view of ["highlights", "map"] as const) await observer.view(RUN, view);
  for (let i = 0; i < POLICIES; i++)
    await observer.explain(RUN, { step: Math.floor(((i + 0.5) * frames) / POLICIES), goals: GOALS });
  stop.abort();
  assert((await watching) > 0, "no query was answered");
  clearInterval(timer);
  observer.close();
  await server.stop();

  const figures = Object.entries(peaks).map(([when, roles]) => {
    return {
      name: `peak memory, ${frames} frames of ${screen.name}, ${when} (${partsOf(roles)})`,
      value: totalOf(roles),
      unit: "MB",
    };
  });
  assert(
    figures.every(({ value }) => value < BUDGET_MB),
    `memory passed its budget: ${JSON.stringify(figures)}`,
  );
  return figures;
}

function partsOf(roles: Record<string, number>): string {
  return Object.entries(roles)
    .map(([role, megabytes]) => `${role} ${Math.round(megabytes)}`)
    .join(", ");
}

function totalOf(roles: Record<string, number>): number {
  return Object.values(roles).reduce((sum, megabytes) => sum + megabytes, 0);
}

/** Asks for what an open viewer does, with a question now and then. Returns how many were answered. */
async function watch(observer: Observer, signal: AbortSignal): Promise<number> {
  const notYet = (error: ElsewiseError): undefined => void assert(/not_found|not_ready/.test(error.code), error);
  let [answers, following] = [0, false];
  while (!signal.aborted) {
    await sleep(5000);
    const steps = (await observer.view<RunSummary>(RUN, "summary").catch(notYet))?.steps ?? 0;
    if (steps === 0) continue;
    if (!following) observer.subscribe({ topic: "steps", run: RUN }, () => {});
    following = true;
    await observer.view(RUN, "timeline");
    await observer.view(RUN, "observation", { step: steps - 1 });
    if (await observer.explain(RUN, { step: steps - 1, goals: GOALS }).catch(notYet)) answers++;
  }
  return answers;
}

/** Random weights, in layers of about the sizes that Stable-Baselines3 gives an Atari agent. */
function policyFor({ shape }: Screen, seed: number): Uint8Array {
  const layer = (x: Tensor, inputs: number, outputs: number): Tensor => {
    const { normal } = createRandom(seed, inputs);
    const weights = new Float32Array(inputs * outputs).map(() => normal() / Math.sqrt(inputs));
    return tf.matMul(tf.reshape(x, [-1, inputs]), tf.tensor(weights, [inputs, outputs]));
  };
  const network = ({ observation }: Tensors): Tensors => {
    const patches = tf.relu(layer(tf.relu(layer(tf.div(observation, 255), 48, 32)), 4 * 32, 24));
    const hidden = tf.relu(layer(patches, (shape[0] * shape[1] * shape[2]) / 8, 512));
    return { value: layer(hidden, 512, 1), logits: layer(hidden, 512, 6) };
  };
  return toOnnx(network, { observation: { shape: [null, ...shape] } });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [frames, screen] = process.argv.slice(2).map(Number);
  const figures = await run(frames, screen === undefined ? undefined : [SCREENS[screen]]);
  for (const { name, value, unit } of figures) console.log(`${name}: ${Math.round(value)} ${unit}`);
}
