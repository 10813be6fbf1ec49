import { METHODS } from "@elsewise/client";
import { tf } from "@elsewise/engine";
import { Explainer, odiff } from "@elsewise/core/search";
import { beforeAll, describe, expect, test } from "vitest";
import { CLIMBER, down, toy, up } from "../toys.ts";

const run = toy(CLIMBER);
beforeAll(() => run.ready());

const valueAt = (step) => CLIMBER.agent(run.frames[step]).value;
const middling = run.stepsWhere(([height]) => Math.abs(height - 1050) < 15);
const [step] = middling;

describe("auto", () => {
  test.each(["witnessed", "alone"])("changes only the feature that the value follows, %s", async (subject) => {
    const queries = middling.flatMap((step) => [up, down].map((way) => ({ step, goals: [way("value", 2)] })));
    const answers = await Promise.all(queries.map((query) => run[subject].explain(query)));
    answers.forEach((answer, i) => {
      const moved = (i % 2 === 0 ? 1 : -1) * (run.agentOn(answer).value - valueAt(answer.step));
      expect(answer).toMatchObject({ found: true, evidence: subject === "alone" ? "model" : "agent" });
      expect(moved).toBeGreaterThanOrEqual(2);
      expect(moved).toBeLessThan(2.4);
      expect(run.changed(answer)).toEqual([0]);
    });
  });

  test("reports the real query, all outcomes, its measures and where it came from", async () => {
    const answer = await run.witnessed.explain({ step, goals: [up("value", 2)], seed: 5 });
    const [height] = answer.observation;
    expect(answer).toMatchObject({
      changes: [{ kind: "feature", name: "height", from: run.frames[step][0], to: height }],
      before: { value: Math.fround(valueAt(step)) },
      after: { value: Math.fround(run.agentOn(answer).value) },
      measures: { changed: 1, odiff: expect.closeTo((height - run.frames[step][0]) / 100, 3) },
      ...{ method: "auto", raw: false, seed: 5, model_version: 1, policy_version: null },
    });
    expect(Object.keys(answer.after)).toEqual(["value", "confidence", "riskiness", "action"]);
    expect(answer.text).toContain("height");
  });

  test("counts every observation that the witness is asked about", async () => {
    let asked = 0;
    const witness = { version: null, ask: (columns, count) => ((asked += count), run.witness.ask(columns, count)) };
    const explainer = await run.open({ witness: () => witness });
    // A new agent is first compared with the recording, once, which is no query's work.
    await explainer.assess([...run.frames[step]]);
    asked = 0;
    const answer = await explainer.explain({ step, goals: [up("value", 2)] });
    expect(answer.witness_calls).toBe(asked);
    expect(asked).toBeLessThanOrEqual(256);
  });

  test("gives the same answer for the same seed, whatever is asked beside it", async () => {
    const query = { step, goals: [down("confidence", 0.1)] };
    const first = await run.witnessed.explain(query);
    const crowd = [...middling.map((other) => ({ step: other, goals: [up("value", 1)] })), query];
    const last = (await Promise.all(crowd.map((one) => run.witnessed.explain(one)))).at(-1);
    expect(last.observation).toEqual(first.observation);
  });

  test("answers about an observation that was never recorded, even outside the recorded range", async () => {
    const observation = [1105, 0, 0.5, 0.5, 7, 1, 0, 9];
    const answer = await run.witnessed.explain({ observation, goals: [down("value", 3)] });
    expect(answer.before.value).toBe(10.5);
    expect(run.agentOn(answer).value).toBeLessThanOrEqual(7.5);
  });
});

describe("goals", () => {
  const ask = (goals, at = step) => run.witnessed.explain({ step: at, goals });
  const [leaning] = run.stepsWhere(([height, , tilt]) => Math.abs(height - 1050) < 15 && tilt < -0.5);

  test("past a level", async () => {
    const answer = await ask([{ outcome: "value", direction: "up", past: 9 }]);
    expect(run.agentOn(answer).value).toBeGreaterThanOrEqual(9);
    expect(run.agentOn(answer).value).toBeLessThan(9.3);
  });

  test.each([{ direction: "change" }, { to: "right" }, { to: 1 }])("another action: %o", async (goal) => {
    const answer = await ask([{ outcome: "action", ...goal }], leaning);
    expect([answer.before.action, answer.after.action]).toEqual([0, 1]);
    expect(run.agentOn(answer).logits[1]).toBeGreaterThan(0);
    expect(run.changed(answer)).toEqual([2]);
  });

  test("several at once, with one held steady", async () => {
    const goals = [up("value", 2), down("confidence", 0.5), { outcome: "action", direction: "steady" }];
    const { before, after, ...answer } = await ask(goals, leaning);
    expect(after.value - before.value).toBeGreaterThanOrEqual(2);
    expect(before.confidence - after.confidence).toBeGreaterThanOrEqual(0.5);
    expect(after.action).toBe(0);
    expect(run.changed(answer)).toEqual([0, 2]);
  });

  test("one that is far out of reach says how far the outcome could be moved", async () => {
    const { found, reason } = await ask([up("value", 1e6)]);
    const [, reached] = /value could be moved up by [\d.]+, from [\d.]+ to ([\d.]+), but not to .* spans/.exec(reason);
    expect(found).toBe(false);
    expect(Number(reached)).toBeGreaterThan(10.5);
  });

  test("one that holds already is no counterfactual", async () => {
    const { reason } = await ask([{ outcome: "value", direction: "up", past: -5 }]);
    expect(reason).toBe("the observation meets the goals as it is");
  });
});

