// Ties a finding to its run. Its steps are only numbers, which any other run has too.

import { createHash } from "node:crypto";
import type { RunReader } from "../run/reader.ts";
import { observationsAt } from "./recording.ts";

/** A hash of the observations at those steps. */
export async function fingerprintOf(reader: RunReader, steps: readonly number[]): Promise<string> {
  const hash = createHash("sha256");
  // One at a time, so that the steps between them are not read.
  for (const step of steps.filter((one) => one < reader.count)) {
    for (const column of await observationsAt(reader, [step])) hash.update(column);
  }
  return hash.digest("hex").slice(0, 16);
}
