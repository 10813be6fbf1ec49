// What each of the search's settings is worth: how the answers change when it is zero and the others stay as they are.
// SETTINGS_CASES lists folders, each with recording.npz, agent.onnx and queries.jsonl.
// SETTINGS narrows the settings, and SETTINGS_QUERIES is how many queries each case gets.

import { readFile } from "node:fs/promises";
import { basename, delimiter, join } from "node:path";
import type { Query } from "@elsewise/client";
import { Explainer, onnxWitness, SETTINGS, type Settings, type Witness } from "@elsewise/core";
import { readQueries } from "@elsewise/core/queries";
import type { Figure } from "./figure.ts";
import { inTemporaryFolder } from "./serving/process.ts";
import { elsewise } from "./timing.ts";

const MOST_QUERIES = Number(process.env.SETTINGS_QUERIES ?? 100);

interface Trial {
  /** Each query's odiff, or undefined where it has no answer. */
  distances: (number | undefined)[];
  changed: number;
  calls: number;
  cpuMs: number;
}

export async function run(): Promise<Figure[]> {
  const sources = process.env.SETTINGS_CASES?.split(delimiter) ?? [];
  if (sources.length === 0) console.error("Nothing was measured: SETTINGS_CASES names no folder.");
  const figures: Figure[] = [];
  for (const source of sources) figures.push(...(await inTemporaryFolder((folder) => measure(source, folder))));
  return figures;
}

async function measure(source: string, folder: string): Promise<Figure[]> {
  const run = join(folder, "run");
  await elsewise("import", join(source, "recording.npz"), "--out", run);
  await elsewise("train", run);
  const all = await readQueries(join(source, "queries.jsonl"));
  const queries = all.filter((_, i) => i % Math.ceil(all.length / MOST_QUERIES) === 0);
  const opened = await Explainer.open(run);
  const witness = await onnxWitness(await readFile(join(source, "agent.onnx")), opened.layout);
  await opened.close();

  // The first trial warms the compiler up.
  await trial(run, witness, queries, SETTINGS);
  const usual = await trial(run, witness, queries, SETTINGS);
  const wanted = process.env.SETTINGS?.split(",");
  const figures: Figure[] = [];
  for (const [name, settings] of zeroed(opened.library.cases.kinds).filter(([one]) => wanted?.includes(one) ?? true)) {
    const { distances, changed, calls, cpuMs } = await trial(run, witness, queries, settings);
    const both = [...queries.keys()].filter((i) => distances[i] !== undefined && usual.distances[i] !== undefined);
    const total = (of: Trial["distances"]): number => both.reduce((sum, i) => sum + (of[i] ?? 0), 0);
    const lost = usual.distances.filter((distance) => distance !== undefined).length - both.length;
    const ratios = { changes: changed / usual.changed, calls: calls / usual.calls, time: cpuMs / usual.cpuMs };
    const others = Object.entries(ratios).map(([what, ratio]) => `${ratio.toFixed(2)}× the ${what}`);
    const unit = `× the distance, ${others.join(", ")}, ${lost} answers lost`;
    figures.push({ name: `${basename(source)}: ${name}`, value: total(distances) / total(usual.distances), unit });
  }
  return figures;
}

/** The settings with each number in turn at zero, leaving out the kinds of observation that the run lacks. */
function zeroed(kinds: string[]): [string, Settings][] {
  return Object.entries(SETTINGS).flatMap(([name, value]): [string, Settings][] => {
    if (typeof value === "number") return [[name, { ...SETTINGS, [name]: 0 }]];
    const keys = kinds.includes(name) ? Object.keys(value) : [];
    return keys.map((key) => [`${name}.${key}`, { ...SETTINGS, [name]: { ...(value as object), [key]: 0 } }]);
  });
}

async function trial(run: string, witness: Witness, queries: Query[], settings: Settings): Promise<Trial> {
  const explainer = await Explainer.open(run, { witness: () => witness, settings });
  await explainer.explain(queries[0]);
  const before = process.cpuUsage();
  const answers = await Promise.all(queries.map((query) => explainer.explain({ ...query, timeout_ms: 600_000 })));
  const { user, system } = process.cpuUsage(before);
  await explainer.close();
  return {
    distances: answers.map((answer) => (answer.found ? answer.measures.odiff : undefined)),
    changed: answers.reduce((sum, answer) => sum + (answer.found ? answer.measures.changed : 0), 0),
    calls: answers.reduce((sum, answer) => sum + answer.witness_calls, 0),
    cpuMs: (user + system) / 1000,
  };
}
