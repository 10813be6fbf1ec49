// Steps a second, acknowledged on disk, beside a bare `ws` server that discards the same messages.

import { on, once } from "node:events";
import { fileURLToPath } from "node:url";
import { decodeMessage, encodeMessage, Recorder, type ServerMessage } from "@elsewise/client";
import { WebSocket } from "ws";
import type { Figure } from "./figure.ts";
import { type Load, LOADS } from "./serving/loads.ts";
import { inTemporaryFolder, listener, sampleMemory, serve } from "./serving/process.ts";

const SECONDS = 4;
/** From here on, every sequence number takes four bytes, so that one message can be renumbered in place. */
const FIRST_SEQ = 2 ** 16;

/**
 * The protocol has clients mask what they send, and Python's does. The TypeScript recorder's mask is empty, which
 * leaves the bare server next to nothing to do.
 */
type Sender = "masked" | "unmasked";

export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const load of Object.values(LOADS)) {
    let peak = 0;
    for (const sender of ["masked", "unmasked"] as const) {
      const bare = await listener([fileURLToPath(new URL("serving/discard.js", import.meta.url))]);
      const peer = { name: "bare ws", value: await pour(bare.link, load, sender, false).finally(bare.stop) };
      const value = await inTemporaryFolder(async (folder) => {
        const server = await serve(folder);
        const memory = sampleMemory(server.pid);
        return pour(server.link, load, sender, true).finally(async () => {
          peak = Math.max(peak, ...(await memory()));
          await server.stop();
        });
      });
      figures.push({ name: `intake, ${load.name}, ${sender}`, value, unit: "steps/s", peer, higherIsBetter: true });
    }
    figures.push({ name: `memory of all server processes during intake, ${load.name}`, value: peak, unit: "MB" });
  }
  const value = await inTemporaryFolder(recordOneByOne);
  return [...figures, { name: "intake, vector, Recorder.record", value, unit: "steps/s", higherIsBetter: true }];
}

async function pour(link: string, load: Load, sender: Sender, isElsewise: boolean): Promise<number> {
  const socket = new WebSocket(link.replace("http", "ws").replace("/#", "/v1?"), {
    generateMask: sender === "unmasked" ? (mask) => void mask.fill(0) : undefined,
  });
  const replies = on(socket, "message");
  const reply = async (): Promise<ServerMessage> => {
    const message = decodeMessage((await replies.next()).value[0]) as ServerMessage;
    if (message.type === "error" || message.type === "stop") throw new Error(message.message);
    return message;
  };
  await once(socket, "open");
  if (isElsewise) {
    socket.send(encodeMessage({ type: "open", id: 0, run: "intake", producer: "bench", spec: load.spec }));
    while ((await reply()).type !== "result");
  }
  const messages = Array.from({ length: 8 }, (_, seed) =>
    Buffer.from(encodeMessage({ seq: FIRST_SEQ, type: "steps", steps: load.batch(seed) })),
  );
  const seqOffset = encodeMessage({ seq: FIRST_SEQ }).length - 4;

  const started = performance.now();
  let sent = 0;
  for (; performance.now() - started < 1000 * SECONDS; sent++) {
    const message = messages[sent % messages.length];
    message.writeUInt32BE(FIRST_SEQ + sent, seqOffset);
    await new Promise((resolve) => socket.send(message, resolve));
  }
  if (!isElsewise) socket.send(Uint8Array.of(0));
  for (let message; (message = await reply()) && !("seq" in message && message.seq === FIRST_SEQ + sent - 1););
  const seconds = (performance.now() - started) / 1000;
  socket.terminate();
  return (sent * load.rows) / seconds;
}

async function recordOneByOne(folder: string): Promise<number> {
  const server = await serve(folder);
  const recorder = new Recorder({ url: server.link, run: "intake", spec: LOADS.vector.spec });
  const [observation, logits] = [new Float32Array(4), new Float32Array(2)];
  const started = performance.now();
  for (let step = 1; step <= 2_000_000; step++) {
    const value = (observation[step % 4] = Math.sin(step));
    await recorder.record({
      observation,
      action: 1,
      reward: 1,
      truncated: step % 500 === 0,
      outputs: { value, logits },
    });
  }
  const { stored } = await recorder.close();
  const seconds = (performance.now() - started) / 1000;
  await server.stop();
  return stored / seconds;
}
