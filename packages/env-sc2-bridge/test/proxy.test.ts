import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { attach, COMMANDS, Sc2Client, startProxy, startStandIn } from "../src/index.ts";
import { blizzard } from "./blizzard.ts";
import { hex, openAssault, playEpisode, sum } from "./playing.ts";

/** Only the first launch has the faults. */
async function openProxy(standIn = {}, options = {}) {
  const log = { episodes: [], warnings: [], launches: 0 };
  const proxy = await startProxy({
    game: () => startStandIn(log.launches++ === 0 ? standIn : {}),
    onEpisode: (episode) => log.episodes.push({ ...episode, steps: [...episode.steps()] }),
    warn: (line) => log.warnings.push(line),
    ...options,
  });
  onTestFinished(() => proxy.close());
  return { proxy, log, game: attach(proxy.url) };
}

async function join(game, options) {
  const bot = await Sc2Client.open(game);
  onTestFinished(() => bot.close());
  await bot.call("create_game", {
    local_map: { map_path: "Assault" },
    player_setup: [{ type: "Participant" }],
    random_seed: 5,
  });
  await bot.call("join_game", { race: "Terran", options });
  return bot;
}

const until = (check: () => void) => vi.waitFor(check, { timeout: 60_000 });

test("every message passes unchanged, known or not, and none is added", async () => {
  const atGame = { request: [], response: [] };
  const { proxy } = await openProxy({ onMessage: (direction, data) => atGame[direction].push(Buffer.from(data)) });
  const sent = [
    {
      create_game: { local_map: { map_path: "Assault", map_data: Buffer.alloc(3e6, 7) }, player_setup: [{ type: 1 }] },
    },
    { join_game: { race: 1, player_name: "bot", options: { raw: true, show_cloaked: true } } },
    { query: { pathing: [{ end_pos: { x: 1, y: 2 } }] }, id: 9 },
    { observation: { disable_fog: true } },
  ].map((request) => Buffer.from(blizzard("Request").encode(request).finish()));
  sent.push(Buffer.from([255, 255, 255]));
  const socket = new WebSocket(proxy.url);
  const received = [];
  socket.on("message", (data) => received.push(data));
  await once(socket, "open");
  // PySC2 sends text frames.
  sent.forEach((data, i) => socket.send(data, { binary: i % 2 === 1 }));
  await until(() => expect(received).toHaveLength(sent.length));
  expect(atGame.request.map((data) => data.toString("hex"))).toEqual(sent.map((data) => data.toString("hex")));
  expect(received).toEqual(atGame.response);
});

test.each([{}, { staleRestart: true }, { lateResult: true }])(
  "it records what the bot saw, with %o",
  async (faults) => {
    const { game, log } = await openProxy({ faults }, { discount: 0.5 });
    const { env } = await openAssault({}, { game });
    const played = [await playEpisode(env, 5), await playEpisode(env)];
    await until(() => expect(log.episodes).toHaveLength(2));
    played.forEach(({ frames, rewards }, i) => {
      const { steps, final, ending, space, envId } = log.episodes[i];
      expect([ending, envId, space]).toEqual(["terminated", env.id, env.observationSpace]);
      expect([...steps.map((step) => step.observation), final].map(hex)).toEqual(frames.map(hex));
      expect(steps.map((step) => step.reward)).toEqual(rewards);
      expect(steps[1].return).toBeCloseTo(sum(rewards.slice(1).map((reward, t) => reward * 0.5 ** t)), 9);
      expect(COMMANDS[steps[0].command]).toBe("attack");
    });
    expect(log.warnings).toEqual([]);
  },
);

