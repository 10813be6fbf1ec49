// The agent, as a search asks it: about a batch of frames, each in its context, and with a deadline.

import { ARRAYS, type Columns, type Frame, type Layout } from "@elsewise/gym";
import { batched, type FrameList, joined } from "../library/batched.ts";
import { masksOf, outcomeRowsOf, type OutcomeSchema } from "../library/outcomes.ts";
import { withDeadline } from "./deadline.ts";
import type { Witness } from "./witness.ts";

export interface Agent {
  /** The policy version that it is, or null for an agent from outside the run. */
  version: number | null;
  /** Its source, which can also play in a simulator. */
  witness: Witness;
  /** A row of outcomes for each frame, with NaN for those that it does not give. Concurrent searches share each call. */
  ask(frames: FrameList, contextOf: (index: number) => Context): Promise<Float64Array>;
}

/** What an agent knows besides the observation that it is asked about. */
export interface Context {
  /** The observations of the episode so far, oldest first. */
  episode(): Promise<Frame[]>;
  /** The actions that are legal for this observation, if the agent has masks. */
  mask?: ArrayLike<number>;
}

interface Request extends FrameList {
  contextOf(index: number): Context;
}

export function agentOf(witness: Witness, layout: Layout, schema: OutcomeSchema): Agent {
  const askAll = batched(async (requests: Request[]) => {
    const { starts, ...frames } = joined(requests);
    const columns = columnsFrom(layout, frames);
    const contexts = requests.flatMap(({ count, contextOf }) => Array.from({ length: count }, (_, i) => contextOf(i)));
    const masks = masksOf(schema, frames.count, (row) => contexts[row].mask);
    const ask = async (signal?: AbortSignal): Promise<Float64Array> => {
      const outputs = await witness.ask(columns, frames.count, {
        signal,
        masks,
        episodeOf: (row) => contexts[row].episode(),
      });
      return outcomeRowsOf(schema, { mask: masks, ...outputs }, {}, frames.count);
    };
    // Nothing may stand in for an agent that the user named, so it is waited for, and its errors are the user's to see.
    const y = await (witness.version === null ? ask() : withDeadline(ask));
    return requests.map((_, i) => y.subarray(starts[i] * schema.width, starts[i + 1] * schema.width));
  });
  return { version: witness.version, witness, ask: (frames, contextOf) => askAll({ ...frames, contextOf }) };
}

function columnsFrom({ leaves }: Layout, { count, frameAt }: FrameList): Columns {
  const columns = leaves.map(({ dtype, size }) => new ARRAYS[dtype](count * size));
  for (let row = 0; row < count; row++) {
    const frame = frameAt(row);
    leaves.forEach(({ offset, size }, leaf) => {
      for (let i = 0; i < size; i++) columns[leaf][row * size + i] = frame[offset + i];
    });
  }
  return columns;
}
