// The StarCraft II bridge at 64×64: how fast it decodes and records, and the memory to train on and explain a run.
// FRAMES is the size of that run. The full trial is 200000.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { Rows } from "@elsewise/client";
import { RunReader, RunWriter } from "@elsewise/core/run";
import { ASSAULT, attach, Request, Response, Sc2Env, startStandIn } from "@elsewise/env-sc2-bridge";
import { layoutOf } from "@elsewise/gym";
import { WebSocketServer } from "ws";
import type { Figure } from "./figure.ts";
import { COMMAND, inTemporaryFolder } from "./serving/process.ts";

const [RATE_FRAMES, EPISODE, QUERIES] = [20_000, 32, 50];
const ATTACK = [5, 5, 5];

export function run(frames = Number(process.env.FRAMES ?? 20_000)): Promise<Figure[]> {
  if (!Number.isSafeInteger(frames) || frames < 1)
    throw new Error(`FRAMES must be a whole number, not ${process.env.FRAMES}`);
  return inTemporaryFolder(async (folder) => {
    const rate = await decodeAndRecord(join(folder, "bridge"));
    const proxied = await throughProxy(join(folder, "proxy"));
    const [assault, queries] = [join(folder, "assault"), join(folder, "queries.jsonl")];
    const query = (i: number): string =>
      JSON.stringify({
        step: Math.floor((i * frames) / QUERIES),
        goals: [{ outcome: "value", direction: i % 2 ? "up" : "down", by: 3 }],
      });
    await writeFile(queries, Array.from({ length: QUERIES }, (_, i) => query(i)).join("\n"));
    const figures: Figure[] = [
      { name: "StarCraft II, decode and record, Sc2Env", value: rate, unit: "frames/s", higherIsBetter: true },
      { name: "StarCraft II, decode and record, proxy", value: proxied, unit: "frames/s", higherIsBetter: true },
    ];
    for (const args of [
      ["record", "assault", "--steps", String(frames), "--out", assault],
      ["train", assault],
      ["explain", assault, "--queries", queries],
    ]) {
      const name = `Assault, ${frames} frames, elsewise ${args[0]}`;
      const { seconds, megabytes } = await measure(args, join(folder, "peak"));
      figures.push({ name, value: seconds, unit: "s" }, { name: `${name}, peak memory`, value: megabytes, unit: "MB" });
    }
    return figures;
  });
}

/** From the socket to the disk. The game is one that answers at once, so that only the bridge's time counts. */
async function decodeAndRecord(folder: string): Promise<number> {
  const game = await instantGame();
  const env = await Sc2Env.open({ ...ASSAULT, game: attach((game.address() as AddressInfo).port), maxSteps: EPISODE });
  const writer = await RunWriter.open(folder, {
    observation_space: env.observationSpace,
    action_space: env.actionSpace,
  });
  const layouts = { observation: writer.layout, action: layoutOf(env.actionSpace) };
  const started = performance.now();
  let rows: Rows | undefined;
  for (let episode = 0; episode < RATE_FRAMES / EPISODE; episode++) {
    let { observation } = await env.reset();
    for (let time = 0; time < EPISODE; time++) {
      const { observation: next, ...ending } = await env.step(ATTACK);
      const step = { observation, action: ATTACK, next, ...ending };
      if (rows && !rows.takes(step)) [, rows] = [await writer.append(rows.steps()), undefined];
      (rows ??= new Rows(layouts, step)).add(step, episode, time, 0);
      observation = next;
    }
  }
  if (rows) await writer.append(rows.steps());
  await writer.close();
  const rate = (1000 * writer.count) / (performance.now() - started);
  await env.close();
  game.close();
  return rate;
}

/** `elsewise record sc2 --proxy` between a bot and that game, until it has exited with each episode on disk. */
async function throughProxy(folder: string): Promise<number> {
  const game = await instantGame();
  const flags = ["--proxy", "0", "--game", String((game.address() as AddressInfo).port), "--out", folder];
  const proxy = spawn(process.execPath, [COMMAND, "record", "sc2", ...flags, "--steps", String(RATE_FRAMES)]);
  const closed = once(proxy, "close");
  try {
    const [line] = await once(createInterface(proxy.stderr), "line");
    const env = await Sc2Env.open({ ...ASSAULT, game: attach(/ws:\S+sc2api/.exec(line)?.[0] ?? line) });
    const started = performance.now();
    for (let frame = 0; frame < RATE_FRAMES; frame++) {
      if (frame % EPISODE === 0) await env.reset();
      await env.step(ATTACK);
    }
    await env.close();
    await closed;
    const seconds = (performance.now() - started) / 1000;
    return (await RunReader.open(folder)).count / seconds;
  } finally {
    proxy.kill();
    game.close();
  }
}

/** Repeats what the stand-in game said in one short episode, with all 27 screen layers in each observation. */
async function instantGame(): Promise<WebSocketServer> {
  const replies: Record<string, Uint8Array[]> = {};
  const onMessage = (direction: string, data: Uint8Array): void => {
    if (direction !== "response") return;
    const response = { ...Response.decode(data), id: undefined };
    (replies[Object.keys(response)[0]] ??= []).push(Response.encode(response));
  };
  const env = await Sc2Env.open({ ...ASSAULT, stepLoops: 1, game: () => startStandIn({ onMessage }) });
  await env.reset({ seed: 0 });
  await env.reset();
  replies.observation = replies.observation.slice(-1);
  for (let i = 0; i < EPISODE; i++) await env.step(ATTACK);
  await env.close();

  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on("connection", (socket) => {
    let steps = 0;
    socket.on("message", (data: Buffer) => {
      const [call] = Object.keys(Request.decode(data));
      steps = call === "restart_game" || call === "join_game" ? 0 : steps + Number(call === "step");
      socket.send(replies[call][call === "observation" ? steps : 0]);
    });
  });
  await once(server, "listening");
  return server;
}

async function measure(args: string[], report: string): Promise<{ seconds: number; megabytes: number }> {
  const hook = `import { writeFileSync } from "node:fs";
    process.on("exit", () => writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS)));`;
  const flags = ["--import", `data:text/javascript,${encodeURIComponent(hook)}`];
  const started = performance.now();
  await promisify(execFile)(process.execPath, [...flags, COMMAND, ...args], { maxBuffer: 2 ** 28 });
  const seconds = (performance.now() - started) / 1000;
  return { seconds, megabytes: (Number(await readFile(report, "utf8")) * 1024) / 1e6 };
}
