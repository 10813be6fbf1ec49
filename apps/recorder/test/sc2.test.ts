// `elsewise record sc2` and `record assault`, as users run them.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ASSAULT, attach, Sc2Env, startStandIn } from "@elsewise/env-sc2-bridge";
import { expect, onTestFinished, test, vi } from "vitest";
import { BIN, cwd, readRun } from "./command.ts";

const run = promisify(execFile);
const record = (out: string, ...args: string[]) =>
  run(process.execPath, [BIN, "record", "sc2", "--out", out, ...args], {
    cwd,
    env: { ...process.env, SC2PATH: "absent" },
  });

async function read(name: string) {
  const { run: reader, steps } = await readRun(name);
  return { reader, ...steps };
}

async function startProxy(out: string, ...args: string[]) {
  const child = spawn(process.execPath, [BIN, "record", "sc2", "--stand-in", "--proxy", "0", "--out", out, ...args], {
    cwd,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const exited = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const said = (pattern: RegExp) => vi.waitUntil(() => pattern.exec(log), { timeout: 120_000 });
  const [, port] = await said(/ws:\/\/127.0.0.1:(\d+)/);
  return { child, exited, said, port };
}

const meanReturn = ({ rewards, times }) => rewards.reduce((a, b) => a + b) / times.filter((time) => time === 0).length;

test("an agent trained through the bridge beats random play, and its replays give the same frames", async () => {
  await record("random", "--stand-in", "--train-steps", "0", "--steps", "1000");
  await record("trained", "--stand-in", "--train-steps", "16000", "--steps", "600", "--save-replays", "replays");
  const [random, trained] = [await read("random"), await read("trained")];
  expect(meanReturn(trained)).toBeGreaterThan(3 * meanReturn(random));

  const replay = join(
    "replays",
    readdirSync(join(cwd, "replays")).find((name) => name.endsWith("-0.SC2Replay")),
  );
  const [version] = await trained.reader.policies();
  writeFileSync(join(cwd, "agent.onnx"), await trained.reader.readPolicy(version));
  await record("replayed", "--stand-in", "--replay", replay, "--agent", "agent.onnx");
  const replayed = await read("replayed");
  expect(replayed.count).toBe(trained.times.indexOf(0, 1));
  const bytes = (steps) => Buffer.from(steps.observations[0].slice(0, replayed.count * 3 * 64 * 64).buffer);
  expect(bytes(replayed).equals(bytes(trained))).toBe(true);
  expect(replayed.outputs.value[3]).toBeCloseTo(trained.outputs.value[3], 3);
  expect(await replayed.reader.policies()).toHaveLength(1);

  const { stderr } = await record("smaller", "--stand-in", "--replay", replay, "--agent", "agent.onnx", "--size", "32");
  expect(stderr).toContain("agent.onnx cannot be the witness");
  expect(await (await read("smaller")).reader.policies()).toEqual([]);
});

test("the proxy keeps each episode as it ends, with the outputs that the bot posted", async () => {
  const { child, exited, said, port } = await startProxy("bot");
  const env = await Sc2Env.open({ ...ASSAULT, game: attach(port), maxSteps: 3 });
  onTestFinished(() => env.close());
  const post = async (body: unknown) =>
    (await fetch(`http://127.0.0.1:${port}/outputs`, { method: "POST", body: JSON.stringify(body) })).text();
  await env.reset({ seed: 5 });
  for (let i = 0; i < 3; i++) await env.step([8, 8, 8]);
  expect(await post({ game_loop: 16, episode: 1, policy: 4, outputs: { value: 7, probs: [0.25, 0.75] } })).toBe("");
  expect(await post({ game_loop: 32, outputs: { probs: [1] } })).toBe('"probs" must have 2 numbers, but has 1');
  expect(await post({ game_loop: 32, outputs: { valu: 1 } })).toContain("valu");
  await env.reset();
  await said(/Episode 0: 3 steps/);
  const kept = await read("bot");
  expect([[...kept.outputs.value], [...kept.policies], [...kept.truncations]]).toEqual([
    [NaN, 7, NaN],
    [0, 4, 4],
    [0, 0, 1],
  ]);
  expect(kept.custom.return[0]).toBe(kept.rewards.reduce((a, b) => a + b));

  await env.step([8, 8, 8]);
  child.kill("SIGINT");
  expect(await exited).toEqual([0, null]);
  expect((await read("bot")).custom.return[3]).toBeNaN();
});

test("an agent can be trained on an attached game, with other layers", async () => {
  const game = await startStandIn();
  onTestFinished(() => game.stop());
  const view = [
    "--size",
    "24x16",
    "--layers",
    "player_relative,creep",
    "--minimap-layers",
    "camera",
    "--camera-width",
    "64",
  ];
  await record("attached", "--game", game.url, "--map", "Assault", ...view, "--train-steps", "600", "--steps", "20");
  const { reader } = await read("attached");
  expect([reader.count, ...reader.layout.leaves.map(({ shape }) => shape)]).toEqual([20, [2, 16, 24], [1, 64, 64]]);
});

test.each([
  [[], "needs --map, --proxy, --replay or --stand-in"],
  [["--map", "MoveToBeacon"], "set SC2PATH"],
  [["--stand-in", "--proxy", "0", "--layers", "health"], 'no layer "health"'],
  [["--stand-in", "--replay", "missing.SC2Replay"], "cannot read the replay missing.SC2Replay: there is no such file"],
])("%j fails in one line", async (args, message) => {
  const { code, stderr } = await record("none", ...args).catch((error) => error);
  expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining(message)]]);
});

