// Producers that answer for their policies, as witnesses that a child can ask by way of the server.

import type { Outputs } from "@elsewise/client";
import { withDeadline } from "../../agent/deadline.ts";
import type { Witness } from "../../agent/witness.ts";
import type { RunRef } from "./calls.ts";
import { parent } from "./parent.ts";

const offers = new Map<string, Witness>();

export function noteOffer({ name: run, witness: version, team }: Pick<RunRef, "name" | "witness" | "team">): void {
  team?.forEach(noteOffer);
  if (version === null) offers.delete(run);
  else if (offers.get(run)?.version !== version) {
    // The same object for as long as the version lasts, because searches share batches by it.
    offers.set(run, {
      version,
      ask(observations, count, call) {
        const ask = (signal: AbortSignal): Promise<Outputs> =>
          parent.call("witness", { run, version, count, observations }, { signal });
        // A search brings the deadline along, and the trainer does not.
        return call?.signal ? ask(call.signal) : withDeadline(ask);
      },
    });
  }
}

export function offerFor({ name }: Pick<RunRef, "name">): () => Witness | undefined {
  return () => offers.get(name);
}
