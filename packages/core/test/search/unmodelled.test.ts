// With the agent at hand, a question does not wait for the model.

import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { digestOf, trainRun } from "../../src/model/index.ts";
import { CLIMBER, toy, up } from "../toys.ts";

const SMALL = { ...CLIMBER, steps: 1500 };
const filesOf = ({ folder }) => readdirSync(join(folder, "model")).filter((name) => name.endsWith("safetensors"));

test("the agent alone finds the one feature that matters, and the model takes over once there is one", async () => {
  const run = await toy({ ...SMALL, custom: ([height]) => ({ fear: height }) }).record();
  const explainer = await run.open({ witness: () => run.witness });
  const steps = run.stepsWhere(([height]) => height < 1050);
  for (const step of steps) {
    const answer = await explainer.explain({ step, goals: [up("value", 2)] });
    expect(answer).toMatchObject({ found: true, evidence: "agent", model_version: 0 });
    expect(run.agentOn(answer).value - answer.before.value).toBeGreaterThanOrEqual(2);
    expect(run.changed(answer)).toEqual([0]);
    expect(answer.measures.odiff).toBeLessThan(0.21);
    expect(answer.after).not.toHaveProperty("fear");
  }

  const [step] = steps;
  const needy = [
    { step, goals: [up("fear", 20)] },
    { step, goals: [up("value", 2)], method: "gradient" },
    { step, goals: [up("value", 2)], method: "nun", raw: true },
  ];
  for (const query of needy) {
    expect(await explainer.lacksModelFor([query])).toBe(true);
    await expect(explainer.explain(query)).rejects.toMatchObject({ code: "not_ready" });
  }
  expect(await explainer.lacksModelFor([{ step, goals: [up("Value", 2)], method: "nun" }])).toBe(false);

  await trainRun(run.folder, { effort: 0.2 });
  expect(filesOf(run)).toEqual(["snapshot-000001.safetensors"]);
  expect(await explainer.refresh()).toBe(true);
  for (const query of needy) expect(await explainer.explain(query)).toMatchObject({ model_version: 1 });
});

test("the digest is kept, and made again for new steps, another agent or a damaged file", async () => {
  const run = await toy(SMALL).record(0, 1000, { outputs: () => ({}) });
  let asked = 0;
  const open = async (agent) => {
    const witness = { version: null, ask: (columns, count) => ((asked += count), agent(columns, count)) };
    asked = 0;
    return run.open({ witness: () => witness });
  };
  const query = { step: 3, goals: [{ outcome: "action", direction: "change" }] };
  const first = await open(run.witness.ask);
  const labelling = asked;
  const second = await open(run.witness.ask);
  expect(asked).toBe(labelling - 1000);
  expect(await second.explain(query)).toEqual(await first.explain(query));

  await run.record(1000, 1500, { outputs: () => ({}) });
  expect((await open(run.witness.ask)).library.count).toBe(1500);
  const critic = (columns, count) => ({ value: run.witness.ask(columns, count).value });
  expect((await open(critic)).outcomes.map(({ name }) => name)).toEqual(["value"]);
  writeFileSync(join(run.folder, "model", filesOf(run)[0]), "damaged");
  expect((await open(critic)).library.count).toBe(1500);
});

test.for([
  { offset: 0, most: 100 },
  { offset: 1, most: 1600 },
])("a recorded value that is off by $offset takes at most $most calls to put right", async ({ offset, most }) => {
  const outputs = (frame) => ({ ...CLIMBER.agent(frame), value: CLIMBER.agent(frame).value + offset });
  const run = await toy(SMALL).record(0, 1500, { outputs });
  let asked = 0;
  const witness = { version: null, ask: (columns, count) => ((asked += count), run.witness.ask(columns, count)) };
  const { y, schema } = (await digestOf(run.folder, { witness })).cases;
  const { column } = schema.outcomes.find(({ name }) => name === "value");
  run.frames.forEach((frame, step) =>
    expect(y[step * schema.width + column]).toBeCloseTo(CLIMBER.agent(frame).value, 4),
  );
  expect(asked).toBeLessThanOrEqual(most);
});
