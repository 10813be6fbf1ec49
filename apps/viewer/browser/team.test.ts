// Two agents that take turns, each with a run of its own.

import { Recorder } from "@elsewise/client";
import { box, columnsOf, layoutOf } from "@elsewise/gym";
import { expect, test } from "vitest";
import { textOf, useSite } from "./site.ts";

const site = useSite();

/** Three moves of each game. */
async function record(agent, games, firstTurn) {
  const observation_space = box([1]);
  const recorder = new Recorder({ url: site.link, run: `duel-${agent}`, spec: { observation_space, team: "duel" } });
  const count = 3 * games.length;
  const rows = Array.from({ length: count }, (_, row) => ({ episode: Math.floor(row / 3), time: row % 3 }));
  await recorder.recordBatch({
    count,
    observations: columnsOf(
      layoutOf(observation_space),
      rows.map(({ time }) => Float64Array.of(time)),
    ),
    terminations: Uint8Array.from(rows, ({ time }) => Number(time === 2)),
    truncations: new Uint8Array(count),
    episodes: Uint32Array.from(rows, ({ episode }) => episode),
    times: Uint32Array.from(rows, ({ time }) => time),
    policies: new Uint32Array(count),
    turns: rows.map(({ episode, time }) => JSON.stringify([games[episode], firstTurn + 2 * time, agent])),
    outputs: { value: Float32Array.from(rows, ({ time }) => time) },
    custom: {},
  });
  await recorder.close();
}

test("the agent switch keeps the game and the turn, there and back", async () => {
  await record("white", ["a", "b"], 0);
  await record("black", ["b"], 1);
  const page = await site.visit({ run: "duel-white", step: 5 });
  const choose = async (name) => {
    await page.locator('[aria-busy="false"]').getByRole("button", { name }).click();
    await page.getByRole("button", { name, pressed: true }).waitFor();
  };
  await choose("black");
  expect(page.url()).toContain("run=duel-black&step=1");
  await textOf(page.locator(".transport")).toContain("turn 3");
  await choose("white");
  expect(page.url()).toContain("run=duel-white&step=5");
});
