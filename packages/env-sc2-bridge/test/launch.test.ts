// Launching, against an installation whose executable is a script that runs the stand-in game.

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { launch, playReplay, Sc2Client } from "../src/index.ts";
import { findMap, lastRoot } from "../src/install.ts";
import { install, linux } from "./installation.ts";
import { openAssault, playEpisode } from "./playing.ts";

linux("the newest build starts through refusals and 404s, and leaves nothing behind", async () => {
  const { root, starts } = install({ 9999: "", 75689: "serve({ faults: { refuseFor: 300, notFound: 2 } })" });
  await (await Sc2Client.open(launch(root))).close();
  const [{ build, flags, pid, libraries }] = starts();
  expect([build, flags[0], flags[1], flags[5]]).toEqual([75689, "-listen", "127.0.0.1", `${root}/`]);
  expect(libraries).toContain(join(root, "Libs"));
  expect(existsSync(flags[7])).toBe(false);
  expect(() => process.kill(pid, 0)).toThrow();
});

linux("a crash at start-up shows the game's own words", async () => {
  const { root } = install({ 1: 'console.error("Failed to load libfoo.so"); process.exitCode = 3' });
  await expect(Sc2Client.open(launch(root))).rejects.toThrow(
    "StarCraft II ended while starting (exit code 3); its last output: Failed to load libfoo.so",
  );
});

linux("a game that never listens is given up", async () => {
  const { root } = install({ 1: "setInterval(() => {}, 1000)" });
  await expect(Sc2Client.open(launch(root), { startTimeout: 300 })).rejects.toThrow("accepted no connection");
});

linux("a process that is killed in an episode is launched again", async () => {
  const { root, starts } = install({ 1: 'console.error("Startup Phase 3 complete"); serve()' });
  const { env, log } = await openAssault({}, { game: launch(root), maxSteps: 3 });
  await env.reset();
  process.kill(starts()[0].pid, "SIGKILL");
  expect((await env.step([0, 0, 0])).info.lost).toBe(true);
  expect((await playEpisode(env)).rewards).toHaveLength(3);
  expect(log.warnings).toEqual([expect.stringMatching(/killed by SIGKILL.*Startup Phase 3 complete/)]);
});

linux("a replay is played on the build that it needs", async () => {
  const { env } = await openAssault({}, { maxSteps: 3 });
  await playEpisode(env);
  const { root, starts } = install({ 75689: "serve()", 90000: "serve({ faults: { build: 90000 } })" });
  expect((await playReplay(await env.saveReplay(), { game: launch(root) })).length).toBe(6);
  expect(starts().map(({ build, flags }) => [build, flags.includes("-dataVersion")])).toEqual([
    [90000, false],
    [75689, true],
  ]);
});

linux("a replay's build is downloaded, where the game can", async () => {
  const { env } = await openAssault({}, { maxSteps: 1 });
  await playEpisode(env);
  const replay = await env.saveReplay();
  const unable = install({ 90000: "serve({ faults: { build: 90000 } })" });
  await expect(playReplay(replay, { game: launch(unable.root) })).rejects.toThrow(/75689 .* is needed.*DownloadError/);
  const source = JSON.stringify(join(install({ 75689: "serve()" }).root, "Versions"));
  const download = `download: () => require("node:fs").cpSync(${source}, __dirname + "/..", { recursive: true })`;
  const able = install({ 90000: `serve({ faults: { build: 90000, ${download} } })` });
  expect((await playReplay(replay, { game: launch(able.root) })).length).toBe(2);
});

test.each([
  ["win32", "Documents", "\\Versions\\Base7\\SC2_x64.exe"],
  ["darwin", "Library/Application Support/Blizzard", "/Versions/Base7/SC2.app/Contents/MacOS/SC2"],
])("on %s the game is found where it last ran", (platform, folder, executable) => {
  const [{ root }, { root: home }] = [install({ 7: "" }), install({})];
  expect(lastRoot(platform, home)).toBeUndefined();
  mkdirSync(join(home, folder, "StarCraft II"), { recursive: true });
  writeFileSync(join(home, folder, "StarCraft II/ExecuteInfo.txt"), `executable = ${root}${executable}\r\n\0`);
  expect(lastRoot(platform, home)).toBe(root);
});

test("a missing game or build is named, and maps are found by name", async () => {
  const { root } = install({ 7: "" });
  await expect(launch(join(root, "none"))()).rejects.toThrow(/not installed in .*none; set SC2PATH/);
  if (process.platform === "linux") await expect(launch(root)({ base_build: 8 })).rejects.toThrow("has only 7");
  mkdirSync(join(root, "Maps/mini_games"), { recursive: true });
  writeFileSync(join(root, "Maps/mini_games/Beacon.SC2Map"), "map");
  expect(findMap("Beacon", root)).toEqual({ map_path: join("mini_games/Beacon.SC2Map"), map_data: Buffer.from("map") });
  mkdirSync(join(root, "maps"), { recursive: true });
  writeFileSync(join(root, "maps/Simple64.SC2Map"), "melee");
  expect(findMap("Simple64", root).map_data).toEqual(Buffer.from("melee"));
  expect(findMap("Other", root)).toEqual({ map_path: "Other.SC2Map" });
});
