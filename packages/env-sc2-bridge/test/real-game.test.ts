// The first test runs only where SC2PATH is set. It needs one of PySC2's mini-games under Maps/, or another map named
// by SC2_MAP. The second keeps the trial itself in working order everywhere else.

import { expect, onTestFinished, test, vi } from "vitest";
import { attach, playReplay, Sc2Env, startProxy } from "../src/index.ts";
import { install, linux } from "./installation.ts";
import { playEpisode } from "./playing.ts";

test.runIf(process.env.SC2PATH)("the real game plays, restarts, is recorded and replays", { timeout: 1_200_000 }, () =>
  trial(process.env.SC2_MAP ?? "DefeatRoaches"),
);

linux("the stand-in game, installed in its place, passes the same trial", async () => {
  vi.stubEnv("SC2PATH", install({ 75689: "serve({})" }).root);
  onTestFinished(() => void vi.unstubAllEnvs());
  await trial("Assault");
});

async function trial(map: string) {
  const recorded: number[] = [];
  const proxy = await startProxy({ onEpisode: ({ length }) => recorded.push(length) });
  onTestFinished(() => proxy.close());
  const env = await Sc2Env.open({ map, game: attach(proxy.url), maxSteps: 20, cameraWidth: 48 });
  onTestFinished(() => env.close());
  const attack = () => env.actionSpace.nvec.map(() => 5);

  const first = await playEpisode(env, 1, attack);
  const replay = await env.saveReplay();
  const second = await playEpisode(env, undefined, attack);
  await env.close();
  await proxy.close();

  expect([first.last.info.lost, second.last.info.lost]).toEqual([undefined, undefined]);
  const [start] = first.frames;
  const own = start.subarray(0, 4096).indexOf(1);
  expect(env.observationSpace.features[1].labels[start[4096 + own]]).toMatch(/^[A-Z]/);
  expect(first.frames.at(-1)).not.toEqual(start);
  expect(recorded[0]).toBe(first.rewards.length);
  const replayed = await playReplay(replay, { map });
  expect([...replayed.steps()].some((step) => step.command > 0)).toBe(true);
}
