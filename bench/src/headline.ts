// The README's figures, on cases that this makes itself: it trains PPO agents, records them, and asks about them.
// A Python program that shares no code with the search scores the answers, and runs NICE beside them.

import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect, type Query } from "@elsewise/client";
import { Explainer, onnxWitness } from "@elsewise/core";
import { protocolOf } from "@elsewise/core/dist/analysis/survey.js";
import type { Figure } from "./figure.ts";
import { inTemporaryFolder, serve } from "./serving/process.ts";
import { elsewise, medianOf, milliseconds, python } from "./timing.ts";

const ENVIRONMENTS = ["CartPole-v1", "Acrobot-v1", "LunarLander-v3"];
const [TRAINING_STEPS, RECORDED_STEPS] = ["40000", "60000"];
const QUERIES_PER_GOAL = 100;

const script = (name: string): string => fileURLToPath(new URL(`../python/${name}.py`, import.meta.url));

export async function run(): Promise<Figure[]> {
  process.env.ELSEWISE_PYTHON = process.env.BENCH_PYTHON;
  const figures: Figure[] = [];
  for (const id of ENVIRONMENTS) {
    const own = await inTemporaryFolder((folder) => measure(id, folder));
    figures.push(...own.map((figure) => ({ ...figure, name: `${id}: ${figure.name}` })));
  }
  return figures;
}

async function measure(id: string, folder: string): Promise<Figure[]> {
  const [run, model, file] = [join(folder, "runs", "case"), join(folder, "model.zip"), join(folder, "queries.jsonl")];
  await mkdir(join(folder, "runs"));
  await python([script("train_ppo"), id, TRAINING_STEPS, model]);
  await elsewise("record", id, "--agent", model, "--steps", RECORDED_STEPS, "--out", run);
  // The model is trained, and the first answers are found, with the agent out of the run.
  const [kept, aside] = [join(run, "policies"), join(folder, "policies")];
  await rename(kept, aside);
  const agent = join(aside, (await readdir(aside)).filter((name) => name.endsWith(".onnx"))[0]);
  await elsewise("train", run);

  const alone = await Explainer.open(run);
  const queries: Query[] = protocolOf(alone, QUERIES_PER_GOAL, 0);
  await alone.close();
  await writeFile(file, queries.map((query) => `${JSON.stringify(query)}\n`).join(""));
  const answer = async (name: string, ...options: string[]): Promise<void> =>
    writeFile(join(folder, name), (await elsewise("explain", run, "--queries", file, ...options)).stdout);
  await answer("alone");
  const command = await milliseconds(() => answer("witnessed", "--agent", agent));

  const witness = await onnxWitness(await readFile(agent), alone.layout);
  const explainer = await Explainer.open(run, { witness: () => witness });
  const library = await milliseconds(() => Promise.all(queries.map((query) => explainer.explain(query))));
  await explainer.close();

  const { stdout } = await python([
    script("tabular"),
    run,
    agent,
    file,
    join(folder, "alone"),
    join(folder, "witnessed"),
  ]);
  const [unchecked, checked, nice] = stdout
    .trim()
    .split("\n")
    .map((line): Record<string, number> => JSON.parse(line));

  await rename(aside, kept);
  await elsewise("train", run);
  const server = await serve(folder);
  const observer = await connect({ url: server.link });
  const socket = await medianOf(queries, (query) => observer.explain("case", query));
  observer.close();
  await server.stop();

  const beside = (value: number): Pick<Figure, "peer"> => ({ peer: { name: "NICE", value } });
  return [
    {
      name: "with the agent, confirmed",
      value: checked.confirmed,
      unit: "",
      higherIsBetter: true,
      ...beside(nice.confirmed),
    },
    { name: "with the agent, distance", value: checked.distance, unit: "of nun's", ...beside(nice.distance) },
    { name: "without, confirmed", value: unchecked.confirmed, unit: "" },
    { name: "without, distance", value: unchecked.distance, unit: "of nun's" },
    { name: "one query, WebSocket", value: socket, unit: "ms", ...beside(nice.median_ms) },
    { name: `${queries.length} queries, library`, value: library, unit: "ms", ...beside(nice.total_ms) },
    { name: `${queries.length} queries, command with its start`, value: command, unit: "ms", ...beside(nice.total_ms) },
  ];
}
