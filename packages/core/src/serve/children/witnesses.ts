// Producers that answer for their policies, as witnesses that a child can ask by way of the server.

import type { Stepped } from "@elsewise/client";
import { withDeadline } from "../../agent/deadline.ts";
import type { Witness } from "../../agent/witness.ts";
import type { RunRef, Testimony, WitnessCall } from "./calls.ts";
import { parent } from "./parent.ts";

const offers = new Map<string, Witness>();

export function noteOffer({ name, witness, memory, team }: Pick<RunRef, "name" | "witness" | "memory" | "team">): void {
  team?.forEach(noteOffer);
  if (witness === null) offers.delete(name);
  // The same object for as long as the version lasts, because searches share batches and states by it.
  else if (offers.get(name)?.version !== witness) offers.set(name, remoteWitness(name, witness, memory));
}

function remoteWitness(run: string, version: number, size?: number): Witness {
  const call = (request: Omit<WitnessCall, "version">, deadline?: AbortSignal): Promise<Testimony> => {
    const ask = (signal: AbortSignal): Promise<Testimony> =>
      parent.call("witness", { run, version, ...request }, { signal });
    // A search brings the deadline along. The trainer does not, and nor does the replay of an episode.
    return deadline ? ask(deadline) : withDeadline(ask);
  };
  return {
    version,
    async ask(observations, count, given) {
      const states = size === undefined ? undefined : (given?.states ?? new Float32Array(count * size));
      return (await call({ count, observations, ...(states && { states }) }, given?.signal)).outputs;
    },
    memory:
      size === undefined
        ? undefined
        : { size, step: (observations, count, states) => call({ count, observations, states }) as Promise<Stepped> },
  };
}

export function offerFor({ name }: Pick<RunRef, "name">): () => Witness | undefined {
  return () => offers.get(name);
}
