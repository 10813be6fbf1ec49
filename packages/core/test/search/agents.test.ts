import { box, discrete } from "@elsewise/gym";
import { expect, test } from "vitest";
import { named, toy, up } from "../toys.ts";

const plane = (more) =>
  toy({ space: box([2], named("x", "y")), sample: ({ uniform }) => [uniform(), uniform()], ...more }).ready({
    effort: 0.3,
  });
const corner = (run) => run.stepsWhere(([x, y]) => x < 0.3 && y < 0.3)[0];

test("a Q-learner's riskiness follows the spread of its Q-values", async () => {
  const run = await plane({ action_space: discrete(3), agent: ([x, y]) => ({ q: [x, x - 2 * y, x - y] }) });
  for (const explainer of [run.witnessed, run.alone]) {
    const risky = await explainer.explain({ step: corner(run), goals: [up("riskiness", 0.5)] });
    const better = await explainer.explain({ step: corner(run), goals: [up("value", 0.3)] });
    expect([run.changed(risky), run.changed(better)]).toEqual([[1], [0]]);
  }
});

test("an action that the mask forbids is never the answer", async () => {
  const agent = ([x]) => ({ value: x, logits: [0, 4 * x - 3, 9 * x - 4], mask: [1, 1, 0] });
  const run = await plane({ action_space: discrete(3), agent });
  const unmasked = { version: null, ask: (...given) => ({ logits: run.witness.ask(...given).logits }) };
  const explainer = await run.open({ witness: () => unmasked });
  const answer = await explainer.explain({ step: corner(run), goals: [{ outcome: "action", direction: "change" }] });
  expect(answer.after.action).toBe(1);
  expect(answer.observation[0]).toBeGreaterThan(0.75);
  expect((await explainer.explain({ step: corner(run), goals: [{ outcome: "action", to: 2 }] })).found).toBe(false);
});

test("a Gaussian policy's action is numeric, and its fixed deviation leaves confidence no counterfactual", async () => {
  const action_space = box([2], { low: -1, high: 1 });
  const run = await plane({ action_space, agent: ([x, y]) => ({ value: x, mean: [x, y], std: [0.2, 0.2] }) });
  const pushed = await run.witnessed.explain({ step: corner(run), goals: [up("action[1]", 0.4)] });
  const surer = await run.witnessed.explain({ step: corner(run), goals: [up("confidence", 0.1)] });
  expect(run.changed(pushed)).toEqual([1]);
  expect(surer.reason).toBe("confidence does not depend on the observation in this run, so it has no counterfactual");
});

test("the rules of a run's environment hold, but not those of a scene that is only guessed", async () => {
  const violations = (_, [x]) => (Number.isInteger(64 * x) ? [] : ["x is between two notches"]);
  const scene = { matches: () => true, nameObservations: (space) => space, violations };
  const brokenIn = async (spec) => {
    const sample = ({ integer, uniform }) => [integer(64) / 64, uniform()];
    const run = await plane({ ...spec, sample, agent: ([x]) => ({ value: x }) });
    const explainer = await run.open({ scenes: [scene], witness: () => run.witness });
    const { observation } = await explainer.explain({ step: corner(run), goals: [up("value", 0.3)] });
    return violations(run.layout, observation);
  };
  expect([await brokenIn({ env_id: "Notches" }), await brokenIn({})]).toEqual([[], ["x is between two notches"]]);
});
