// The agent, as it plays in a simulator. All that it knows besides the observation passes through here.

import { ElsewiseError, type Outputs } from "@elsewise/client";
import { type Columns, type Frame, frameAt, type Layout } from "@elsewise/gym";
import { actionName, outcomesOf } from "@elsewise/interestingness";
import { copyRow, type Memory, replay } from "../agent/memory.ts";
import { KeptStates } from "../agent/states.ts";
import type { Witness } from "../agent/witness.ts";
import { bounded, type Choices } from "./actions.ts";
import type { Episode } from "./episodes.ts";
import type { Override } from "./override.ts";

export interface Player {
  /** Takes over a recorded episode at that time. An agent with memory first reads `episode.frames(0, time)`. */
  join(episode: Episode, time: number, choices: Choices): Playing;
  /** The same agent as a file. A worker may run it itself, once it is seen to act as `join` does. */
  onnx?: Uint8Array;
  /** How `join` departs from that file, if it does. */
  override?: Override;
}

/** The preferred action, flat, for each of the next observations of one playthrough. */
export type Playing = (observations: Columns, count: number, masks?: Uint8Array) => Promise<Float64Array>;

const players = new WeakMap<Witness["ask"], Player>();

/** The same for the same witness, so that a worker loads its file once. */
export function playerOf(witness: Witness & { toOnnx?(): Uint8Array }, layout: Layout): Player {
  const { memory } = witness;
  const player =
    players.get(witness.ask) ??
    (memory ? { join: remembering(memory, layout) } : { join: joining(witness, layout), onnx: witness.toOnnx?.() });
  players.set(witness.ask, player);
  return player;
}

function joining(witness: Witness, layout: Layout): Player["join"] {
  return (episode, time, choices) => {
    const seen: { observations: Columns; count: number }[] = [];
    const before = async (length: number): Promise<Frame[]> => {
      const frames: Frame[] = [];
      for await (const frame of episode.frames(0, time)) frames.push(frame);
      for (const { observations, count } of seen) {
        for (let row = 0; row < count && frames.length < length; row++) frames.push(frameAt(layout, observations, row));
      }
      return frames;
    };
    let now = time;
    return async (observations, count, masks) => {
      const first = now;
      now += count;
      seen.push({ observations, count });
      const outputs = await witness.ask(observations, count, { masks, episodeOf: (row) => before(first + row) });
      return preferredOf({ ...outputs, ...(masks && { mask: masks }) }, count, choices);
    };
  };
}

function remembering(memory: Memory, layout: Layout): Player["join"] {
  // Episodes are numbered within a run, and each run's simulator has its own choices.
  const byRun = new WeakMap<Choices, KeptStates>();
  return (episode, time, choices) => {
    const kept = byRun.get(choices) ?? new KeptStates(memory, layout);
    byRun.set(choices, kept);
    const read = async (count: number): Promise<Frame[]> => {
      const frames: Frame[] = [];
      for await (const frame of episode.frames(time - count, time)) frames.push(frame);
      return frames;
    };
    let state: Float32Array | undefined;
    return async (observations, count, masks) => {
      state ??= await kept.before(episode.steps[0], time, read);
      const width = (masks?.length ?? 0) / count;
      const outputs: Outputs = {};
      [state] = await replay(
        memory,
        layout,
        [{ state, length: count, frameAt: (row) => frameAt(layout, observations, row) }],
        (stepped, row) => copyRow(stepped.outputs, [0, 1], outputs, [row, count]),
        (row) => masks?.subarray(row * width, (row + 1) * width),
      );
      return preferredOf({ ...outputs, ...(masks && { mask: masks }) }, count, choices);
    };
  };
}

/** The best legal choice of each factor, or the mean within the action's bounds. */
export function preferredOf(outputs: Outputs, count: number, choices: Choices): Float64Array {
  const outcomes = outcomesOf(outputs, count, choices.factors ? choices : {});
  const actions = new Float64Array(count * choices.size);
  for (let i = 0; i < choices.size; i++) {
    const preferred = outcomes.find(({ name }) => name === actionName(i, choices.size))?.values;
    if (!preferred) {
      const gives = Object.keys(outputs).join(", ");
      throw new ElsewiseError("bad_input", `the agent cannot play: it gives ${gives}, but no action of this space`);
    }
    if (preferred.some(Number.isNaN)) throw new ElsewiseError("bad_input", "the agent gives NaN in the simulator");
    preferred.forEach((value, row) => (actions[row * choices.size + i] = value));
  }
  return bounded(actions, choices);
}
