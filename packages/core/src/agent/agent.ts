// The agent, as a search asks it: about a batch of frames, each in its context, and with a deadline.

import type { Frame, Layout } from "@elsewise/gym";
import { batched, type FrameList, joined } from "../library/batched.ts";
import { columnsFrom } from "../library/columns.ts";
import type { Past } from "../library/edit.ts";
import { masksOf, outcomeRowsOf, type OutcomeSchema } from "../library/outcomes.ts";
import type { RunReader } from "../run/reader.ts";
import { withDeadline } from "./deadline.ts";
import { type Memory, replay, sequenceOf, stacked } from "./memory.ts";
import { recollectionOf } from "./recollection.ts";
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
  /** The step of the run that it stands at. Without one, an agent with memory is at the start of an episode. */
  step?: number;
  /** What an agent with memory has seen, if not the steps before that one. */
  past?: Past;
  /** The actions that are legal for this observation, if the agent has masks. */
  mask?: ArrayLike<number>;
}

interface Request extends FrameList {
  contextOf(index: number): Context;
}

/** `reader` opens the run that the contexts' steps belong to. */
export function agentOf(
  witness: Witness,
  layout: Layout,
  schema: OutcomeSchema,
  reader?: () => Promise<RunReader>,
): Agent {
  const askAll = batched(async (requests: Request[]) => {
    const { starts, ...frames } = joined(requests);
    const columns = columnsFrom(layout, requests);
    const contexts = requests.flatMap(({ count, contextOf }) => Array.from({ length: count }, (_, i) => contextOf(i)));
    const masks = masksOf(schema, frames.count, (row) => contexts[row].mask);
    const states = witness.memory && (await statesIn(contexts, witness.memory, layout, await reader?.()));
    const ask = async (signal?: AbortSignal): Promise<Float64Array> => {
      const outputs = await witness.ask(columns, frames.count, {
        signal,
        masks,
        states,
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

async function statesIn(
  contexts: Context[],
  memory: Memory,
  layout: Layout,
  reader?: RunReader,
): Promise<Float32Array> {
  const recollection = reader && recollectionOf(memory, reader);
  const sequences = [];
  for (const context of contexts) {
    const { step, back, frames }: Past = context.past ?? { step: context.step, back: 0, frames: () => [] };
    const state = step === undefined ? undefined : await recollection?.before(step, back);
    sequences.push(sequenceOf(state ?? new Float32Array(memory.size), await frames()));
  }
  return stacked(await replay(memory, layout, sequences));
}
