// The whole path, with a real trainer and search: an agent whose value is its first feature.

import { readdirSync, writeFileSync } from "node:fs";
import { getPriority } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { agent, finishedRun, goals, played, query } from "./agent.ts";
import { batch, isAlive, observer, recorder, serve, spec, temporary, until } from "./fixture.ts";

it("explains a live run, checked by the producer for as long as it answers", async () => {
  const server = await serve();
  const [source, client, reports] = [recorder(server), observer(server), []];
  await client.subscribe({ topic: "training", run: "run" }, (report) => reports.push(report)).ready;
  const early = client.explain("run", query, { wait: true });
  let [asked, answering] = [0, agent];
  source.offerWitness(0, (observations, count) => ((asked += count), answering(observations, count)));
  await until(async () => (await client.runs())[0]?.witness === 0);
  await expect(client.explain("run", query)).rejects.toMatchObject({ code: "not_ready" });

  source.recordBatch(played(1, 1000));
  const trainer = await until(() => server.processes().trainer);
  expect(getPriority(trainer)).toBe(Math.min(19, getPriority() + 10));
  process.kill(trainer, "SIGKILL");
  const answer = await early;
  expect(answer).toMatchObject({ found: true, evidence: "agent", policy_version: 0 });
  expect(answer.observation[0]).toBeGreaterThanOrEqual(0);
  expect(answer.observation[1]).toBe(0.25);
  expect(asked).toBeGreaterThanOrEqual(answer.witness_calls);
  // The producer settles that by itself. A walk in the latent space waits for the model.
  expect(answer.model_version).toBe(0);
  const walked = await client.explain("run", { ...query, method: "gradient" }, { wait: true });
  expect(walked.model_version).toBeGreaterThan(0);
  expect(reports.find(({ snapshot }) => snapshot).snapshot.outcomes).toMatchObject([{ name: "value" }]);
  expect(await client.assess("run", [0.125, 0])).toEqual({
    outcomes: { value: 0.125 },
    evidence: "agent",
    policy_version: 0,
  });

  await expect(client.explain("run", { step: 5000, goals })).rejects.toThrow("step 5000 is out of range");
  await expect(client.explain("run", { observation: [1], goals })).rejects.toThrow("must have shape (2)");
  await expect(client.explain("run", { step: 0, goals: [{ outcome: "joy", direction: "up" }] })).rejects.toThrow("joy");

  const cancelling = new AbortController();
  answering = (...request) => (cancelling.abort(), agent(...request));
  await expect(client.explain("run", query, cancelling)).rejects.toMatchObject({ code: "cancelled" });

  process.kill(server.processes().search, "SIGKILL");
  await until(() => !server.processes().search);
  expect((await client.explain("run", query)).evidence).toBe("agent");

  answering = () => new Promise(() => {});
  expect((await client.explain("run", query)).evidence).toMatch(/model|recorded/);
  await until(async () => (await client.runs())[0].witness === null);
  await source.close();
});

it("answers a standing question about the newest step that qualifies", async () => {
  const source = recorder(await serve());
  const [answers, errors] = [[], []];
  const ask = (when) => ({ topic: "answers", run: "run", when, question: { goals }, every_ms: 10 });
  await source.observer.subscribe(ask({ outcome: "value", below: -0.9 }), (answer) => answers.push(answer)).ready;
  await source.observer.subscribe(
    ask({ outcome: "joy", above: 0 }),
    () => {},
    (error) => errors.push(error.message),
  ).ready;
  const steps = played(1, 1000);
  source.recordBatch(steps);
  await until(() => answers.length === 1 && errors.length === 1);
  expect(answers[0].step).toBe(steps.outputs.value.findLastIndex((value) => value < -0.9));
  expect(errors).toEqual(['unknown outcome "joy": the run has value']);

  const three = Float32Array.of(0.5, 0, -0.95, 0, 0.5, 0);
  source.recordBatch(batch(0, 3, { observations: [three], outputs: agent([three], 3) }));
  await until(() => answers.length === 2);
  expect(answers[1]).toMatchObject({ step: 1001, found: true });
  await source.close();
});

it("trains a finished run on demand, uses the user's terms, repairs its model, and then rests", async () => {
  const terms = join(temporary(), "terms.mjs");
  writeFileSync(terms, 'export const terms = { calm: ({ feature }) => feature("feature 1") };');
  const server = await serve({ terms, idleMs: 300 });
  await finishedRun(server.runs, played(2, 300));
  const client = observer(server);
  expect(await client.runs()).toMatchObject([{ state: "finished", model: null }]);
  expect(server.processes()).toEqual({});
  await expect(client.explain("run", query)).rejects.toThrow("has no model yet: training is under way");
  const weighted = { ...query, method: "gravitational", weights: { calm: 0.1 } };
  expect(await client.explain("run", weighted, { wait: true })).toMatchObject({ model_version: 1 });
  await expect(client.explain("run", { ...weighted, weights: { storm: 1 } })).rejects.toThrow("calm");
  expect(await client.view("run", "summary")).toMatchObject({ steps: 300 });
  await expect(client.view("run", "gossip")).rejects.toMatchObject({ code: "not_found" });

  const children = Object.values(server.processes());
  await until(() => !children.some(isAlive));
  const model = join(server.runs, "run", "model");
  writeFileSync(
    join(
      model,
      readdirSync(model).find((name) => name.endsWith(".safetensors")),
    ),
    "damaged",
  );
  expect(await client.explain("run", query, { wait: true })).toMatchObject({ model_version: 2 });
});

it("says why a run can have no model, in place of waiting for ever", async () => {
  const server = await serve();
  await finishedRun(server.runs, batch(0, 100, { outputs: {} }));
  const client = observer(server);
  await expect(client.explain("run", query, { wait: true })).rejects.toThrow(/has no model yet: .*output/);
  expect((await client.runs())[0].problem).toContain("output");

  const source = recorder(server, { run: "team", spec: { ...spec, policy_kind: "multi-agent" } });
  source.recordBatch(batch(0, 10));
  await expect(client.explain("team", query, { wait: true })).rejects.toThrow("the policy is multi-agent");
  await source.close();
});
