// Rescues in real simulators with one worker, beside a scripted scan. Every answer is scored by the simulator.
// CASES names the folder that holds worlds/. RESCUE_EPISODES takes fewer than the twenty failures of each world.

import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Figure } from "./figure.ts";
import { inTemporaryFolder } from "./serving/process.ts";
import { elsewise, milliseconds, python } from "./timing.ts";

const WORLDS = resolve(process.env.CASES ?? fileURLToPath(new URL("../../../shared", import.meta.url)), "worlds");

export async function run(): Promise<Figure[]> {
  if (!existsSync(WORLDS)) {
    console.error(`Skipping the rescues: there is no ${WORLDS}.`);
    return [];
  }
  const own = { PYTHONPATH: WORLDS, PYTHONDONTWRITEBYTECODE: "1", ELSEWISE_PYTHON: process.env.BENCH_PYTHON };
  Object.assign(process.env, own);
  const figures: Figure[] = [];
  for (const world of ["windy-lander", "hopper"]) {
    figures.push(...(await inTemporaryFolder((folder) => measure(world, folder))));
  }
  return figures;
}

async function measure(world: string, folder: string): Promise<Figure[]> {
  const at = (name: string): string => join(folder, name);
  await python(["-m", "record", world, folder]);
  const failures = (await readFile(at("failures.jsonl"), "utf8")).trim().split("\n");
  failures.length = Math.min(failures.length, Number(process.env.RESCUE_EPISODES ?? Infinity));
  await writeFile(at("failures.jsonl"), failures.join("\n"));
  await elsewise("import", at("recording.npz"), "--out", at("run"));
  const { env } = JSON.parse(await readFile(at("world.json"), "utf8"));

  const scored = async (answer: () => Promise<{ stdout: string }>): Promise<Record<string, number>> => {
    const time = await milliseconds(async () => writeFile(at("answers.jsonl"), (await answer()).stdout));
    const { stdout } = await python(["-m", "judge", "rescues", folder, at("answers.jsonl")]);
    return { ...JSON.parse(stdout), time: time / 1000 / failures.length };
  };
  const ask = ["explain", at("run"), "--queries", at("failures.jsonl"), "--agent", at("agent.onnx"), "--env", env];
  const ours = await scored(() => elsewise(...ask));
  const theirs = await scored(() => python(["-m", "peer", "rescues", folder]));
  const units = {
    saved: "of episodes",
    precision: "of answers",
    lead: "steps",
    overruled: "steps",
    time: "s an episode",
  };
  return Object.entries(units).map(([name, unit]) => ({
    name: `${world}: ${name}`,
    value: ours[name],
    unit,
    peer: { name: "scan", value: theirs[name] },
    higherIsBetter: name === "saved" || name === "precision",
  }));
}
