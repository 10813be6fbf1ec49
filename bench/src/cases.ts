// Training and search on recorded agents, beside the published method in PyTorch and beside DiCE, one thread each.
// Every set of answers is scored against the real agent. CASES names the folder that holds cases/ and judge/.

import { existsSync } from "node:fs";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { connect, type Query, type TrainingProgress } from "@elsewise/client";
import { Explainer, onnxWitness, readManifest, RunWriter } from "@elsewise/core";
import { readQueries } from "@elsewise/core/queries";
import { layoutOf } from "@elsewise/gym";
import type { Figure } from "./figure.ts";
import { inTemporaryFolder, serve } from "./serving/process.ts";
import { elsewise, medianOf, milliseconds, python } from "./timing.ts";

const MATERIAL = resolve(process.env.CASES ?? fileURLToPath(new URL("../../../shared", import.meta.url)));
const OUTCOMES = ["value", "confidence", "riskiness"];

/** What a peer prints about itself. Its times leave out its start and the loading of the recording. */
interface PeerReport {
  median_ms: number;
  mean_ms: number;
  train_s: number;
  test_mse: number[];
  test_odiff: number;
}

export async function run(): Promise<Figure[]> {
  if (!existsSync(join(MATERIAL, "judge"))) {
    console.error(`Skipping the recorded cases: there is no ${join(MATERIAL, "judge")}.`);
    return [];
  }
  const figures: Figure[] = [];
  for (const name of await readdir(join(MATERIAL, "cases"))) {
    const own = await inTemporaryFolder((folder) => measure(join(MATERIAL, "cases", name), folder));
    figures.push(...own.map((figure) => ({ ...figure, name: `${name}: ${figure.name}` })));
  }
  return figures;
}

async function measure(source: string, folder: string): Promise<Figure[]> {
  const [run, agent, file] = [join(folder, "runs", "case"), join(source, "agent.onnx"), join(source, "queries.jsonl")];
  const peer = async (script: string, method: string): Promise<PeerReport> => {
    const { stderr } = await python(["-B", join(MATERIAL, "judge", script), source, method], { TMPDIR: folder });
    return JSON.parse(stderr.trim().split("\n").at(-1) ?? "");
  };
  const figures: Figure[] = [];
  const add = (name: string, value: number, unit: string, by?: string, theirs?: number): void =>
    void figures.push({ name, value, unit, ...(by && theirs !== undefined && { peer: { name: by, value: theirs } }) });

  await elsewise("import", join(source, "recording.npz"), "--out", run);
  const paper = await peer("peer_paper.py", "gradient");
  let report: TrainingProgress | undefined;
  const training = await milliseconds(
    async () => (report = JSON.parse((await elsewise("train", run, "--json")).stdout)),
  );
  const { errors = {}, reconstruction = NaN } = report?.snapshot?.held_out ?? {};
  add("train, command", training / 1000, "s", "PyTorch", paper.train_s);
  OUTCOMES.forEach((name, i) => add(`held-out ${name}`, errors[name], "squared error", "PyTorch", paper.test_mse[i]));
  add("held-out reconstruction", reconstruction, "odiff", "PyTorch", paper.test_odiff);

  const layout = layoutOf((await readManifest(run)).observation_space);
  const dice = layout.leaves[0].grid ? undefined : await peer("peer_dice.py", "genetic");
  const witness = await onnxWitness(await readFile(agent), layout);
  const plain = await readQueries(file);
  const raw = plain.map((query): Query => ({ ...query, method: "gradient", raw: true }));
  const searches = [
    { name: "gradient --raw", queries: raw, by: "PyTorch", theirs: paper },
    { name: "auto --agent", queries: plain, by: "DiCE", theirs: dice },
  ];
  const timeSearches = async (through: string, explain: (query: Query) => Promise<unknown>): Promise<void> => {
    for (const { name, queries, by, theirs } of searches) {
      add(`${name}, one query, ${through}`, await medianOf(queries, explain), "ms", by, theirs?.median_ms);
      const all = await milliseconds(() => Promise.all(queries.map(explain)));
      add(`${name}, ${queries.length} queries, ${through}`, all, "ms", by, theirs && theirs.mean_ms * queries.length);
    }
  };
  const explainer = await Explainer.open(run, { witness: () => witness });
  await timeSearches("library", (query) => explainer.explain(query));
  await explainer.close();

  for (const [name, options, search] of [
    ["nun", ["--method", "nun"]],
    ["gradient --raw", ["--method", "gradient", "--raw"], searches[0]],
    ["auto", []],
    ["auto --agent", ["--agent", agent], searches[1]],
  ] as const) {
    let answers = "";
    const time = await milliseconds(
      async () => (answers = (await elsewise("explain", run, "--queries", file, ...options)).stdout),
    );
    const theirs = search?.theirs && search.theirs.mean_ms * plain.length;
    add(`${name}, ${plain.length} queries, command with its start`, time, "ms", search?.by, theirs);
    for (const [score, value] of Object.entries(await scoresOf(source, folder, answers)))
      add(`${name}, ${score}`, value, "");
  }

  // The server's witness is the policy that a run keeps.
  const writer = await RunWriter.open(run);
  await writer.addPolicy(0, await readFile(agent)).finally(() => writer.close());
  await elsewise("train", run);
  const server = await serve(folder);
  const observer = await connect({ url: server.link });
  await timeSearches("WebSocket", (query) => observer.explain("case", query));
  observer.close();
  await server.stop();
  return figures;
}

async function scoresOf(source: string, folder: string, answers: string): Promise<Record<string, number>> {
  const file = join(folder, "answers.jsonl");
  await writeFile(file, answers);
  const { found, good, precision, distance, changed } = JSON.parse(
    (await python(["-B", join(MATERIAL, "judge", "judge.py"), source, file])).stdout,
  );
  const calls = answers
    .trim()
    .split("\n")
    .map((line): number => JSON.parse(line).witness_calls);
  return { found, precision, good, distance, changed, "witness calls": calls.reduce((a, b) => a + b) / calls.length };
}
