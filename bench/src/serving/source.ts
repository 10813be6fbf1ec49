// A worker thread that streams steps at a steady rate, from a policy whose version rises every second.

import { setTimeout as sleep } from "node:timers/promises";
import { parentPort, workerData } from "node:worker_threads";
import { Recorder } from "@elsewise/client";
import { LOADS } from "./loads.ts";

const { url, run, kind, stepsPerSecond } = workerData;
const load = LOADS[kind as keyof typeof LOADS];
const recorder = new Recorder({ url, run, agent: run, spec: load.spec });
const batches = Array.from({ length: 16 }, (_, i) => load.batch(1 + i, stepsPerSecond / 10));

const started = performance.now();
for (let tenth = 0; ; tenth++) {
  const batch = batches[tenth % batches.length];
  batch.policies.fill(1 + Math.floor(tenth / 10));
  await recorder.recordBatch(batch);
  if (tenth === 10) parentPort?.postMessage("pouring");
  await sleep(Math.max(0, started + 100 * (tenth + 1) - performance.now()));
}
