import { layoutOf } from "@elsewise/gym";
import { expect, onTestFinished, test } from "vitest";
import { ASSAULT, attach, COMMANDS, playReplay, Sc2Client, Sc2Env, startStandIn } from "../src/index.ts";
import { hex, NEAREST, openAssault, playEpisode, POST, sum } from "./playing.ts";

test("the spaces carry the game's names", async () => {
  const { env } = await openAssault();
  expect(env.id).toBe("StarCraftII/Assault (stand-in)");
  expect(env.observationSpace).toMatchObject({
    shape: [3, 64, 64],
    dtype: "uint16",
    features: [
      { name: "player_relative", categorical: true },
      { name: "unit_type", categorical: true, labels: { 48: "Marine" } },
      { name: "unit_hit_points_ratio", categorical: false },
    ],
  });
  expect(env.actionSpace.nvec).toEqual([9, 9, 9]);
  expect(env.actionSpace.features[1]).toMatchObject({ name: "Marauder", labels: { 6: "attack the CommandCenter" } });
  await expect(env.step(POST)).rejects.toThrow("call reset first");
  await env.reset();
  await expect(env.step([9, 0, 0])).rejects.toThrow("3 whole numbers from 0 to 8, but is [9, 0, 0]");
});

test("with nothing named, the units at the start decide the actions", async () => {
  const { env } = await openAssault({}, { units: undefined, targets: undefined });
  expect(env.actionSpace.features.map(({ name }) => name)).toEqual(["Marine", "Marauder"]);
  expect(Object.values(env.actionSpace.features[0].labels)).toContain("attack the CommandCenter");
  for (let i = 0; i < 4; i++) {
    const again = await openAssault({}, { units: undefined, targets: undefined });
    expect(again.env.actionSpace).toEqual(env.actionSpace);
  }
  await expect(openAssault({}, { units: ["Marnie"] })).rejects.toThrow('no unit type "Marnie"');
});

test("screen and minimap come at any resolution, with north at the top", async () => {
  const view = {
    layers: ["player_relative", "pathable"],
    minimapLayers: ["unit_type"],
    size: [97, 131],
    minimapSize: [33, 33],
  };
  const { env } = await openAssault({}, view);
  expect(layoutOf(env.observationSpace).leaves.map(({ shape }) => shape)).toEqual([
    [2, 131, 97],
    [1, 33, 33],
  ]);
  const rowOfArmy = ({ screen }) => screen.subarray(0, 97 * 131).indexOf(1) / 97;
  const { observation } = await env.reset({ seed: 1 });
  expect(observation.minimap.indexOf(18) / 33).toBeLessThan(6);
  expect(new Set(observation.screen.subarray(97 * 131))).toEqual(new Set([1]));
  expect(rowOfArmy((await env.step([1, 1, 1])).observation)).toBeLessThan(rowOfArmy(observation) - 3);
});

test("a seed fixes the episodes, and tactics beat a blind rush", async () => {
  const { env, log } = await openAssault();
  const [a, b, again] = [await playEpisode(env, 5), await playEpisode(env), await playEpisode(env, 5)];
  expect(again.frames.map(hex)).toEqual(a.frames.map(hex));
  expect(hex(b.frames[0])).not.toBe(hex(a.frames[0]));
  const totals = [0, 0];
  for (let seed = 0; seed < 8; seed++) {
    totals[0] += sum((await playEpisode(env, seed)).rewards);
    totals[1] += sum((await playEpisode(env, seed, () => POST)).rewards);
  }
  expect(totals[0]).toBeGreaterThan(2 * totals[1]);
  expect(log).toEqual({ launches: 1, warnings: [] });
});

test("an objective brings reinforcements, and the post ends the game", async () => {
  const { env } = await openAssault();
  const { frames, rewards, last } = await playEpisode(env, 5);
  const has = (frame: Uint16Array, type: number) => frame.subarray(4096, 8192).includes(type);
  const freed = frames.findIndex((frame) => !has(frame, 27));
  expect([has(frames[freed - 1], 33), has(frames[freed], 33), rewards[freed - 1] >= 3]).toEqual([false, true, true]);
  expect([last.info.result, has(frames.at(-1), 18), rewards.at(-1) >= 15]).toEqual(["Victory", false, true]);
});

test.each([
  { silentEnding: true },
  { lateResult: true },
  { playerId: 3 },
  { staleRestart: true },
  { notFound: 3, silentQuit: true },
  { stubEnding: true },
  { stubEnding: true, silentEnding: true, lateResult: true },
])("episodes begin and end as usual with %o", async (faults) => {
  const plain = await playEpisode((await openAssault({}, { reward: "outcome" })).env, 5);
  const { env, log } = await openAssault({ faults }, { reward: "outcome" });
  const { frames, rewards, last } = await playEpisode(env, 5);
  expect([sum(rewards), last.terminated, last.info.result]).toEqual([1, true, "Victory"]);
  expect(frames.slice(0, plain.rewards.length).map(hex)).toEqual(plain.frames.slice(0, -1).map(hex));
  if (faults.stubEnding) expect(hex(frames.at(-1))).toBe(hex(frames.at(-2)));
  const next = await playEpisode(env);
  expect(next.first.info.game_loop).toBeLessThan(2);
  expect(next.rewards.length).toBeGreaterThan(3);
  expect(log).toEqual({ launches: 1, warnings: [] });
});

