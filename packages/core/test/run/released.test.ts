// The first release wrote fixtures/released-1.zip, so never write it again. It holds the spool of a Stable-Baselines3
// training, the run that was imported from that with its model, policy and a study, and what that release read of them.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import Papa from "papaparse";
import { expect, onTestFinished, test } from "vitest";
import { Explainer } from "../../src/explain/index.ts";
import { importRun } from "../../src/run/import/index.ts";
import { joinSteps, RunReader } from "../../src/run/index.ts";
import { participate } from "../../src/study/participate.ts";
import { Views } from "../../src/views/index.ts";
import { all, scratch } from "./steps.ts";

const FILES = unzipSync(readFileSync(join(import.meta.dirname, "fixtures/released-1.zip")));
const SEEN = JSON.parse(Buffer.from(FILES["seen.json"]).toString());
const hashOf = (data) => createHash("sha256").update(data).digest("hex");

function unpacked() {
  const folder = scratch();
  for (const [name, bytes] of Object.entries(FILES).filter(([name]) => !name.endsWith("/"))) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytes);
  }
  return { folder, runs: join(folder, "runs"), run: join(folder, "runs/cartpole") };
}

async function contentsOf(run: string) {
  const reader = await RunReader.open(run);
  const { observations, finals, outputs, ...rest } = joinSteps(await all(reader.read()));
  const columns = { ...rest, ...outputs, observations: observations[0], finals: finals!.observations[0] };
  const policies = (await reader.policies()).map(async (version) => [
    version,
    hashOf(await reader.readPolicy(version)),
  ]);
  return {
    spec: reader.spec,
    columns: Object.fromEntries(Object.keys(SEEN.columns).map((name) => [name, hashOf(columns[name].join())])),
    policies: Object.fromEntries(await Promise.all(policies)),
  };
}

test("its run and its spool give the same steps and policies as they did", async () => {
  const { folder, run } = unpacked();
  await importRun([join(folder, "cartpole.elsewise")], join(folder, "again"));
  const { spec, columns, policies } = SEEN;
  for (const each of [run, join(folder, "again")]) expect(await contentsOf(each)).toEqual({ spec, columns, policies });
});

test("its run is explained by its stored policy, and by its model", async () => {
  const explainer = await Explainer.open(unpacked().run);
  onTestFinished(() => explainer.close());
  const query = { step: 700, goals: [{ outcome: "value", direction: "up" }] };
  expect(await explainer.explain(query)).toMatchObject({ found: true, evidence: "agent", policy_version: 3 });
  expect((await explainer.explain({ ...query, method: "gradient" })).model_version).toBeGreaterThan(0);
});

test("its study keeps its results, and a participant carries on where they were", async () => {
  const { runs, run } = unpacked();
  const { study, participant, screen } = SEEN.resumed;
  const views = new Views(run, { scenes: [] });
  const rowsOf = (csv) => Papa.parse(csv, { header: true }).data;
  const csv = await views.handle("study_csv", { id: study });
  for (const name in SEEN.csv) expect(rowsOf(csv[name])).toMatchObject(rowsOf(SEEN.csv[name]));
  expect(await views.handle("studies", {})).toMatchObject([{ id: study }]);
  expect((await views.handle("training", {})).length).toBeGreaterThan(0);
  expect((await participate(runs, { study, participant })).screen).toMatchObject(screen);
  const response = { screen: screen.index, rating: 3, ms: 10 };
  expect((await participate(runs, { study, participant, response })).screen.index).toBe(screen.index + 1);
});
