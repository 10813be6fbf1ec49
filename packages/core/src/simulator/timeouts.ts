// How long a simulator may be silent before it is taken to hang.

import { ElsewiseError } from "@elsewise/client";

export const STEP_TIMEOUT_MS = 30_000;
/** Importing an environment's libraries can take much longer than a step. */
export const START_TIMEOUT_MS = 120_000;

/** `ELSEWISE_SIMULATOR_TIMEOUT`, in seconds, replaces the limit for a step, and that for a start if it is longer. */
export function timeoutMs(usual: number): number {
  const given = process.env.ELSEWISE_SIMULATOR_TIMEOUT;
  if (!given) return usual;
  if (!(Number(given) > 0 && Number(given) < 1e6)) {
    throw new ElsewiseError("bad_input", `ELSEWISE_SIMULATOR_TIMEOUT must be a number of seconds, but is "${given}"`);
  }
  return Math.max(1000 * Number(given), usual === STEP_TIMEOUT_MS ? 0 : usual);
}
