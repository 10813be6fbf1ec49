import { tf, toOnnx } from "@elsewise/engine";
import { box, discrete } from "@elsewise/gym";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { Network } from "../../src/agent/onnx/network.ts";
import { trainRun } from "../../src/model/index.ts";
import { named, toy, up } from "../toys.ts";

const change = [{ outcome: "action", direction: "change" }];

/** Each policy goes right when one feature has one sign. */
function twoWay() {
  const current = { column: 0, sign: 1 };
  const run = toy({
    space: box([2], named("x", "y")),
    action_space: discrete(2, { features: [{ name: "action", labels: { 0: "left", 1: "right" } }] }),
    sample: ({ uniform }) => [2 * uniform() - 1, 2 * uniform() - 1],
    agent: (frame) => ((lean) => ({ value: lean, logits: [-lean, lean] }))(current.sign * frame[current.column]),
    steps: 2400,
  });
  const onnx = ({ column, sign }) =>
    toOnnx(
      ({ observation }) => {
        const lean = tf.mul(tf.slice(observation, [0, column], [-1, 1]), sign);
        return { value: lean, logits: tf.concat([tf.neg(lean), lean], 1) };
      },
      { observation: { shape: [null, 2] } },
    );
  const play = (from, policy, column, sign, isStored) => {
    Object.assign(current, { column, sign });
    return run.record(from, from + 600, { policy, onnx: isStored && onnx(current) });
  };
  return { run, play };
}

describe("a run with several stored policies", () => {
  const { run, play } = twoWay();
  let explainer;
  const stepIn = (from) => run.frames.findIndex(([x, y], step) => step >= from && x > 0.3 && y > 0.3);
  beforeAll(async () => {
    await play(0, 0, 0, 1, true);
    await play(600, 1, 0, -1, false);
    await play(1200, 5, 1, -1, true);
    await trainRun(run.folder, { effort: 0.2 });
    explainer = await run.open();
  });

  test("asks the one that took the step, and finds its nearest boundary, though the model knows another", async () => {
    const answer = await explainer.explain({ step: stepIn(0), goals: change });
    expect(answer).toMatchObject({ evidence: "agent", policy_version: 0, before: { action: 1 } });
    expect([answer.acted, run.changed(answer)]).toEqual([{ policy: 0 }, [0]]);
    expect(answer.observation[0]).toBeGreaterThan(-0.05);
  });

  test("finds a near answer at every step of a policy that the model has not learned", async () => {
    const steps = run.stepsWhere(([x]) => Math.abs(x) > 0.2, 16);
    for (const answer of await Promise.all(steps.map((step) => explainer.explain({ step, goals: change })))) {
      expect(run.changed(answer)).toEqual([0]);
      expect(Math.abs(answer.observation[0])).toBeLessThan(0.02);
    }
  });

  test("says so when the nearest, or the one that was asked for, would have acted otherwise", async () => {
    const nearest = await explainer.explain({ step: stepIn(600), goals: change });
    const note = 'Policy 0 would not have acted as policy 1 did at this step: it prefers "right" rather than "left".';
    expect(nearest).toMatchObject({ policy_version: 0, acted: { policy: 1, note } });
    const agreeing = await explainer.explain({ step: stepIn(600), goals: change, policy: 5 });
    expect([agreeing.policy_version, agreeing.acted]).toEqual([5, { policy: 1 }]);
  });

  test("closes a policy to make room for the next, and answers alike", async () => {
    const opening = vi.spyOn(Network, "open");
    const closing = vi.spyOn(Network.prototype, "close");
    onTestFinished(() => void vi.restoreAllMocks());
    const cramped = await run.open({ memoryBudget: 1 });
    const queries = [0, 0, 1200, 0].map((from) => ({ step: stepIn(from), goals: change }));
    const answers = [];
    for (const query of queries) answers.push(await cramped.explain(query));
    expect([opening.mock.calls.length, closing.mock.calls.length]).toEqual([3, 2]);
    const together = await Promise.all(queries.map((query) => cramped.explain(query)));
    for (const [i, query] of queries.entries()) {
      const { observation, policy_version } = await explainer.explain(query);
      expect([answers[i], together[i]]).toMatchObject(Array(2).fill({ observation, policy_version }));
    }
  });

  test("assesses an edit of a step by that step's policy, and a bare observation by the latest", async () => {
    expect(await explainer.assess([0.5, 0.25], undefined, 0)).toMatchObject({
      policy_version: 0,
      outcomes: { value: 0.5 },
    });
    expect(await explainer.assess([0.5, 0.25])).toMatchObject({ policy_version: 5, outcomes: { value: -0.25 } });
  });

  test("asks a producer in place of an older stored policy, and a new stored one before the model has learned it", async () => {
    await play(1800, 6, 1, 1, false);
    const query = { step: stepIn(1800), goals: change };
    const live = await run.open({ witness: () => ({ ...run.witness, version: 6 }) });
    expect(await live.explain(query)).toMatchObject({ policy_version: 6, before: { action: 1 } });
    expect(await explainer.explain(query)).toMatchObject({ policy_version: 5, acted: { note: expect.any(String) } });
    await play(1800, 6, 1, 1, true);
    expect(await explainer.explain(query)).toMatchObject({ policy_version: 6, before: { action: 1 } });
  });
});

test("what one policy recorded is no evidence for another", async () => {
  const { run, play } = twoWay();
  await play(0, 0, 0, 1, false);
  await play(600, 1, 0, -1, false);
  await trainRun(run.folder, { effort: 0.1 });
  const explainer = await run.open();
  const steps = run.stepsWhere(([x]) => x < -0.3, 12);
  const queries = steps.flatMap((step) =>
    [{}, { method: "nun" }, { method: "nun", raw: true }].map((way) => ({ step, goals: [up("value", 0.5)], ...way })),
  );
  const answers = await Promise.all(queries.map((query) => explainer.explain(query)));
  const recorded = answers.filter(({ evidence }) => evidence === "recorded");
  expect(recorded.length).toBeGreaterThanOrEqual(steps.length);
  for (const { policy_version: version, after, observation } of recorded) {
    expect([version, after.value]).toEqual([0, observation[0]]);
  }
});
