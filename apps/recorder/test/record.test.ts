import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { onnxWitness } from "@elsewise/core/model";
import { CartPole } from "@elsewise/env-cartpole";
import { beforeAll, expect, test, vi } from "vitest";
import { cwd, elsewise, readRun } from "./command.ts";

const record = (...args) => elsewise("record", ...args);

async function read(name) {
  const { run, steps } = await readRun(name);
  return { run, steps, meanReturn: steps.rewards.reduce((sum, reward) => sum + reward) / new Set(steps.episodes).size };
}

beforeAll(async () => {
  expect(await record("cartpole", "--out", "trained", "--steps", "5000", "--seed", "3")).toMatchObject({ code: 0 });
  const { run } = await read("trained");
  await writeFile(join(cwd, "agent.onnx"), await run.readPolicy((await run.policies())[0]));
});

test("trains PPO until it solves CartPole, and stores the policy that gave the outputs", async () => {
  const { run, steps, meanReturn } = await read("trained");
  expect([run.spec.env_id, steps.count]).toEqual(["CartPole-v1", 5000]);
  expect(meanReturn).toBeGreaterThanOrEqual(475);
  expect(await run.policies()).toEqual([...new Set(steps.policies)]);
  const witness = await onnxWitness(await run.readPolicy(steps.policies[0]), run.layout);
  const { value } = await witness.ask(steps.observations, steps.count);
  expect(Math.max(...value.map((x, i) => Math.abs(x - steps.outputs.value[i])))).toBeLessThan(1e-3);
});

test("stores each action beside the observation that it was taken in", async () => {
  const { steps } = await read("trained");
  const env = new CartPole();
  let step = env.reset({ seed: 3 });
  const replayed = [...steps.actions].flatMap((action, row) => {
    const { observation } = step;
    expect(steps.seeds[row]).toBe(3 + steps.episodes[row]);
    step = env.step(action);
    if (step.terminated || step.truncated) step = env.reset({ seed: steps.seeds[row] + 1 });
    return [...observation];
  });
  expect([...steps.observations[0]]).toEqual(replayed);
  expect(steps.finals.rows).toHaveLength(steps.times.filter((time) => time === 0).length);
});

test("plays an ONNX agent to the same steps, and can leave it out of the run", async () => {
  await record("--out", "played", "cartpole", "--agent", "agent.onnx", "--steps", "5000", "--seed", "3", "--no-policy");
  const [played, trained] = [await read("played"), await read("trained")];
  expect(played.steps.actions).toEqual(trained.steps.actions);
  expect(await played.run.policies()).toEqual([]);
});

test("trains DQN to clear most boards of Canniballs, where random play earns −1", async () => {
  expect(await record("canniballs", "--form", "native", "--out", "dqn", "--steps", "5000")).toMatchObject({ code: 0 });
  const { run, steps, meanReturn } = await read("dqn");
  expect([run.spec.observation_space.shape, Object.keys(steps.outputs)]).toEqual([[12, 12, 3], ["q"]]);
  expect(meanReturn).toBeGreaterThan(30);
});

test("stops after --episodes, and the first question that needs the model trains it", async () => {
  await record("cartpole", "--out", "two", "--agent", "agent.onnx", "--episodes", "2");
  expect((await (await read("two")).run.summary()).episodes).toBe(2);
  const ask = (...options) => elsewise("explain", "two", "--step", "5", "--change", ...options);
  const early = await ask("--json");
  expect([early.stderr, JSON.parse(early.stdout)]).toMatchObject(["", { evidence: "agent", model_version: 0 }]);
  const [first, second] = [await ask("--method", "gradient"), await ask("--method", "gradient")];
  expect([first.stderr, first.stdout]).toEqual([expect.stringContaining("Training the model"), second.stdout]);
  expect([second.code, second.stderr]).toEqual([0, ""]);
});

test("keeps what it has at Ctrl-C", async () => {
  const running = record("cartpole", "--out", "stopped", "--agent", "agent.onnx", "--steps", "1e9");
  await vi.waitUntil(() => existsSync(join(cwd, "stopped", "run.json")), { timeout: 120_000 });
  running.child.kill("SIGINT");
  const { code, stdout } = await running;
  expect(code).toBe(130);
  expect(stdout).toContain(`Recorded ${(await read("stopped")).steps.count.toLocaleString("en")} steps`);
});

// Root may write anywhere.
test.skipIf(process.getuid?.() === 0)("a folder that cannot be written is refused before the training", async () => {
  await mkdir(join(cwd, "locked"), { mode: 0o555 });
  const { code, stderr } = await record("cartpole", "--out", "locked/runs/new");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: cannot write locked\/runs\/new in .*locked/)]);
});

test.each([
  ["pong --out new", /pong.*cartpole, canniballs/],
  ["cartpole --out trained", /trained is not empty/],
  ["cartpole --out new --steps 0", /'0' is invalid/],
  ["cartpole --out new --agent absent.onnx", /absent.onnx/],
  ["canniballs --out new --agent agent.onnx", /12, 12, 4/],
  ["canniballs --out new --variant Tiny", /"Tiny"/],
])("record %s fails in one line and writes nothing", async (args, message) => {
  const { code, stderr } = await record(...args.split(" "));
  expect([code, stderr.trim().split("\n").length, existsSync(join(cwd, "new"))]).toEqual([1, 1, false]);
  expect(stderr).toMatch(message);
});