describe("methods", () => {
  test.each(METHODS)("%s returns only what the agent confirms", async (method) => {
    const queries = middling.map((step) => ({ step, goals: [up("value", 2)], method }));
    const found = (await Promise.all(queries.map((query) => run.witnessed.explain(query)))).filter((a) => a.found);
    expect(found.length).toBeGreaterThanOrEqual(middling.length - 1);
    for (const answer of found) {
      const [, , , , steady, cos, sin, gear] = answer.observation;
      expect(answer.evidence).toBe("agent");
      expect(run.agentOn(answer).value - valueAt(answer.step)).toBeGreaterThanOrEqual(2);
      expect([steady, Math.hypot(cos, sin), gear % 1]).toEqual([7, expect.closeTo(1, 2), 0]);
    }
  });

  test("nun is the exact nearest recorded frame that meets the goals", async () => {
    const { metric } = run.alone.library;
    for (const step of middling) {
      const answer = await run.alone.explain({ step, goals: [up("value", 2)], method: "nun" });
      const unlike = run.frames.filter((_, other) => valueAt(other) >= valueAt(step) + 2);
      const least = Math.min(...unlike.map((frame) => odiff(metric, frame, run.frames[step])));
      expect(answer).toMatchObject({ evidence: "recorded", measures: { odiff: expect.closeTo(least, 9) } });
    }
  });

  test("the answers of a latent method stay with their own queries", async () => {
    for (const step of middling) {
      const answer = await run.alone.explain({ step, goals: [up("value", 2)], method: "gradient", raw: true });
      expect(answer).toMatchObject({ found: true, evidence: "model", raw: true, witness_calls: 0 });
      expect(answer.observation[3]).toBeCloseTo(run.frames[step][3], 1);
    }
  });

  test("gravitational lands deeper with more gravity, and heads for the user's point", async () => {
    const toward = [...run.frames[step]].with(0, 1099).with(3, 0.99);
    const land = (gravity) =>
      run.alone.explain({
        step,
        goals: [up("value", 1)],
        method: "gravitational",
        raw: true,
        toward,
        weights: { gravity },
      });
    const [light, heavy] = [await land(0.05), await land(5)];
    expect(heavy.after.value).toBeGreaterThan(light.after.value + 0.5);
    expect(heavy.observation[3]).toBeCloseTo(0.99, 1);
  });

  test("a user's own term steers the search once a query gives it a weight", async () => {
    const terms = { calm: ({ feature }) => tf.square(tf.sub(feature("noise"), 2)) };
    const explainer = await run.open({ terms });
    const query = { step, goals: [up("value", 2)], method: "gradient", raw: true };
    const [plain, steered] = [
      await explainer.explain(query),
      await explainer.explain({ ...query, weights: { calm: 1 } }),
    ];
    expect(steered.observation[3]).toBeGreaterThan(plain.observation[3] + 0.05);
  });

  test("a term that names no feature fails its own query, and nothing else", async () => {
    const explainer = await Explainer.open(run.folder, { terms: { odd: ({ feature }) => feature("nosie") } });
    const query = { step, goals: [up("value", 2)], method: "gradient" };
    await expect(explainer.explain({ ...query, weights: { odd: 1 } })).rejects.toThrow('unknown feature "nosie"');
    expect((await explainer.explain(query)).found).toBe(true);
    await explainer.close();
  });

  test("count gives answers that change different things", async () => {
    const [slow] = run.stepsWhere(([height, speed]) => height < 1050 && speed < -0.5);
    const answer = await run.witnessed.explain({ step: slow, goals: [up("value", 1)], count: 4 });
    expect([answer, ...answer.alternatives].map((one) => run.changed(one, slow)[0])).toEqual([0, 1]);
  });
});

describe("bad queries name their cause", () => {
  const goals = [up("value", 1)];
  test.each([
    [{ step, goals: [up("worth", 1)] }, /unknown outcome "worth": choose from "value"/],
    [{ step, goals, permitted_range: {} }, /permitted_range/],
    [{ step: 4000, goals }, /4000/],
    [{ observation: [1, 2], goals }, /must have shape \(8\), but is an array of shape \(2\)/],
    [{ observation: Array(8).fill(NaN), goals }, /holds NaN at position 0/],
    [{ step, goals, freeze: ["hieght"] }, /unknown feature "hieght"/],
    [{ step, goals, ranges: { height: [2, 1] } }, /runs from 2 down to 1/],
    [{ step, goals: [up("action", 1)] }, /action is categorical/],
    [{ step, goals: [{ outcome: "action", to: "up" }] }, /unknown class of action "up": choose from "left", "right"/],
    [{ step, goals, raw: true }, /"raw" needs a published method/],
    [{ step, goals, method: "nun", raw: true, freeze: ["tilt"] }, /"freeze" is the work of the last stage/],
    [{ step, goals, weights: { mass: 1 } }, /unknown weight for auto "mass"/],
    [{ step, goals, policy: 3 }, /does not keep policy 3/],
  ])("%j", (query, message) => expect(run.alone.explain(query)).rejects.toThrow(message));
});

test("a query can be cancelled, and one that runs out of time says so", async () => {
  const controller = new AbortController();
  const witness = { version: null, ask: (...given) => (controller.abort(), run.witness.ask(...given)) };
  const query = { step, goals: [up("value", 1e6)] };
  await expect((await run.open({ witness: () => witness })).explain(query, controller)).rejects.toThrow(/abort/);

  const wait = () => new Promise((resolve) => setTimeout(resolve, 20));
  const slow = { version: null, ask: (...given) => wait().then(() => run.witness.ask(...given)) };
  const { reason } = await (await run.open({ witness: () => slow })).explain({ ...query, timeout_ms: 5 });
  expect(reason).toContain("ran out of time");
});
