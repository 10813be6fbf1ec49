import { join } from "node:path";
import { Rows } from "@elsewise/client";
import { RunWriter } from "@elsewise/core/run";
import { tf, toOnnx } from "@elsewise/engine";
import { box, createRandom, discrete, layoutOf } from "@elsewise/gym";
import { expect, test } from "vitest";
import { cwd, elsewise } from "./command.ts";

const spec = { observation_space: box([1]), action_space: discrete(2) };

/** Version 0 takes action 1 where the observation is positive, and version 1 where it is negative. */
async function record(name, agent) {
  const writer = await RunWriter.open(join(cwd, name), spec);
  await writer.policies.admit({ id: agent }, "exp");
  const { uniform } = createRandom(0);
  for (const [version, sign] of [1, -1].entries()) {
    const stepAt = (x) => ({ observation: [x], outputs: { logits: [-sign * x, sign * x] } });
    const rows = new Rows({ observation: layoutOf(spec.observation_space) }, stepAt(0));
    for (let time = 0; time < 200; time++)
      rows.add(stepAt(time === 0 ? 0.5 : 2 * uniform() - 1), version, time, version);
    await writer.append(rows.steps());
    const network = ({ observation }) => ({ logits: tf.matMul(observation, [[-sign, sign]]) });
    await writer.addPolicy(version, toOnnx(network, { observation: { shape: [null, 1] } }));
  }
  await writer.close();
}

test("the terminal names the policy that it asked, says when it would have acted otherwise, and points to namesakes", async () => {
  await Promise.all([record("exp", "first"), record("exp-2", "second")]);
  await elsewise("train", "exp", "--effort", "0.05");
  const ask = ["explain", "exp", "--step", "0", "--outcome", "action", "--change"];
  const nearest = await elsewise(...ask);
  expect(nearest.stdout).toMatch(/step 0 · auto.* · policy 0\n$/);
  expect(nearest.stderr).toContain('exp is the first agent that asked for the name "exp". The latest is exp-2');
  const { stdout } = await elsewise(...ask, "--policy", "1");
  expect(stdout).toContain("policy 1 (policy 0 took this step)");
  expect(stdout).toContain(
    "Policy 1 would not have acted as policy 0 did at this step: it prefers action 0 rather than",
  );
});
