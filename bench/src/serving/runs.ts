// Finished runs of made-up steps.

import { RunWriter } from "@elsewise/core/run";
import type { Load } from "./loads.ts";

/** The seed of each batch is its first step. */
export async function writeRun(folder: string, load: Load, steps: number): Promise<void> {
  const writer = await RunWriter.open(folder, load.spec);
  const rows = 10 * load.rows;
  for (let first = 0; first < steps; first += rows) {
    const batch = load.batch(first, Math.min(rows, steps - first));
    await writer.append({ ...batch, episodes: batch.episodes.map((episode) => first + episode) });
  }
  await writer.close();
}
