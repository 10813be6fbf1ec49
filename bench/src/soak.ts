// The long trials: kill -9 under load, and a long run with many producers and subscribers. It throws if a step is lost
// or doubled, or memory grows. Usage: node bench/dist/soak.js [SCALE], where 1 is 100 kills and ten million steps.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdir, readdir, stat, watch } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import {
  connect,
  decodeMessage,
  type ElsewiseError,
  encodeMessage,
  type Observer,
  Recorder,
  type ServerMessage,
} from "@elsewise/client";
import { readSnapshot } from "@elsewise/core/model";
import { RunReader } from "@elsewise/core/run";
import { createRandom } from "@elsewise/gym";
import { WebSocket } from "ws";
import type { Figure } from "./figure.ts";
import { LOADS } from "./serving/loads.ts";
import { inTemporaryFolder, sampleMemory, serve } from "./serving/process.ts";

const RUN = "soak";
const [PRODUCERS, SUBSCRIBERS, STALLED, ROWS] = [8, 100, 20, 1000];
const query = { step: 0, goals: [{ outcome: "value", direction: "down" as const }] };

export async function run(scale = 1): Promise<Figure[]> {
  return [
    ...(await inTemporaryFolder((folder) => kills(folder, Math.ceil(100 * scale)))),
    ...(await inTemporaryFolder((folder) => crowd(folder, Math.ceil((1e7 * scale) / PRODUCERS / ROWS)))),
  ];
}

/** Streams a batch every `everyMs`, each step stamped with its producer and its number, for as long as `more` says. */
async function produce(url: string, id: number, everyMs: number, more: (batches: number) => boolean): Promise<number> {
  const recorder = new Recorder({
    url,
    run: RUN,
    agent: RUN,
    spec: LOADS.vector.spec,
    closeMs: 120_000,
    onWarning() {},
  });
  const batches = Array.from({ length: 16 }, (_, i) => LOADS.vector.batch(16 * id + i, ROWS));
  for (let i = 0, started = performance.now(); more(i); i++) {
    const batch = batches[i % batches.length];
    const rewards = Float64Array.from({ length: ROWS }, (_, row) => (i * ROWS + row) * PRODUCERS + id);
    await recorder.recordBatch({ ...batch, rewards, policies: batch.policies.fill(i >> 6) });
    await Promise.all([
      sleep(Math.max(0, started + (i + 1) * everyMs - performance.now())),
      i % 8 === 7 && recorder.flush(),
    ]);
  }
  const { recorded, stored } = await recorder.close();
  assert.equal(stored, recorded);
  return stored;
}

async function checkExactlyOnce(folder: string, acknowledged: number[]): Promise<number> {
  const reader = await RunReader.open(join(folder, "runs", RUN), { onDamage: assert.ifError });
  const next = acknowledged.map(() => 0);
  for await (const { rewards = [] } of reader.read()) {
    for (const stamp of rewards) assert.equal(Math.floor(stamp / PRODUCERS), next[stamp % PRODUCERS]++);
  }
  assert.deepEqual(next, acknowledged);
  return reader.count;
}

async function kills(folder: string, count: number): Promise<Figure[]> {
  const random = createRandom(1);
  let server = await serve(folder);
  let [going, version] = [true, 0];
  const producers = Array.from({ length: PRODUCERS }, (_, id) => produce(server.link, id, 100, () => going));
  for (let kill = 0; kill < count; kill++) {
    // Mostly short lives, and some that end while the trainer publishes or just after.
    if (kill % 10 === 0) await nextChange(join(folder, "runs", RUN, "model"));
    await sleep(kill % 10 === 0 ? (kill % 20) * 50 * random.uniform() : 300 + 2000 * random.uniform());
    await server.stop("SIGKILL");
    await RunReader.open(join(folder, "runs", RUN)).then((reader) => reader.summary(), unlessAbsent);
    const opened = (await readSnapshot(join(folder, "runs", RUN)))?.version ?? 0;
    assert(opened >= version, `the model went back from version ${version} to ${opened}`);
    version = opened;
    server = await serve(folder, Number(new URL(server.link).port));
  }
  going = false;
  const steps = await checkExactlyOnce(folder, await Promise.all(producers));
  const observer = await connect({ url: server.link });
  assert.equal(typeof (await observer.explain(RUN, query, { wait: true })).found, "boolean");
  observer.close();
  await server.stop();
  return [
    { name: `steps stored exactly once over ${count} kills`, value: steps, unit: "steps", higherIsBetter: true },
    { name: "published between kills", value: version, unit: "snapshots", higherIsBetter: true },
  ];
}

async function nextChange(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  for await (const { filename } of watch(folder)) if (filename && existsSync(join(folder, filename))) return;
}

function unlessAbsent(error: ElsewiseError): void {
  if (error.code !== "not_found") throw error;
}

