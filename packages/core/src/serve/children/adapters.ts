// The adapter that clients offer for a run, as a child asks it by way of the server.

import type { RemotePart } from "@elsewise/client";
import { columnsOf, type Frame, type Layout } from "@elsewise/gym";
import { type BatchedAdapter, checkResults } from "../../adapters/batched.ts";
import type { RunRef } from "./calls.ts";
import { parent } from "./parent.ts";

export function remoteAdapter({ name: run, offeredParts }: RunRef, layout: Layout): BatchedAdapter {
  const ask = async (part: RemotePart, frames: readonly Frame[]): Promise<unknown[]> => {
    const count = frames.length;
    const results = await parent.call("adapt", { run, part, count, observations: columnsOf(layout, frames) });
    return checkResults(part, results, count);
  };
  return Object.fromEntries(offeredParts.map((part) => [part, (frames: readonly Frame[]) => ask(part, frames)]));
}
