import { box } from "@elsewise/gym";
import { expect, it } from "vitest";
import { batch, isAlive, observer, range, raw, recorder, serve, until } from "./fixture.ts";

const total = (events) => events.reduce((sum, { count }) => sum + count, 0);

it("sends steps with their outcomes, also to the loop that makes them", async () => {
  const client = recorder(await serve());
  const events = [];
  await client.observer.subscribe({ topic: "steps", run: "run", observations: true }, (event) => events.push(event))
    .ready;
  await client.record({ observation: [1, 2], outputs: { q: [0, 4] }, custom: { fuel: 9 } });
  await until(() => events.length === 1);
  await client.record({ observation: [3, 4], outputs: { q: [2, 2] } });
  await until(() => events.length === 2);
  await client.close();
  const first = (event) => Object.fromEntries(Object.entries(event.outcomes).map(([name, [value]]) => [name, value]));
  expect(first(events[0])).toMatchObject({ value: 4, riskiness: 1, action: 1, fuel: 9 });
  expect(first(events[1])).toMatchObject({ value: 2, riskiness: -1, confidence: -1 });
  expect(events[1]).toMatchObject({ from: 1, count: 1, observations: [Float32Array.of(3, 4)] });
});

it("drops a stalled subscriber's oldest events, tells it how many, and holds up nobody else", async () => {
  const server = await serve();
  const topic = { topic: "steps", run: "run", observations: true };
  const [stalled, events] = [await raw(server), []];
  await stalled.ask({ type: "subscribe", id: 1, ...topic });
  stalled.socket.pause();
  await observer(server).subscribe(topic, ({ from, count }, lost) => events.push({ from, count, lost })).ready;

  const client = recorder(server, { spec: { observation_space: box([128, 128, 4], { dtype: "uint8" }) } });
  for (const i of range(40)) {
    client.recordBatch(batch(16 * i, 16, { observations: [new Uint8Array(2 ** 20)], outputs: {} }));
    await until(() => total(events) === 16 * (i + 1));
  }
  await client.close();
  expect(events.every(({ lost }) => lost === 0)).toBe(true);

  stalled.socket.resume();
  await until(() => stalled.inbox.at(-1)?.event.from === events.at(-1).from);
  const lost = stalled.inbox.reduce((sum, message) => sum + message.lost, 0);
  expect(lost).toBeGreaterThan(0);
  expect(lost + stalled.inbox.length).toBe(events.length);
});

it("follows the list of runs, and every subscription outlives a restart", async () => {
  const first = await serve();
  const [states, lists, events] = [[], [], []];
  const client = observer(first, { onState: (state) => states.push(state) });
  await client.subscribe({ topic: "steps", run: "run" }, (event) => events.push(event)).ready;
  client.subscribe({ topic: "runs" }, (list) => lists.push(list));
  await until(() => lists.length === 1);
  await first.close();
  await until(() => states.at(-1) === "connecting");
  const asked = client.runs();
  await serve({ runs: first.runs, port: first.port, token: first.token });
  expect(await asked).toEqual([]);

  const source = recorder(first);
  source.recordBatch(batch(0, 5));
  await until(() => lists.at(-1)[0]?.state === "live" && total(events) === 5);
  await source.close();
  await until(() => lists.at(-1)[0].state === "finished");
});

it("replaces a killed child without losing an event, and stops an idle one", async () => {
  const server = await serve({ idleMs: 1000 });
  const [client, events] = [recorder(server), []];
  await observer(server).subscribe({ topic: "steps", run: "run" }, (event) => events.push(event)).ready;
  expect(server.processes()).toEqual({});
  client.recordBatch(batch(0, 5));
  const killed = await until(() => server.processes().feed);
  process.kill(killed, "SIGKILL");
  client.recordBatch(batch(5, 5));
  const replacement = await until(() => server.processes().feed !== killed && server.processes().feed);
  await until(() => total(events) === 10);
  expect(server.warnings).toContain("the feed process ended (SIGKILL), and will be replaced");
  await until(() => !isAlive(replacement));
  await client.close();
});

it("gives up on a request, but not a subscription, when the server stays away", async () => {
  const server = await serve();
  await server.close();
  const client = observer(server, { patienceMs: 20 });
  const subscription = client.subscribe({ topic: "runs" }, () => {});
  await expect(client.runs()).rejects.toMatchObject({ code: "unavailable" });
  subscription.close();
  await expect(subscription.ready).rejects.toMatchObject({ code: "cancelled" });
});
