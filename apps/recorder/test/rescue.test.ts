// Rescues and consequences in the built-in games, through the command and the server.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { play, randomPlayer } from "@elsewise/agents";
import { connect } from "@elsewise/client";
import { Rescuer } from "@elsewise/core/rescue";
import { createServer } from "@elsewise/core/serve";
import { simulatorOnDemand } from "@elsewise/core/simulator";
import { CartPole } from "@elsewise/env-cartpole";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { FolderRecorder } from "../src/environments/folder.ts";
import { ENVIRONMENTS } from "../src/environments/index.ts";
import { specOf } from "../src/environments/session.ts";
import { sourceOf } from "../src/simulator.ts";
import { cwd, elsewise, readRun } from "./command.ts";

const RUN = "runs/pole";
const goals = (by: number) => [{ outcome: "return", direction: "up", by }];

async function record(env, player, folder: string, episodes: number) {
  const recorder = new FolderRecorder(join(cwd, folder), specOf(env));
  await play(env, player, { steps: Infinity, episodes, seedEach: true, recorder });
  await recorder.close();
  await env.close?.();
}

beforeAll(async () => {
  const envs = Array.from({ length: 4 }, () => new CartPole());
  const poor = await (await ENVIRONMENTS.cartpole()).train(envs, { steps: 2000, seed: 0 });
  await record(new CartPole(), poor, RUN, 30);
});

test("the command's rescue holds in the game itself, and the server gives the same", async () => {
  writeFileSync(
    join(cwd, "failures.jsonl"),
    [3, 4].map((episode) => JSON.stringify({ episode, goals: goals(10) })).join("\n"),
  );
  const { stdout, code } = await elsewise(
    "explain",
    RUN,
    "--queries",
    "failures.jsonl",
    "--env",
    "cartpole",
    "--workers",
    "2",
  );
  expect(code).toBe(0);
  const answers = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const { steps } = await readRun(RUN);
  for (const { episode, path, after, before } of answers) {
    const env = new CartPole();
    env.reset({ seed: episode });
    const actions = [...steps.actions.subarray(steps.episodes.indexOf(episode), path.from), ...path.actions];
    const ends = actions.map((action) => env.step(action)).map(({ terminated, truncated }) => terminated || truncated);
    expect(ends.indexOf(true) + 1).toBe(after.return);
    expect(after.return).toBeGreaterThanOrEqual(before.return + 10);
  }

  const module = new URL("../dist/simulator.js", import.meta.url).href;
  const server = await createServer({
    runs: join(cwd, "runs"),
    port: 0,
    announce: false,
    simulator: { env: "cartpole", module },
  });
  onTestFinished(() => server.close());
  const observer = await connect({ url: server.url, token: server.token });
  onTestFinished(() => observer.close());
  expect((await observer.explain("pole", { episode: 3, goals: goals(10) })).path).toEqual(answers[0].path);
});

test("the terminal shows both timelines, and says what is missing", async () => {
  const { stdout } = await elsewise(
    "explain",
    RUN,
    "--episode",
    "3",
    "--outcome",
    "return",
    "--up",
    "10",
    "--env",
    "cartpole",
  );
  expect(stdout).toMatch(/^In episode 3 the agent .*\n\n {2}actual +─*\|─* +return \d+.*\n {2}rescued +─/);
  expect((await elsewise("explain", RUN, "--episode", "3", "--up", "10")).stderr).toContain("name it with --env ID");
  const frozen = await elsewise("explain", RUN, "--episode", "3", "--freeze", "x", "--env", "cartpole");
  expect(frozen.stderr).toContain('it takes no "freeze"');
});

test.each(["canniballs", "assault"])("%s plays again from any step", async (name) => {
  const env = await (await ENVIRONMENTS[name]()).create();
  const player = randomPlayer(env);
  await record(env, player, name, 2);
  const simulator = simulatorOnDemand(join(cwd, name), sourceOf(name, specOf(env)));
  onTestFinished(simulator.close);
  const rescuer = new Rescuer({
    simulator: simulator.get,
    witness: () => ({ ...player, version: null, otherPolicy: true }),
  });
  const answer = await rescuer.rescue({ episode: 1, goals: goals(1e6), max_changes: 0 });
  const { steps } = await readRun(name);
  const recorded = steps.rewards.reduce((sum, reward, i) => sum + (steps.episodes[i] === 1 ? reward : 0), 0);
  expect(answer).toMatchObject({ found: false, before: { return: recorded }, tried: { earliest: 0 } });
});

test("the command and the server rewind to the same observation, which the game itself shows", async () => {
  const question = ["--step", "5", "--outcome", "action", "--change", "--method", "rewind", "--json"];
  const { path, observation } = JSON.parse((await elsewise("explain", RUN, ...question, "--env", "cartpole")).stdout);
  const { steps } = await readRun(RUN);
  const [env, seed] = [new CartPole(), steps.episodes[path.from]];
  const actions = [...steps.actions.subarray(steps.episodes.indexOf(seed), path.from), ...path.actions];
  const seen = [env.reset({ seed }), ...actions.map((action) => env.step(action))];
  expect([...seen.at(-1).observation]).toEqual(observation.map((value) => expect.closeTo(value, 6)));

  const module = new URL("../dist/simulator.js", import.meta.url).href;
  const simulator = { env: "cartpole", module };
  const server = await createServer({ runs: join(cwd, "runs"), port: 0, announce: false, simulator });
  onTestFinished(() => server.close());
  const observer = await connect({ url: server.url, token: server.token });
  onTestFinished(() => observer.close());
  const query = { step: 5, goals: [{ outcome: "action", direction: "change" }], method: "rewind" };
  expect((await observer.explain("pole", query)).path).toEqual(path);
});

test("--video saves both futures of a built-in game, and refuses what it cannot write before it searches", async () => {
  const question = ["explain", RUN, "--episode", "3", "--outcome", "return", "--up", "10", "--env", "cartpole"];
  expect((await elsewise(...question, "--video", "rescue.gif")).code).toBe(0);
  expect(readFileSync(join(cwd, "rescue.gif"), "latin1")).toMatch(/^GIF89a.*NETSCAPE2\.0/s);
  expect((await elsewise(...question, "--video", "rescue.avi")).stderr).toContain("must end in .gif or .webp");
  expect((await elsewise(...question, "--ray", "auto")).stderr).toContain("cannot run on a Ray cluster");
});