const python = process.env.SC2_BOT_PYTHON;
test.runIf(python)("python-sc2 plays an episode through the proxy", async () => {
  const { exited, port } = await startProxy("burny", "--steps", "1");
  const { stdout } = await run(python, [join(import.meta.dirname, "sc2_bot.py"), port]);
  const { result, armies } = JSON.parse(stdout.trim().split("\n").at(-1));
  expect([result, await exited]).toEqual(["Victory", [0, null]]);
  const { reader, count, outputs, observations, terminations, custom } = await read("burny");
  expect([...outputs.value]).toEqual(armies);
  expect([outputs.logits[1], terminations[count - 1], custom.command[0]]).toEqual([-Infinity, 1, 2]);
  expect(custom.return[0]).toBeGreaterThan(15);
  const { labels } = reader.layout.leaves[0].features[1];
  expect([...observations[0].subarray(4096, 8192)].map((id) => labels[id])).toContain("CommandCenter");
});

const pysc2 = process.env.PYSC2_PYTHON;
test.runIf(pysc2)("PySC2 plays through the proxy, and the run has its frames and rewards", async () => {
  const { child, exited, port } = await startProxy("pysc2", "--ask-names");
  const env = { ...process.env, SC2PATH: join(cwd, "StarCraftII") };
  const { stdout } = await run(pysc2, [join(import.meta.dirname, "pysc2_bot.py"), `--sc2_port=${port}`], { env });
  const seen = JSON.parse(stdout.trim().split("\n").at(-1));
  child.kill("SIGINT");
  expect(await exited).toEqual([0, null]);
  const { reader, rewards, observations, custom } = await read("pysc2");
  const sidesAt = (step: number) => observations[0].subarray(step * 3 * 4096, (step * 3 + 1) * 4096);
  const pixels = Array.from(rewards, (_, step) => sidesAt(step).filter((side) => side === 1).length);
  expect({ rewards: [...rewards], pixels }).toEqual(seen);
  expect(custom.return[0]).toBeGreaterThan(0);
  expect([custom.command[1], reader.layout.leaves[0].features[1].labels[48]]).toEqual([2, "Marine"]);
});
