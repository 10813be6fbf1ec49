// The exact nearest unlike neighbour among a million frames, beside a NumPy scan that must find the same distances.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Explainer, trainRun } from "@elsewise/core";
import type { Figure } from "./figure.ts";
import { type Load, LOADS } from "./serving/loads.ts";
import { inTemporaryFolder } from "./serving/process.ts";
import { writeRun } from "./serving/runs.ts";
import { medianOf, python } from "./timing.ts";

const FRAMES = 1_000_000;
const BY = 0.25;
const SCAN = fileURLToPath(new URL("../python/scan.py", import.meta.url));

export async function run(): Promise<Figure[]> {
  return [
    await inTemporaryFolder((folder) => measure(folder, LOADS.vector)),
    await inTemporaryFolder((folder) => measure(folder, LOADS.grid)),
  ];
}

async function measure(folder: string, load: Load): Promise<Figure> {
  await writeRun(folder, load, FRAMES);
  await trainRun(folder, { effort: 0.01, memoryBudget: 2 ** 31 });
  const explainer = await Explainer.open(folder);
  const steps = Array.from({ length: 200 }, (_, i) => (104_729 * i) % FRAMES);
  const distances: (number | null)[] = [];
  const value = await medianOf(steps, async (step) => {
    const answer = await explainer.explain({
      step,
      method: "nun",
      goals: [{ outcome: "value", direction: "up", by: BY }],
    });
    distances.push(answer.found ? answer.measures.odiff : null);
  });
  await explainer.close();

  const file = join(folder, "expected.json");
  await writeFile(file, JSON.stringify({ steps, by: BY, distances }));
  const peer = { name: "NumPy scan", value: Number((await python([SCAN, join(folder, "steps"), file])).stdout) };
  return { name: `nun, ${load.name}, one query, library`, value, unit: "ms", peer };
}