async function crowd(folder: string, batches: number): Promise<Figure[]> {
  const server = await serve(folder);
  const subscribers = await Promise.all(Array.from({ length: SUBSCRIBERS }, () => subscriber(server.link)));
  const [stalled, reading] = [subscribers.slice(0, STALLED), subscribers.slice(STALLED)];
  for (const { socket } of stalled) socket.pause();
  const observer = await connect({ url: server.link });
  let answers = 0;
  observer.subscribe({ topic: "answers", run: RUN, question: { goals: query.goals } }, () => answers++);

  const looking = new AbortController();
  const looked = lookOn(observer, looking.signal);
  const [memory, started] = [sampleMemory(server.pid), performance.now()];
  // 100,000 steps a second in all.
  const producers = Array.from({ length: PRODUCERS }, (_, id) => produce(server.link, id, 80, (i) => i < batches));
  const acknowledged = await Promise.all(producers);
  const [seconds, samples] = [(performance.now() - started) / 1000, await memory()];
  const total = acknowledged.reduce((sum, count) => sum + count);
  for (const { socket } of stalled) socket.resume();
  while (subscribers.some(({ reached }) => reached < total)) await sleep(100);
  for (const { socket } of subscribers) socket.terminate();
  // The model is at its largest once the run has ended.
  const afterwards = sampleMemory(server.pid);
  const isFinal = (snapshot?: { complete: boolean; steps: number }): boolean =>
    !!snapshot?.complete && snapshot.steps === total;
  while (!isFinal(await readSnapshot(join(folder, "runs", RUN)))) await sleep(3000);
  await Promise.all([observer.explain(RUN, query), observer.view(RUN, "map")]);
  const finalPeak = Math.max(...(await afterwards()));
  looking.abort();
  await looked;
  observer.close();
  await server.stop();
  await checkExactlyOnce(folder, acknowledged);

  const steps = join(folder, "runs", RUN, "steps");
  const sizes = await Promise.all((await readdir(steps)).map(async (name) => (await stat(join(steps, name))).size));
  const small = sizes.filter((size) => size < 500e3).length;
  const peakOfThird = (third: number): number =>
    Math.max(...samples.slice(Math.floor((third * samples.length) / 3), Math.ceil(((third + 1) * samples.length) / 3)));
  const lostBy = (group: typeof subscribers): number => group.reduce((sum, { lost }) => sum + lost, 0) / group.length;
  const figures = [
    ...["first", "middle", "last"].map((third, i) => ({
      name: `peak memory over ${total.toLocaleString("en")} steps, ${third} third`,
      value: peakOfThird(i),
      unit: "MB",
    })),
    { name: "peak memory in the last round of training", value: finalPeak, unit: "MB" },
    { name: "taken in", value: total / seconds, unit: "steps/s", higherIsBetter: true },
    { name: "lost by a subscriber that reads", value: lostBy(reading), unit: "events" },
    { name: "lost by a stalled subscriber", value: lostBy(stalled), unit: "events" },
    { name: "answers to a standing question", value: answers, unit: "answers", higherIsBetter: true },
    { name: "segments", value: sizes.length, unit: "files" },
    { name: "segments under 500 kB", value: small, unit: "files" },
  ];
  assert(small <= 4 + sizes.length / 2, `small segments were not merged: ${JSON.stringify(figures)}`);
  assert(Math.max(finalPeak, ...samples) < 1000, `memory passed its budget: ${JSON.stringify(figures)}`);
  // A short trial ends before the processes have all started.
  assert(total < 1e7 || peakOfThird(2) < 1.15 * peakOfThird(1), `memory grew: ${JSON.stringify(figures)}`);
  return figures;
}

/** Asks for what an open viewer does. */
async function lookOn(observer: Observer, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await sleep(2000);
    for (const view of ["summary", "timeline"]) await observer.view(RUN, view).catch(unlessAbsent);
  }
}

async function subscriber(link: string): Promise<{ socket: WebSocket; reached: number; lost: number }> {
  const socket = new WebSocket(link.replace("http", "ws").replace("/#", "/v1?"));
  const state = { socket, reached: 0, lost: 0 };
  await once(socket, "message");
  socket.send(encodeMessage({ type: "subscribe", id: 1, topic: "steps", run: RUN }));
  await once(socket, "message");
  socket.on("message", (bytes: Buffer) => {
    const message = decodeMessage(bytes) as ServerMessage;
    assert(message.type === "event", JSON.stringify(message.type === "event" || message));
    const { from, count } = message.event as { from: number; count: number };
    assert(message.lost > 0 || from === state.reached, `steps ${state.reached} to ${from} went missing unannounced`);
    state.reached = from + count;
    state.lost += message.lost;
  });
  return state;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const scale = Number(process.argv[2] ?? 1);
  if (!(scale > 0)) throw new Error(`the scale must be above zero, not ${process.argv[2]}`);
  for (const { name, value, unit } of await run(scale)) console.log(`${name}: ${Math.round(value)} ${unit}`);
}
