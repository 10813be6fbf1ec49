// One query over WebSocket: when the server is idle, and while the model trains and steps pour in.

import assert from "node:assert/strict";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { connect, type Observer, type Query, Recorder } from "@elsewise/client";
import type { Figure } from "./figure.ts";
import { type Load, LOADS } from "./serving/loads.ts";
import { inTemporaryFolder, sampleMemory, serve } from "./serving/process.ts";
import { percentile } from "./timing.ts";

const RUN = "latency";
const QUERIES = 500;
/** The trainer is taken to be resting when it has reported nothing for this long. */
const QUIET_MS = 5000;

export async function run(): Promise<Figure[]> {
  return [
    ...(await inTemporaryFolder((folder) => measure(folder, "vector", 100_000))),
    ...(await inTemporaryFolder((folder) => measure(folder, "grid", 10_000))),
  ];
}

async function measure(folder: string, kind: keyof typeof LOADS, stepsPerSecond: number): Promise<Figure[]> {
  const load: Load = LOADS[kind];
  const server = await serve(folder);
  const observer = await connect({ url: server.link });
  let [reported, snapshots] = [performance.now(), 0];
  await observer.subscribe({ topic: "training", run: RUN }, ({ snapshot }) => {
    reported = snapshot ? performance.now() : Infinity;
    if (snapshot) snapshots++;
  }).ready;
  const recorder = new Recorder({ url: server.link, run: RUN, agent: RUN, spec: load.spec });
  const steps = 10 * load.rows;
  await recorder.recordBatch(load.batch(0, steps));
  await observer.explain(RUN, queryOf(0), { wait: true });
  while (performance.now() - reported < QUIET_MS) await sleep(100);
  await timeQueries(observer, steps, 20);
  const idle = await timeQueries(observer, steps, QUERIES);

  // On a thread of its own, so that sending does not delay the clock here.
  const workerData = { url: server.link, run: RUN, kind, stepsPerSecond };
  const source = new Worker(new URL("serving/source.js", import.meta.url), { workerData });
  await once(source, "message");
  assert.equal((await observer.runs()).length, 1, "the new steps must go into the run that is asked about");
  const [before, memory, started] = [snapshots, sampleMemory(server.pid), performance.now()];
  const stored = async (): Promise<number> => (await observer.runs())[0].steps;
  const first = await stored();
  const busy = await timeQueries(observer, steps, QUERIES);
  const switches = snapshots - before;
  const rate = (1000 * ((await stored()) - first)) / (performance.now() - started);
  const peak = Math.max(...(await memory()));
  await source.terminate();
  await recorder.close();
  observer.close();
  await server.stop();

  const name = `query over WebSocket, ${load.name}`;
  return [
    ...[50, 99].map((percent) => ({
      name: `${name}, p${percent}, while training on ${stepsPerSecond.toLocaleString("en")} new steps/s`,
      value: percentile(busy, percent),
      unit: "ms",
      peer: { name: "the same, idle", value: percentile(idle, percent) },
    })),
    { name: `${name}: snapshots published during those queries`, value: switches, unit: "snapshots" },
    { name: `${name}: intake meanwhile`, value: rate, unit: "steps/s", higherIsBetter: true },
    { name: `${name}: memory of all server processes meanwhile`, value: peak, unit: "MB" },
  ];
}

function queryOf(step: number): Query {
  return { step, goals: [{ outcome: "value", direction: step % 2 ? "up" : "down" }] };
}

/** With pauses, as a person or a standing question asks, which leave the trainer time to publish. */
async function timeQueries(observer: Observer, steps: number, count: number): Promise<number[]> {
  const times: number[] = [];
  for (let i = 0; i < count; i++) {
    const started = performance.now();
    await observer.explain(RUN, queryOf((i * 7919) % steps));
    times.push(performance.now() - started);
    await sleep(30);
  }
  return times;
}
