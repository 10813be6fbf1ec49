// How the commands grow with a run: each size of observation at the usual number of steps, and at ten times that.

import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Figure } from "./figure.ts";
import { LOADS } from "./serving/loads.ts";
import { inTemporaryFolder } from "./serving/process.ts";
import { writeRun } from "./serving/runs.ts";
import { elsewise, milliseconds } from "./timing.ts";

const SIZES = [
  { load: LOADS.vector, usual: 100_000, queries: 200 },
  { load: LOADS.grid, usual: 100_000, queries: 200 },
  { load: LOADS.image, usual: 2000, queries: 10 },
];

export async function run(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const { load, usual, queries } of SIZES) {
    for (const steps of [usual, 10 * usual]) {
      await inTemporaryFolder(async (folder) => {
        const [run, file] = [join(folder, "run"), join(folder, "queries.jsonl")];
        const goalOf = (i: number): object => ({ outcome: "value", direction: i % 2 ? "up" : "down", by: 0.2 });
        const lines = Array.from({ length: queries }, (_, i) =>
          JSON.stringify({ step: (7919 * i) % steps, goals: [goalOf(i)] }),
        );
        await Promise.all([writeRun(run, load, steps), writeFile(file, lines.join("\n"))]);
        for (const [name, ...args] of [
          ["train", "train", run],
          ["explain, one query", "explain", run, "--step", "0", "--outcome", "value", "--up", "0.2"],
          [`explain, ${queries} queries`, "explain", run, "--queries", file],
          ["highlights", "highlights", run],
        ]) {
          const value = (await milliseconds(() => elsewise(...args))) / 1000;
          figures.push({ name: `${load.name}, ${steps.toLocaleString("en")} steps: ${name}`, value, unit: "s" });
        }
      });
    }
  }
  return figures;
}
