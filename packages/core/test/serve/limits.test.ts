import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "@elsewise/client";
import { box } from "@elsewise/gym";
import { expect, it } from "vitest";
import { finishedRun, played } from "./agent.ts";
import { batch, isAlive, observer, producer, range, raw, serve, temporary, until } from "./fixture.ts";

const query = { step: 0, goals: [{ outcome: "value", direction: "up" }] };
const waiting = (id) => ({ type: "explain", id, run: "later", query, wait: true });

it("answers each malformed message with its cause, and carries on", async () => {
  const client = await raw(await serve());
  const reply = (data) => (client.socket.send(data), client.next());
  expect((await reply("{}")).message).toContain("must be binary");
  expect((await reply(Uint8Array.of(0xc1))).message).toContain("malformed message of 1 bytes");
  expect(await reply(new Uint8Array(1000).fill(0x91))).toMatchObject({ code: "limit" });
  expect(await client.ask(null)).toMatchObject({ code: "bad_input" });
  expect(await client.ask({ type: "dance", id: 4 })).toMatchObject({
    id: 4,
    message: expect.stringContaining('"dance"'),
  });
  expect((await client.ask({ ...waiting(5), query: { ...query, frieze: [] } })).message).toContain("frieze");
  client.send(waiting(6));
  expect(await client.ask(waiting(6))).toEqual({
    type: "error",
    code: "bad_input",
    message: "the id 6 is still in use",
  });
  expect(await client.ask({ type: "runs", id: 7 })).toEqual({ type: "result", id: 7, result: [] });
});

it("refuses an oversized message from its header alone", async () => {
  const client = await raw(await serve());
  const header = Buffer.from([0x82, 0xff, ...Array(12).fill(0)]);
  header.writeBigUInt64BE(BigInt(LIMITS.message_bytes + 1), 2);
  client.socket._socket.write(header);
  expect(await client.next()).toEqual({ type: "error", code: "limit", message: "a message may have 67108864 bytes" });
  expect(await client.closed).toBe(1009);
});

it("has the observer refuse what the server could not answer", async () => {
  const observation = new Uint8Array(LIMITS.message_bytes);
  await expect(observer(await serve()).assess("run", observation)).rejects.toMatchObject({ code: "limit" });
});

it("refuses an oversized observation or batch", async () => {
  const server = await serve();
  const { opened } = await producer(server, { spec: { observation_space: box([4096, 4096, 3]) } });
  expect(opened.message).toContain("may have 1048576 elements, but has 50331648");
  const steps = { ...batch(0, 1), count: 1e9 };
  expect((await (await producer(server)).ask({ type: "steps", seq: 1, steps })).message).toContain("65536");
});

it("bounds the requests of a connection and the queries of the server, and frees them", async () => {
  const server = await serve();
  const clients = await Promise.all(range(LIMITS.pending_queries / LIMITS.pending_requests).map(() => raw(server)));
  for (const client of clients) {
    for (const id of range(LIMITS.pending_requests)) client.send(waiting(id));
    expect((await client.ask(waiting(5000))).message).toBe("a connection may have 1024 requests under way");
  }
  const late = observer(server);
  await expect(late.explain("later", query)).rejects.toThrow("already has 4096 queries");
  expect(await clients[0].ask({ type: "cancel", id: 3 })).toMatchObject({ id: 3, code: "cancelled" });
  await late.runs();
  await expect(late.explain("later", query)).rejects.toThrow('there is no run named "later"');
});

it("bounds subscriptions", async () => {
  const client = await raw(await serve());
  const subscribe = (id) => client.ask({ type: "subscribe", id, topic: "training", run: "run" });
  for (const id of range(LIMITS.subscriptions)) expect((await subscribe(id)).type).toBe("result");
  expect(await subscribe(100)).toMatchObject({ id: 100, code: "limit" });
  await client.ask({ type: "cancel", id: 0 });
  expect((await subscribe(100)).type).toBe("result");
});

it("gives up the views, and tells its log and its producers, when its processes pass the memory budget", async () => {
  const scenes = join(temporary(), "scenes.mjs");
  writeFileSync(scenes, "export const scenes = []; export const ballast = Buffer.alloc(7e8, 1);");
  const server = await serve({ scenes, memory: 8e8 });
  await finishedRun(server.runs, played(1, 100));
  const recording = await producer(server, { run: "other" });
  const asking = observer(server).view("run", "summary");
  const views = await until(() => server.processes().views);
  expect(await asking).toMatchObject({ steps: 100 });
  await until(() => !isAlive(views));
  expect(server.warnings).toEqual([expect.stringMatching(/is using \d+ MB, and its budget is 800 MB: raise --memory/)]);
  expect(await recording.next()).toEqual({ type: "error", code: "limit", message: server.warnings[0] });
});

it("ends an idle search near the memory budget, and starts another for the next question", async () => {
  const scenes = join(temporary(), "scenes.mjs");
  writeFileSync(scenes, "export const scenes = []; export const ballast = Buffer.alloc(7e8, 1);");
  const server = await serve({ scenes, memory: 8e8, idleMs: 600_000 });
  await finishedRun(server.runs, played(1, 100));
  const client = observer(server);
  const first = await client.explain("run", query, { wait: true });
  await until(() => server.processes().search === undefined);
  expect(await client.explain("run", query)).toMatchObject({ found: first.found, before: first.before });
});

it("bounds connections", async () => {
  const server = await serve();
  for (let open = 0; open < LIMITS.connections; open += 128) await Promise.all(range(128).map(() => raw(server)));
  expect((await raw(server)).first).toMatchObject({
    code: "limit",
    message: "the server already has 1024 connections",
  });
});
