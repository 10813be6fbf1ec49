// Online training under restarts, odd data, damage and divergence.

import { existsSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readSnapshot, writeSnapshot } from "../../src/model/snapshot.ts";
import { RunWriter } from "../../src/run/index.ts";
import { finishedRun, goals, played, query } from "./agent.ts";
import { observer, recorder, serve, spec, stored, until } from "./fixture.ts";

/** Records more steps, and returns the trainer's reports up to the snapshot that has learned from them. */
async function learn(server, seed, count) {
  const [source, reports] = [recorder(server, { resume: true }), []];
  await source.observer.subscribe({ topic: "training", run: "run" }, (report) => reports.push(report)).ready;
  source.recordBatch(played(seed, count));
  await until(() => reports.at(-1)?.snapshot);
  await source.close();
  return reports;
}

it("trains on from its snapshot after a restart, and afresh if that makes the loss diverge", async () => {
  const first = await serve();
  const folder = join(first.runs, "run");
  await learn(first, 1, 600);
  await first.close();
  const before = await readSnapshot(folder);
  const abandoned = join(folder, "model", ".snapshot-000009.safetensors.0.tmp");
  writeFileSync(abandoned, "half");
  utimesSync(abandoned, 0, 0);

  const second = await serve({ runs: first.runs });
  const reports = await learn(second, 2, 600);
  await second.close();
  expect(reports[0].updates).toBeGreaterThan(before.updates);
  expect(reports.at(-1)).toMatchObject({ frames: 1200, snapshot: { model_version: before.version + 1 } });
  expect([second.warnings, existsSync(abandoned)]).toEqual([[], false]);

  const sound = await readSnapshot(folder);
  await writeSnapshot(folder, { ...sound, weights: sound.weights.map(() => 1e30) });
  const third = await serve({ runs: first.runs });
  await learn(third, 3, 600);
  await until(() => third.warnings.length > 0);
  expect(third.warnings).toEqual([expect.stringMatching(/^the model's loss stopped being finite.*starts afresh$/)]);
  expect(await observer(third).explain("run", query)).toMatchObject({ found: true });
  expect((await stored(third)).count).toBe(1800);
});

it("rests while a producer has nothing new, and wakes when it has", async () => {
  const server = await serve({ idleMs: 300 });
  const [source, client] = [recorder(server), observer(server)];
  const version = async () => (await client.runs())[0]?.model?.model_version;
  source.recordBatch(played(1, 600));
  await until(async () => (await version()) && !server.processes().trainer);
  const rested = await version();
  expect(await client.explain("run", query)).toMatchObject({ model_version: rested });
  expect(server.processes().trainer).toBeUndefined();
  source.recordBatch(played(2, 600));
  await until(async () => (await version()) > rested);
  await source.close();
});

it("stores and counts rows that are not finite, and copes with what never varies", async () => {
  const server = await serve();
  const steps = played(1, 600);
  steps.observations[0].forEach((_, i, frames) => i % 2 && (frames[i] = 0.25));
  steps.observations[0][0] = NaN;
  steps.outputs.value[1] = Infinity;
  await finishedRun(server.runs, { ...steps, custom: { calm: new Float64Array(600).fill(1) } });
  const [client, reports] = [observer(server), []];
  await client.subscribe({ topic: "training", run: "run" }, (report) => reports.push(report)).ready;
  expect(await client.explain("run", query, { wait: true })).toMatchObject({ found: true });
  expect(reports.at(-1)).toMatchObject({ frames: 598, skipped: 2 });
  expect((await stored(server)).observations[0][0]).toBeNaN();
  await expect(client.explain("run", { step: 0, goals })).rejects.toMatchObject({ code: "bad_input" });
  for (const goal of [{ outcome: "calm" }, { outcome: "value", by: 1000 }]) {
    const answer = await client.explain("run", { step: 5, goals: [{ ...goal, direction: "up" }] });
    expect(answer).toMatchObject({ found: false, reason: expect.stringContaining(goal.outcome) });
  }
});

it("catches up with a policy that was stored after its last snapshot, and says if it cannot be used", async () => {
  const server = await serve();
  await finishedRun(server.runs, played(1, 200));
  const client = observer(server);
  await client.explain("run", query, { wait: true });
  const writer = await RunWriter.open(join(server.runs, "run"));
  await writer.addPolicy(1, Uint8Array.of(1, 2));
  await writer.close();
  await until(async () => (await client.runs())[0].policies.length === 1);
  await client.explain("run", query);
  await until(async () => (await client.runs())[0].model.model_version > 1);
  expect(server.warnings).toContainEqual(expect.stringMatching(/^policy 1 of .* is not used/));
});

it("names a damaged segment and a deleted last one, and learns from the others", async () => {
  const server = await serve();
  const folder = join(server.runs, "run");
  const writer = await RunWriter.open(folder, spec);
  for (const seed of [1, 2, 3]) await writer.append(played(seed, 200));
  const names = readdirSync(join(folder, "steps")).filter((name) => /^\d{10}/.test(name));
  writeFileSync(join(folder, "steps", names[0]), "damaged");
  rmSync(join(folder, "steps", names[2]));
  await writer.close();

  const client = observer(server);
  expect(await client.explain("run", query, { wait: true })).toMatchObject({ found: true });
  expect(await client.runs()).toMatchObject([{ steps: 600 }]);
  await expect(client.explain("run", { step: 7, goals })).rejects.toThrow("is damaged: steps 0 to 199 cannot be read");
  await expect(client.explain("run", { step: 599, goals })).rejects.toThrow(/is missing.*steps 400 to 599/);
  expect(await client.explain("run", { step: 250, goals })).toMatchObject({ step: 250 });
  expect(server.warnings.toSorted()).toEqual(
    [names[0], "steps 400 to 599"].map((cause) => expect.stringContaining(cause)),
  );
});
