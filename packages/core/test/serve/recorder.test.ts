import { once } from "node:events";
import { createServer as listen } from "node:net";
import { join } from "node:path";
import { box, dict, discrete, multiBinary } from "@elsewise/gym";
import { describe, expect, it, onTestFinished } from "vitest";
import { RunReader } from "../../src/run/index.ts";
import { batch, observer, range, recorder, serve, spec, stored, until } from "./fixture.ts";

/** Counts to three, in an array that it reuses. */
function counter(id) {
  const observation = Float32Array.of(0, id);
  return {
    id: "Counter-v0",
    observationSpace: spec.observation_space,
    actionSpace: spec.action_space,
    reset: () => ({ observation: observation.fill(0, 0, 1) }),
    step: () => ({ observation, reward: ++observation[0], terminated: observation[0] === 3, truncated: false }),
  };
}

describe("what is stored", () => {
  it("pairs each observation with its own outputs, across several environments", async () => {
    const server = await serve();
    const client = recorder(server, { env: counter(0) });
    const envs = [client.watch(counter(10)), client.watch(counter(20))];
    for (const env of envs) await env.reset();
    for (const value of range(3)) for (const env of envs) await env.step(1, { value, logits: [0, value] });
    client.policy = 1;
    for (let abandoned = 0; abandoned < 2; abandoned++) {
      await envs[0].reset();
      await envs[0].step(0, { value: 0, logits: [0, 0] }, { custom: { fuel: 5 }, caption: "again" });
    }
    expect(await client.close()).toEqual({ recorded: 8, stored: 8, dropped: 0 });

    const steps = await stored(server);
    expect([...steps.observations[0]]).toEqual([0, 10, 0, 20, 1, 10, 1, 20, 2, 10, 2, 20, 0, 10, 0, 10]);
    expect([...steps.outputs.value]).toEqual([0, 0, 1, 1, 2, 2, 0, 0]);
    expect([...steps.rewards]).toEqual([1, 1, 2, 2, 3, 3, 1, 1]);
    expect([...steps.episodes]).toEqual([0, 1, 0, 1, 0, 1, 2, 3]);
    expect([...steps.times]).toEqual([0, 0, 1, 1, 2, 2, 0, 0]);
    expect([...steps.policies]).toEqual([0, 0, 0, 0, 0, 0, 1, 1]);
    expect(steps.finals).toEqual({ rows: Uint32Array.of(4, 5), observations: [Float32Array.of(3, 10, 3, 20)] });
    expect([steps.custom.fuel.slice(5), steps.captions.slice(5)]).toEqual([
      Float64Array.of(NaN, 5, 5),
      [null, "again", "again"],
    ]);
    expect(client.warnings).toEqual([]);
  });

  it("takes Dict observations, and refuses a step of the wrong shape without losing others", async () => {
    const server = await serve();
    const client = recorder(server, {
      spec: { ...spec, observation_space: dict({ grid: multiBinary([2, 2]), mode: discrete(3) }) },
    });
    const grid = [
      [0, 1],
      [1, 1],
    ];
    client.record({ observation: { grid, mode: 2 }, action: 0 });
    expect(() => client.record({ observation: { grid: [0], mode: 2 }, action: 0 })).toThrow("must have shape (2, 2)");
    expect(() => client.record({ observation: { grid, mode: 2 }, action: [1, 2] })).toThrow("the action must");
    client.record({ observation: { grid, mode: 1 }, action: 1 });
    await client.close();
    expect((await stored(server)).observations).toEqual([Uint8Array.of(0, 1, 1, 1, 0, 1, 1, 1), Float64Array.of(2, 1)]);
  });

  it("keeps the episodes of many producers apart", async () => {
    const server = await serve();
    const clients = range(8).map(() => recorder(server, { agent: "one" }));
    for (const from of range(5)) await Promise.all(clients.map((client) => client.recordBatch(batch(100 * from, 100))));
    await Promise.all(clients.map((client) => client.close()));
    const { episodes, times } = await stored(server);
    for (const episode of range(8)) expect([...times.filter((_, i) => episodes[i] === episode)]).toEqual(range(500));
    expect(await observer(server).runs()).toMatchObject([{ state: "finished", steps: 4000, vanished: 0 }]);
  });

  it("includes the last policy, even when close follows at once", async () => {
    const server = await serve();
    const client = recorder(server);
    for (const version of range(10)) client.uploadPolicy(version, Uint8Array.of(version));
    await client.close();
    expect([...(await (await RunReader.open(join(server.runs, "run"))).readPolicy(9))]).toEqual([9]);
  });
});

describe("the training loop is safe", () => {
  it("when the server comes late, and restarts", async () => {
    const first = await serve();
    const again = () => serve({ runs: first.runs, port: first.port, token: first.token });
    await first.close();
    const client = recorder(first);
    client.recordBatch(batch(0, 100));
    await until(() => client.warnings.length > 0);
    const second = await again();
    await client.flush();
    client.recordBatch(batch(100, 100));
    await second.close();
    client.recordBatch(batch(200, 100));
    await again();
    expect(await client.close()).toEqual({ recorded: 300, stored: 300, dropped: 0 });
    expect([...(await stored(first)).times]).toEqual(range(300));
    expect(client.warnings).toEqual([expect.stringContaining(`no server at ${first.url}`)]);
  });

  it("when the queue overflows: the oldest steps go, and the run hears of it", async () => {
    const server = await serve();
    const client = recorder(server, { queueBytes: 10_000 });
    for (const from of range(50)) client.recordBatch(batch(100 * from, 100));
    expect(await client.close()).toEqual({ recorded: 5000, stored: 300, dropped: 4700 });
    expect((await stored(server)).times[0]).toBe(4700);
    expect(await observer(server).runs()).toMatchObject([{ steps: 300, dropped: 4700 }]);
    expect(client.warnings.at(-1)).toBe('4700 of 5000 steps did not reach the run "run"');
  });

  it("when the server never answers: close keeps to its deadline", async () => {
    const mute = listen((socket) => socket.on("error", () => {}).resume());
    await once(mute.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void mute.close());
    const client = recorder({ url: `127.0.0.1:${mute.address().port}`, token: "t" }, { closeMs: 50 });
    await client.record({ observation: [0, 0] });
    expect(await client.close()).toEqual({ recorded: 1, stored: 0, dropped: 1 });
  });

  it.each([
    ["a wrong token", { token: "guess" }, "the token is wrong"],
    ["another run's name", { spec: { observation_space: box([1, 2]) } }, "already exists"],
  ])("when it has %s: one warning, and no exception", async (_, options, cause) => {
    const server = await serve();
    await recorder(server).close();
    const client = recorder(server, options);
    await client.record({ observation: [0, 0] });
    await client.flush();
    await client.record({ observation: [0, 0] });
    expect(client.warnings).toEqual([expect.stringContaining(cause)]);
    expect(await client.close()).toEqual({ recorded: 2, stored: 0, dropped: 2 });
  });

  it("when the disk budget is reached: stored and dropped add up", async () => {
    const server = await serve({ disk: 100 });
    const client = recorder(server);
    for (const from of range(3)) {
      client.recordBatch(batch(10 * from, 10));
      await client.flush();
    }
    expect(await client.close()).toEqual({ recorded: 30, stored: 10, dropped: 20 });
    expect(client.warnings[0]).toContain("disk budget");
  });
});
