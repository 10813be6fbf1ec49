// Asks a new agent twice about recorded rows, before anything is said to be confirmed by it.

import { ElsewiseError, type Outputs } from "@elsewise/client";
import { actionShapeOf, type Layout, type NumericArray } from "@elsewise/gym";
import type { RunReader } from "../run/reader.ts";
import { Disagreement, faultsOf } from "./agreement.ts";
import { nearlyEqual } from "./difference.ts";
import { askAbout, type Recorded, recordedRows } from "./recorded.ts";
import type { Witness } from "./witness.ts";

/** Opens a policy that a run keeps. */
type OpenStored = (folder: string, layout: Layout, version: number) => Promise<Witness>;

/** By a witness's function, its check against each run's folder. */
const checks = new WeakMap<Witness["ask"], Map<string, Promise<void>>>();

/** Refuses a witness that is random, or that plainly disagrees with the run. It is asked only the first time. */
export function checkOnce(folder: string, witness: Witness, openStored: OpenStored): Promise<void> {
  const byFolder = checks.get(witness.ask) ?? new Map<string, Promise<void>>();
  const check =
    byFolder.get(folder) ??
    againstRecording(folder, openStored, (reader, recorded) => recorded && checkRows(witness, reader, recorded));
  checks.set(witness.ask, byFolder.set(folder, check));
  // The function may have failed for a passing reason.
  check.catch(() => byFolder.delete(folder));
  return check;
}

export function noteChecked(folder: string, { ask }: Witness): void {
  checks.set(ask, new Map([[folder, Promise.resolve()]]));
}

/**
 * Tries an agent on the run's newest rows. One large update can take the final model far from them, so if the run
 * keeps a policy that is at least as new, it is enough to agree with that.
 */
export async function againstRecording<T>(
  folder: string,
  openStored: OpenStored,
  attempt: (reader: RunReader, recorded?: Recorded) => T | Promise<T>,
): Promise<T> {
  const reader = await readerOf(folder);
  const recorded = await recordedRows(reader);
  try {
    return await attempt(reader, recorded);
  } catch (error) {
    const latest = (await reader.policies()).at(-1);
    if (!(error instanceof Disagreement) || !recorded || latest === undefined || latest < recorded.version) throw error;
    const stored = await openStored(folder, reader.layout, latest).catch(() => Promise.reject(error));
    try {
      return await attempt(reader, { ...recorded, outputs: await askAbout(stored, recorded) });
    } finally {
      await stored.close?.();
    }
  }
}

/** The reader is slow to load, and a query without an agent seldom needs it. */
export async function readerOf(folder: string): Promise<RunReader> {
  const { RunReader } = await import("../run/reader.ts");
  // Whoever reads the damaged steps for their own sake says so.
  return RunReader.open(folder, { onDamage: () => undefined });
}

async function checkRows(witness: Witness, { spec }: RunReader, recorded: Recorded): Promise<void> {
  const { count } = recorded;
  // A function may give the same arrays each time.
  const first = structuredClone(await askAbout(witness, recorded));
  const second = await askAbout(witness, recorded);
  for (const [name, values] of Object.entries(first) as [keyof Outputs, NumericArray | undefined][]) {
    if (!values || nearlyEqual(values, second[name])) continue;
    throw new ElsewiseError(
      "bad_input",
      `the agent is random: asked twice about the same ${count} steps, it gave another ${name}, so no answer could ` +
        "be confirmed. It must give its distribution and not a draw from it, with any dropout off",
    );
  }
  const faults = witness.otherPolicy
    ? []
    : faultsOf(first, recorded, spec.action_space ? actionShapeOf(spec.action_space) : {});
  if (faults.length > 0) throw new Disagreement("the agent", faults, count);
}