test("all four kinds of error reach the caller", async () => {
  const warnings: string[] = [];
  const game = () => startStandIn({ faults: { warning: "The map is old" } });
  const client = await Sc2Client.open(game, { warn: (line) => warnings.push(line) });
  onTestFinished(() => client.close());
  await expect(client.observe()).rejects.toThrow("refused observation: Not in a game");
  const create = (map_path: string) =>
    client.call("create_game", { local_map: { map_path }, player_setup: [{ type: "Participant" }] });
  await expect(create("Nowhere")).rejects.toThrow("InvalidMapPath: the stand-in game has only");
  expect(client.status).toBe("launched");
  await create("Assault");
  await client.call("join_game", { race: "Terran", options: { raw: true } });
  expect(warnings).toEqual(["StarCraft II, on join_game: The map is old"]);
  const stop = { action_raw: { unit_command: { ability_id: 4, unit_tags: [1] } } };
  expect((await client.step([stop, {}], 1)).results).toEqual(["YouCantControlThatUnit", "NotSupported"]);

  const { env } = await openAssault();
  const failures = [];
  await env.reset({ seed: 5 });
  for (let i = 0; i < 12; i++) failures.push(...(await env.step([4, 4, 4])).info.action_errors);
  expect(failures).toContain("CouldntReachTarget");
});

test("the stand-in game enforces the status table", async () => {
  const client = await Sc2Client.open(() => startStandIn());
  onTestFinished(() => client.close());
  const refuses = async (status: string, ...calls) => {
    for (const call of calls)
      await expect(client.call(call, {}), call).rejects.toThrow(/Not in a game|not valid|already ended/);
    expect(client.status).toBe(status);
  };
  await refuses(
    "launched",
    "join_game",
    "restart_game",
    "step",
    "action",
    "game_info",
    "data",
    "save_replay",
    "leave_game",
  );
  await client.call("create_game", { local_map: { map_path: "Assault" }, player_setup: [{ type: "Participant" }] });
  await refuses("init_game", "create_game", "observation", "step", "start_replay");
  const huge = { feature_layer: { resolution: { x: 50_000, y: 50_000 } } };
  await expect(client.call("join_game", { race: "Terran", options: huge })).rejects.toThrow("not 50000×50000");
  await client.call("join_game", { race: "Terran", options: {} });
  await refuses("in_game", "join_game", "obs_action");
  expect((await client.step([], 10_000)).player_result[0].result).toBe("Tie");
  await refuses("ended", "step", "action", "debug", "join_game");
  await client.call("start_replay", { replay_data: await client.saveReplay(), observed_player_id: 1, options: {} });
  await refuses("in_replay", "action", "save_replay", "restart_game");
});

test("a game that dies truncates one episode and is launched again", async () => {
  const { env, log } = await openAssault({ faults: { crashAtStep: 8 } }, { maxSteps: 5 });
  expect((await playEpisode(env, 1)).last.info.lost).toBeUndefined();
  const { rewards, last } = await playEpisode(env);
  expect([rewards.length, last.truncated, last.info.lost]).toEqual([3, true, true]);
  expect((await playEpisode(env)).rewards).toHaveLength(5);
  expect(log.launches).toBe(2);
  expect(log.warnings).toEqual([
    expect.stringMatching(/closed the connection \(exit code 1\).*crashed, as it was told/),
  ]);
});

test("a game that hangs is timed out and launched again", async () => {
  const { env, log } = await openAssault({ faults: { hangAtStep: 3 } }, { maxSteps: 5, timeout: 2000 });
  expect((await playEpisode(env, 1)).last.info.lost).toBe(true);
  expect((await playEpisode(env)).rewards).toHaveLength(5);
  expect(log.warnings).toEqual([expect.stringContaining("gave no reply for 2 s")]);
});

test("a game that keeps dying is given up", async () => {
  const { env } = await openAssault({}, { game: () => startStandIn({ faults: { crashAtStep: 1 } }) });
  await playEpisode(env);
  await playEpisode(env);
  await expect(playEpisode(env)).rejects.toThrow("crashed, as it was told");
});

test("a game that asks for a hard reset gets one", async () => {
  const { env, log } = await openAssault({ faults: { hardResetAfter: 20 } }, { maxSteps: 2 });
  for (let i = 0; i < 2; i++) await playEpisode(env);
  expect(log).toEqual({ launches: 2, warnings: [] });
});

test("an attached game is left running, and takes one client at a time", async () => {
  const game = await startStandIn();
  onTestFinished(() => game.stop());
  const options = { ...ASSAULT, game: attach(new URL(game.url).port) };
  for (let i = 0; i < 2; i++) {
    const env = await Sc2Env.open(options);
    await env.reset();
    await env.step(NEAREST);
    if (i === 0) await expect(Sc2Env.open(options)).rejects.toThrow("another client may be attached");
    await env.close();
  }
  expect(() => attach("localhost")).toThrow('not "localhost"');
});

test("a replay gives back the frames, with each action on the frame before it", async () => {
  const { env } = await openAssault();
  const script = [
    [1, 1, 1],
    [0, 0, 0],
  ];
  const { frames, rewards } = await playEpisode(env, 5, () => script.shift() ?? NEAREST);
  const replay = await env.saveReplay();
  const episode = await playReplay(replay, ASSAULT);
  const steps = [...episode.steps()];
  expect([...steps.map((step) => step.observation), episode.final].map(hex)).toEqual(frames.map(hex));
  expect(steps.map((step) => step.reward)).toEqual(rewards);
  expect(steps.slice(0, 3).map((step) => COMMANDS[step.command])).toEqual(["move", "stop", "attack"]);
  await expect(playReplay(replay, { ...ASSAULT, player: 0 })).rejects.toThrow("the players 1, not 0");
  await expect(playReplay(Uint8Array.of(1), ASSAULT)).rejects.toThrow("InvalidReplayData");
});
