// Real agents in real simulators, with a judge and a scripted peer. CASES names the folder that holds worlds/.

import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Figure } from "./figure.ts";
import { inTemporaryFolder } from "./serving/process.ts";
import { elsewise, milliseconds, python } from "./timing.ts";

const WORLDS = resolve(process.env.CASES ?? fileURLToPath(new URL("../../../shared", import.meta.url)), "worlds");
const QUERIES = { moments: "queries.jsonl", rescues: "failures.jsonl" };

/** The judge's figures, and `time` in seconds a query. */
export type Scores = Record<string, number>;

export interface World {
  name: string;
  run: string;
  /** With these further options of `elsewise explain`. */
  ours(...options: string[]): Promise<Scores>;
  peer(): Promise<Scores>;
}

/** Records each world afresh, and keeps the `most` first of its queries. */
export async function inWorlds(
  names: string[],
  kind: keyof typeof QUERIES,
  most: number,
  measure: (world: World) => Promise<Figure[]>,
): Promise<Figure[]> {
  if (!enterWorlds(kind)) return [];
  const figures: Figure[] = [];
  for (const name of names) {
    figures.push(...(await inTemporaryFolder(async (folder) => measure(await recorded(name, folder, kind, most)))));
  }
  return figures;
}

/** Lets Python and the command find the worlds. If there are none, it says that `work` is skipped. */
export function enterWorlds(work: string): boolean {
  if (!existsSync(WORLDS)) {
    console.error(`Skipping the ${work}: there is no ${WORLDS}.`);
    return false;
  }
  const own = { PYTHONPATH: WORLDS, PYTHONDONTWRITEBYTECODE: "1", ELSEWISE_PYTHON: process.env.BENCH_PYTHON };
  Object.assign(process.env, own);
  return true;
}

/** Records a world into the folder, with these further options, and imports it as `run`. Returns its Gymnasium id. */
export async function recordWorld(name: string, folder: string, ...options: string[]): Promise<string> {
  await python(["-m", "record", name, folder, ...options]);
  await elsewise("import", join(folder, "recording.npz"), "--out", join(folder, "run"));
  return JSON.parse(await readFile(join(folder, "world.json"), "utf8")).env;
}

async function recorded(name: string, folder: string, kind: keyof typeof QUERIES, most: number): Promise<World> {
  const at = (file: string): string => join(folder, file);
  const env = await recordWorld(name, folder);
  const queries = (await readFile(at(QUERIES[kind]), "utf8")).trim().split("\n").slice(0, most);
  await writeFile(at(QUERIES[kind]), queries.join("\n"));

  const scored = async (answer: () => Promise<{ stdout: string }>): Promise<Scores> => {
    const time = await milliseconds(async () => writeFile(at("answers.jsonl"), (await answer()).stdout));
    const { stdout } = await python(["-m", "judge", kind, folder, at("answers.jsonl")]);
    return { ...JSON.parse(stdout), time: time / 1000 / queries.length };
  };
  const ask = ["explain", at("run"), "--queries", at(QUERIES[kind]), "--agent", at("agent.onnx"), "--env", env];
  return {
    name,
    run: at("run"),
    ours: (...options) => scored(() => elsewise(...ask, ...options)),
    peer: () => scored(() => python(["-m", "peer", kind, folder])),
  };
}
