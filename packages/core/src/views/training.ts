// The model's training history, thinned to what a chart can show.

import { createReadStream, existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { TrainingProgress } from "@elsewise/client";

const MOST_REPORTS = 1000;

export async function historyOf(folder: string): Promise<TrainingProgress[]> {
  const path = join(folder, "model", "history.jsonl");
  let [plain, snapshots, updates] = [new Thinned(), new Thinned(), 0];
  for await (const line of existsSync(path) ? createInterface(createReadStream(path)) : []) {
    try {
      const report: TrainingProgress = JSON.parse(line);
      // A model that was fitted afresh counts from the start again, and the one before it is gone.
      if (report.updates < updates) [plain, snapshots] = [new Thinned(), new Thinned()];
      updates = report.updates;
      (report.snapshot ? snapshots : plain).add(report);
    } catch {
      // The trainer is writing this line, or was killed while it did.
    }
  }
  return [...plain.all(), ...snapshots.all()].sort((a, b) => a.updates - b.updates);
}

/** Keeps every nth report and the last, doubling n as needed. */
class Thinned {
  #kept: TrainingProgress[] = [];
  #last: TrainingProgress[] = [];
  #seen = 0;
  #every = 1;

  add(report: TrainingProgress): void {
    this.#last = [report];
    if (this.#seen++ % this.#every === 0 && this.#kept.push(report) >= MOST_REPORTS) {
      this.#kept = this.#kept.filter((_, i) => i % 2 === 0);
      this.#every *= 2;
    }
  }

  all(): Set<TrainingProgress> {
    return new Set([...this.#kept, ...this.#last]);
  }
}
