import { rmSync, writeFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { box, multiBinary } from "@elsewise/gym";
import { describe, expect, it } from "vitest";
import { batch, observer, producer, range, raw, serve, spec, stored, until } from "./fixture.ts";

const steps = (seq, columns, dropped = 0) => ({
  type: "steps",
  seq,
  dropped,
  steps: batch(10 * (seq - 1), 10, columns),
});
const info = async (server) => (await observer(server).runs())[0];

describe("a producer", () => {
  it("is acknowledged once its steps are on disk, and resumes after a restart without duplicates", async () => {
    const first = await serve();
    const before = await producer(first);
    expect(before.opened.result).toEqual({ run: "run", seq: 0, policy: null });
    expect(await before.ask(steps(1, { policies: new Uint32Array(10).fill(4) }))).toEqual({ type: "ack", seq: 1 });
    expect((await stored(first)).count).toBe(10);
    await first.close();

    const second = await serve({ runs: first.runs });
    expect(await info(second)).toMatchObject({ state: "interrupted", vanished: 1, steps: 10 });
    const after = await producer(second);
    expect(after.opened.result).toEqual({ run: "run", seq: 1, policy: 4 });
    expect(await after.ask(steps(1))).toEqual({ type: "ack", seq: 1 });
    expect(await after.ask(steps(2))).toEqual({ type: "ack", seq: 2 });
    expect(await info(second)).toMatchObject({ state: "live", producers: 1, vanished: 0, steps: 20 });
    expect([...(await stored(second)).times]).toEqual(range(20));
  });

  it("has its gaps counted once and kept", async () => {
    const first = await serve();
    const client = await producer(first);
    for (const message of [steps(1, {}, 5), steps(1, {}, 5), steps(4, {}, 25)]) await client.ask(message);
    expect(await client.ask({ type: "finish", id: 1, dropped: 30 })).toEqual({ type: "result", id: 1, result: null });
    expect(await info(first)).toMatchObject({ state: "finished", steps: 20, dropped: 30 });
    await first.close();
    expect(await info(await serve({ runs: first.runs }))).toMatchObject({ state: "finished", dropped: 30 });
  });

  it("replaces its own stale connection", async () => {
    const server = await serve();
    const stale = await producer(server);
    await stale.ask(steps(1));
    expect((await producer(server)).opened.result.seq).toBe(1);
    await stale.closed;
    expect(await info(server)).toMatchObject({ state: "live", producers: 1 });
  });

  it("may send any element type that holds its values", async () => {
    const server = await serve();
    const columns = {
      observations: [Float64Array.from(range(20))],
      actions: new BigInt64Array(10).fill(1n),
      rewards: new Float32Array(10).fill(NaN),
      episodes: new BigInt64Array(10),
    };
    await (await producer(server)).ask(steps(1, columns));
    const { observations, actions, rewards } = await stored(server);
    expect([observations[0], actions[9], rewards[9]]).toEqual([Float32Array.from(range(20)), 1, NaN]);
  });

  it("has a bad batch refused by name, and loses no other", async () => {
    const server = await serve();
    const client = await producer(server);
    const faults = [
      [{ observations: [new Float32Array(19)] }, "needs 20 values in observations, but has 19"],
      [{ observations: [] }, "needs 1 arrays"],
      [{ outputs: { logits: new Float32Array(30) } }, "logits needs 2 values for each of 10 rows, but has 30"],
      [{ outputs: { reward: new Float32Array(10) } }, "reward"],
      [{ times: new Int32Array(10).fill(-1) }, "times must hold uint32 values, but has -1"],
      [{ terminations: new Uint8Array(10).fill(2, 9) }, "must hold bool values, but has 2"],
      [{ rewards: [1, 2] }, "expected a tensor"],
      [{ finals: { rows: Uint32Array.of(10), observations: [new Float32Array(2)] } }, "row 10"],
    ];
    for (const [columns, cause] of faults) {
      expect(await client.ask(steps(1, columns))).toEqual({
        type: "error",
        seq: 1,
        code: "bad_input",
        message: expect.stringContaining(cause),
      });
    }
    expect(await client.ask(steps(2))).toEqual({ type: "ack", seq: 2 });
    expect((await stored(server)).count).toBe(10);
  });

  it("cannot put other numbers in a binary layer", async () => {
    const client = await producer(await serve(), { spec: { observation_space: multiBinary([2]) } });
    expect((await client.ask(steps(1, { observations: [new Uint8Array(20).fill(255, 5, 6)] }))).message).toContain(
      "255",
    );
  });

  it("must open a run first, and only one", async () => {
    const server = await serve();
    expect(await (await raw(server)).ask(steps(1))).toMatchObject({
      seq: 1,
      message: expect.stringContaining('"open"'),
    });
    const again = await (await producer(server)).ask({ type: "open", id: 1, run: "other", producer: "p", spec });
    expect(again.message).toContain("already opened");
  });

  it("is stopped at the disk budget, and nothing is deleted", async () => {
    const server = await serve({ disk: 100 });
    const client = await producer(server);
    await client.ask(steps(1));
    expect(await client.ask(steps(2))).toEqual({ type: "stop", message: expect.stringContaining("disk budget") });
    await client.ask({ type: "finish", id: 1, dropped: 10 });
    expect(await info(server)).toMatchObject({ steps: 10, dropped: 10, problem: expect.stringContaining("budget") });
  });

  it("can add a policy to a run without knowing its spec", async () => {
    const server = await serve();
    expect((await producer(server, { spec: undefined })).opened.code).toBe("not_found");
    await (await producer(server)).ask({ type: "finish", id: 1 });
    const client = await producer(server, { spec: undefined, producer: "q" });
    await client.ask({ type: "policy", id: 1, version: 7, onnx: Uint8Array.of(1, 2) });
    await client.ask({ type: "offer", id: 1, version: 8 });
    expect(await info(server)).toMatchObject({ policies: [7], witness: 8 });
  });
});

describe("a run", () => {
  it("refuses a spec that contradicts it, live or not", async () => {
    const server = await serve();
    const first = await producer(server);
    const refusal = async (other) =>
      (await producer(server, { producer: "q", spec: { ...spec, ...other } })).opened.message;
    expect(await refusal({ observation_space: box([3]) })).toContain("observation_space.shape [2], not [3]");
    await first.ask({ type: "finish", id: 1 });
    expect(await refusal({ env_id: "Other-v0" })).toContain('env_id none, not "Other-v0"');
    expect(await refusal({ outcomes: [{ name: "mood", categorical: true }] })).toContain("mood.categorical");
  });

  it("is written by one server at a time", async () => {
    const first = await serve();
    const client = await producer(first);
    const { opened } = await producer(await serve({ runs: first.runs }));
    expect(opened).toMatchObject({ code: "unavailable", message: expect.stringContaining("is being written by") });
    expect(await client.ask(steps(1))).toEqual({ type: "ack", seq: 1 });
  });

  it("is listed as unreadable if it is, and not at all once deleted", async () => {
    const server = await serve();
    mkdirSync(join(server.runs, "broken"));
    mkdirSync(join(server.runs, "no run"));
    writeFileSync(join(server.runs, "broken", "run.json"), "{");
    const client = observer(server);
    expect(await client.runs()).toMatchObject([
      { name: "broken", state: "unreadable", problem: expect.stringContaining("run.json") },
    ]);
    rmSync(join(server.runs, "broken"), { recursive: true });
    await until(async () => (await client.runs()).length === 0);
  });
});
