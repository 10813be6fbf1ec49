// Snapshots of format 1. Their networks and rules are no longer ours, so a new model is fitted in their place.
// All of that can be had again from the run, but for the outcomes that an agent from outside the run gave.

import type { Cases } from "../library/library.ts";
import type { OutcomeSchema } from "../library/outcomes.ts";
import { OutdatedSnapshot, readSnapshot } from "./snapshot.ts";

/** The outcomes of some steps, rising. */
export type KnownOutcomes = Pick<Cases, "steps" | "y" | "schema">;

interface FirstFormat {
  cases: { steps: Float64Array; labels: Float64Array; schema: OutcomeSchema; policies?: Uint32Array };
}

/** Undefined unless the run's snapshot is of format 1, and an agent from outside the run labelled it. */
export async function inheritedOutcomes(folder: string): Promise<KnownOutcomes | undefined> {
  const outdated = await readSnapshot(folder).catch((error: unknown) => error);
  if (!(outdated instanceof OutdatedSnapshot)) return undefined;
  const { steps, labels, schema, policies } = (outdated.stored as FirstFormat).cases;
  return policies ? undefined : { steps, y: labels, schema };
}
