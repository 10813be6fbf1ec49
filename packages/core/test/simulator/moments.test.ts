// Counterfactuals with real Gymnasium environments. `.ci/simulator` installs them and runs this.

import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { flatten, frameAt } from "@elsewise/gym";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Explainer } from "../../src/explain/index.ts";
import { trainRun } from "../../src/model/index.ts";
import { importRun } from "../../src/run/import/index.ts";
import { RunReader } from "../../src/run/index.ts";
import { gymnasium, simulatorOnDemand } from "../../src/simulator/index.ts";
import { scratch } from "../run/steps.ts";

const PYTHON = process.env.SIMULATOR_PYTHON;

/** A run of random actions, and an agent whose value is one feature. */
async function open(id: string, feature: number) {
  const [file, folder] = [join(scratch(), "a.npz"), join(scratch(), "run")];
  execFileSync(PYTHON!, [join(import.meta.dirname, "toy_envs.py"), id, "1000", file], { stdio: "ignore" });
  await importRun([file], folder);
  const { layout } = await RunReader.open(folder);
  const ask = (columns, count) => ({
    value: Float32Array.from({ length: count }, (_, row) => frameAt(layout, columns, row)[feature]),
  });
  const witness = { version: null, ask };
  await trainRun(folder, { witness, effort: 0.05 });
  vi.stubEnv("ELSEWISE_PYTHON", PYTHON);
  onTestFinished(() => void vi.unstubAllEnvs());
  const simulator = simulatorOnDemand(folder, gymnasium(id));
  const explainer = await Explainer.open(folder, { witness: () => witness, simulator: simulator.get });
  onTestFinished(() => explainer.close().then(simulator.close));
  const explain = (step, by, more = {}) =>
    explainer.explain({ step, goals: [{ outcome: "value", direction: "up", by }], timeout_ms: 120_000, ...more });
  return { file, explainer, explain, simulator: await simulator.get() };
}

const FOLLOW = `
import json, sys, gymnasium, numpy as np
env, data, path = gymnasium.make(sys.argv[1]), np.load(sys.argv[2]), json.loads(sys.argv[3])
seed = data["seeds"][path["from"]]
x = env.reset(seed=int(seed))[0]
for action in [*data["actions"][np.argmax(data["seeds"] == seed) : path["from"]], *np.float32(path["actions"])]:
    assert env.action_space.contains(action)
    x = env.step(action)[0]
print(json.dumps(x.tolist()))`;

describe.skipIf(!PYTHON)("with a Gymnasium simulator", () => {
  test("a pendulum's path holds in a new environment, and its edits stay on the circle", async () => {
    const { file, explain } = await open("Pendulum-v1", 2);
    const { path, observation, measures } = await explain(50, 0.3, { method: "rewind" });
    expect(path.actions.length).toBeGreaterThan(0);
    expect(measures.odiff).toBeLessThan((await explain(50, 0.3, { method: "nun" })).measures.odiff);
    const shown = execFileSync(PYTHON!, ["-c", FOLLOW, "Pendulum-v1", file, JSON.stringify(path)], {
      encoding: "utf8",
    });
    expect(JSON.parse(shown)).toEqual(observation);

    const edited = await explain(50, 0.3);
    expect(edited.after.value).toBeGreaterThanOrEqual(edited.before.value + 0.3);
    expect(Math.hypot(edited.observation[0], edited.observation[1])).toBeCloseTo(1, 4);
  });

  test("a humanoid's edit has the derived features that the simulator computes", async () => {
    // A joint's speed, from which the speeds of the limbs follow.
    const { explainer, explain, simulator } = await open("Humanoid-v5", 33);
    const answer = await explain(10, 5);
    expect(answer.measures.changed).toBeGreaterThan(5);
    expect(answer.measures.odiff).toBeLessThan((await explain(10, 5, { method: "nun" })).measures.odiff / 4);
    const observation = flatten(explainer.layout, answer.observation);
    const [{ observations, standing }] = await simulator.run([{ from: 10, observation, observe: "last" }]);
    expect(standing.ended).toBe(false);
    const limbSpeeds = (frame) => [...frame.subarray(175, 253)];
    expect(limbSpeeds(frameAt(explainer.layout, observations, 0))).toEqual(
      limbSpeeds(observation).map((speed) => expect.closeTo(speed, 1)),
    );
  });
});
