// Habits of the real game that the bridge must allow for, and that the stand-in game shares.

import { expect, onTestFinished, test } from "vitest";
import { ASSAULT, playReplay, replayEpisodes, Request, Sc2Client, startStandIn } from "../src/index.ts";
import { hex, openAssault, playEpisode } from "./playing.ts";

const NORTH = () => [1, 1, 1];
const ownPixels = (frame) => frame.subarray(0, 4096).filter((side) => side === 1).length;
const framesOf = (episode) => [...[...episode.steps()].map((step) => step.observation), episode.final].map(hex);

async function episodesIn(replay) {
  const episodes = [];
  for await (const episode of replayEpisodes(replay, { ...ASSAULT, stepLoops: 16 })) episodes.push(framesOf(episode));
  return episodes;
}

test("each saved replay holds its own episode, and one that follows restarts is split", async () => {
  const { env, log } = await openAssault({}, { maxSteps: 3 });
  const played = async () => (await playEpisode(env)).frames.map(hex);
  const [first, second] = [await played(), await played()];
  const stitched = await env.saveReplay();
  expect(await episodesIn(stitched)).toEqual([first, second]);
  expect(framesOf(await playReplay(stitched, ASSAULT))).toEqual(second);
  for (let i = 0; i < 2; i++) expect([await played()]).toEqual(await episodesIn(await env.saveReplay()));
  expect(log.warnings).toEqual([expect.stringContaining("also holds the 1 before it")]);
});

test("units move on a build from before the general Move", async () => {
  const walk = async (faults) => {
    const { env, log } = await openAssault({ faults }, { maxSteps: 2 });
    return [(await playEpisode(env, 1, NORTH)).frames.map(hex), log.warnings];
  };
  expect(await walk({ build: 60321 })).toEqual(await walk({}));
  const client = await Sc2Client.open(() => startStandIn({ faults: { build: 60321 } }));
  onTestFinished(() => client.close());
  await client.call("create_game", { local_map: { map_path: "Assault" }, player_setup: [{ type: "Participant" }] });
  await client.call("join_game", { race: "Terran", options: {} });
  const move = { action_raw: { unit_command: { ability_id: 3794 } } };
  expect((await client.step([move], 1)).results).toEqual(["NotSupported"]);
});

test("a refused order is shown, once", async () => {
  const { env, log } = await openAssault({ faults: { refusedAbility: 3794 } }, { maxSteps: 3 });
  expect((await playEpisode(env, 1, NORTH)).last.info.action_errors).toContain("NotSupported");
  expect(log.warnings).toEqual(["StarCraft II refused an order to move (ability 3794) with the result NotSupported"]);
});

test("the camera follows the units across a map that is larger than the screen, in the replay too", async () => {
  const view = { cameraWidth: 24, maxSteps: 4 };
  const fixed = await playEpisode((await openAssault({}, { ...view, fixedCamera: true })).env, 1, NORTH);
  expect([ownPixels(fixed.frames[0]) > 0, ownPixels(fixed.frames.at(-1))]).toEqual([true, 0]);
  const { env } = await openAssault({}, view);
  const { frames } = await playEpisode(env, 1, NORTH);
  expect(Math.min(...frames.map(ownPixels))).toBeGreaterThan(ownPixels(frames[0]) / 2);
  expect(framesOf(await playReplay(await env.saveReplay(), { ...ASSAULT, ...view }))).toEqual(frames.map(hex));
});

test("the camera stays still where the screen shows the whole map", async () => {
  const actions = [];
  const onMessage = (direction, data) =>
    direction === "request" && actions.push(...(Request.decode(data).action?.actions ?? []));
  await playEpisode((await openAssault({ onMessage })).env, 5);
  expect(new Set(actions.flatMap(({ action_raw }) => Object.keys(action_raw)))).toEqual(new Set(["unit_command"]));
});