test("a bot with no layers and no score gets drawn frames and the outcome", async () => {
  const { env } = await openAssault();
  const { observation } = await env.reset({ seed: 5 });
  const { game, log } = await openProxy({ faults: { stubEnding: true, playerId: 2 } });
  const bot = await join(game, { raw: true });
  await bot.call("game_info", {});
  let observed = await bot.observe();
  const units = observed.observation.raw_data.units;
  const unit_tags = units.filter((unit) => unit.alliance === 1).map((unit) => unit.tag);
  const charge = { action_raw: { unit_command: { ability_id: 23, unit_tags, target_unit_tag: units[0].tag } } };
  // Observing twice makes no second frame.
  while (!observed.player_result) [observed] = [await bot.step([charge], 16), await bot.observe()];
  const [{ steps, ending }] = log.episodes;
  expect(hex(steps[0].observation)).toBe(hex(observation));
  expect(steps.map((step) => step.gameLoop)).toEqual(steps.map((_, i) => 16 * i));
  expect([ending, steps[0].return, steps.at(-1).reward]).toEqual(["terminated", -1, -1]);
});

test("a spatial bot's clicks move its army, and the proxy can ask for the names that it did not", async () => {
  const { game, log } = await openProxy({}, { askNames: true });
  const size = { x: 84, y: 84 };
  const bot = await join(game, { feature_layer: { width: 64, resolution: size, minimap_resolution: size } });
  expect((await bot.observe()).observation.abilities).toBeUndefined();
  const click = { action_feature_layer: { unit_command: { ability_id: 3794, target_screen_coord: { x: 42, y: 50 } } } };
  const { observation } = await bot.step([{ action_ui: { select_army: {} } }, click], 24);
  expect(observation.abilities).toContainEqual({ ability_id: 3794, requires_point: true });
  await bot.close();
  await until(() => expect(log.episodes).toHaveLength(1));
  const [{ steps, final, ending, space }] = log.episodes;
  expect([ending, space.shape, COMMANDS[steps[0].command]]).toEqual(["truncated", [3, 84, 84], "move"]);
  expect(space.features[1].labels[48]).toBe("Marine");
  expect(final.indexOf(1)).toBeLessThan(steps[0].observation.indexOf(1) - 5 * 84);
});

test.each([{ crashAtStep: 8 }, { hangAtStep: 8 }])(
  "with %o, episodes are kept and the game comes back",
  async (faults) => {
    const { game, log } = await openProxy({ faults }, { timeout: 2000 });
    const { env } = await openAssault({}, { game, maxSteps: 5 });
    for (let i = 0; i < 3; i++) await playEpisode(env);
    await env.close();
    await until(() => expect(log.episodes).toHaveLength(3));
    const summary = log.episodes.map(({ ending, steps }) => [ending, steps.length, Number.isNaN(steps[0].return)]);
    expect(summary).toEqual([
      ["truncated", 5, false],
      ["lost", 2, true],
      ["truncated", 5, false],
    ]);
    expect(log.warnings).toEqual([expect.stringMatching(/crashed, as it was told|no reply for 2 s/)]);
  },
);

test("after a bot quits the game, the next bot gets a new one", async () => {
  const { game, log } = await openProxy();
  await (await join(game, { raw: true })).call("quit", {});
  await (await join(game, { raw: true })).observe();
  expect(log).toMatchObject({ launches: 2, warnings: [] });
});

test("what cannot be recorded does not disturb the bot", async () => {
  const { game, log } = await openProxy();
  const bot = await join(game, { score: true });
  await bot.observe();
  expect((await bot.step([], 8)).observation.game_loop).toBe(8);
  expect(log.warnings).toEqual([expect.stringContaining("neither feature layers nor raw units")]);
});

test("notes join their frames by episode and game loop", async () => {
  const { proxy, game, log } = await openProxy();
  const bot = await join(game, { raw: true });
  await bot.observe();
  for (let i = 0; i < 2; i++) await bot.step([], 8);
  proxy.note(8, "second", 0);
  expect(() => proxy.note(4, "none")).toThrow("has not observed game loop 4");
  expect(() => proxy.note(8, "none", 1)).toThrow("episode 1 is not under way; episode 0 is");
  await bot.call("restart_game", {});
  expect(log.episodes[0].steps.map((step) => step.note)).toEqual([undefined, "second"]);
});

test("a web page cannot connect", async () => {
  const { proxy } = await openProxy();
  for (const headers of [{ origin: "https://example.com" }, { host: "example.com" }]) {
    await expect(once(new WebSocket(proxy.url, { headers }), "open")).rejects.toThrow("403");
  }
});
