// A real server in a temporary folder, and clients for it. Everything is closed when the test ends.

import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decodeMessage, encodeMessage, Observer, Recorder } from "@elsewise/client";
import { box, discrete } from "@elsewise/gym";
import { onTestFinished, vi } from "vitest";
import { WebSocket } from "ws";
import { joinSteps, RunReader } from "../../src/run/index.ts";
import { createServer } from "../../src/serve/index.ts";

export const spec = { observation_space: box([2]), action_space: discrete(2) };

export const until = (check) => vi.waitUntil(check, { timeout: 150_000, interval: 10 });

export function temporary() {
  const folder = mkdtempSync(join(tmpdir(), "elsewise-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function serve(options = {}) {
  const warnings = [];
  const runs = options.runs ?? temporary();
  const server = await createServer({
    port: 0,
    announce: false,
    onWarning: (line) => warnings.push(line),
    ...options,
    runs,
  });
  onTestFinished(() => server.close());
  return { ...server, warnings };
}

export function recorder({ url, token }, options = {}) {
  const warnings = [];
  const onWarning = (line) => warnings.push(line);
  const made = new Recorder({ url, token, run: "run", spec, closeMs: 150_000, onWarning, ...options });
  return Object.assign(made, { warnings });
}

export function observer({ url, token }, options = {}) {
  const made = new Observer({ url, token, ...options });
  onTestFinished(() => made.close());
  return made;
}

/** A client that knows nothing but the codec. */
export async function raw({ port, token }, { path = `/v1?token=${token}`, ...options } = {}) {
  const socket = new WebSocket(`ws://127.0.0.1:${port}${path}`, options);
  const inbox = [];
  socket.on("message", (bytes) => inbox.push(decodeMessage(bytes)));
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  onTestFinished(() => socket.terminate());
  const next = async () => {
    if (inbox.length === 0) await once(socket, "message");
    return inbox.shift();
  };
  const send = (message) => socket.send(encodeMessage(message));
  const ask = (message) => (send(message), next());
  return { socket, inbox, closed, next, send, ask, first: await next() };
}

export async function producer(server, options = {}) {
  const client = await raw(server);
  const opened = await client.ask({ type: "open", id: 0, run: "run", producer: "p", spec, ...options });
  return { ...client, opened };
}

/** Each step's first feature and value are its number. */
export function batch(from, count, columns = {}) {
  const numbers = Uint32Array.from({ length: count }, (_, i) => from + i);
  return {
    count,
    observations: [Float32Array.from({ length: 2 * count }, (_, i) => (i % 2 ? 0 : from + i / 2))],
    terminations: new Uint8Array(count),
    truncations: new Uint8Array(count),
    episodes: new Uint32Array(count),
    times: numbers,
    policies: new Uint32Array(count),
    outputs: { value: Float32Array.from(numbers) },
    custom: {},
    ...columns,
  };
}

export async function stored({ runs }, run = "run") {
  const parts = [];
  for await (const steps of (await RunReader.open(join(runs, run))).read()) parts.push(steps);
  return joinSteps(parts);
}

export const range = (count) => Array.from({ length: count }, (_, i) => i);

export function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
