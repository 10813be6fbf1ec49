// The agent, as it plays in a simulator. All that it knows besides the observation passes through here.

import { ElsewiseError } from "@elsewise/client";
import type { Columns } from "@elsewise/gym";
import { actionName, outcomesOf } from "@elsewise/interestingness";
import type { Witness } from "../agent/witness.ts";
import type { Choices } from "./actions.ts";
import type { Episode } from "./episodes.ts";

export interface Player {
  /** Takes over a recorded episode at that time. An agent with memory first reads `episode.frames(0, time)`. */
  join(episode: Episode, time: number, choices: Choices): Playing;
  /** The same agent as a file. A worker may run it itself, once it is seen to act as `join` does. */
  onnx?: Uint8Array;
}

/** The preferred action, flat, for each of the next observations of one playthrough. */
export type Playing = (observations: Columns, count: number, masks?: Uint8Array) => Promise<Float64Array>;

export function playerOf(witness: Witness, onnx?: Uint8Array): Player {
  return {
    onnx,
    join: (_episode, _time, choices) => async (observations, count, masks) => {
      const outputs = { ...(await witness.ask(observations, count)), ...(masks && { mask: masks }) };
      const outcomes = outcomesOf(outputs, count, choices.factors ? choices : {});
      const actions = new Float64Array(count * choices.size);
      for (let i = 0; i < choices.size; i++) {
        const preferred = outcomes.find(({ name }) => name === actionName(i, choices.size))?.values;
        if (!preferred) {
          const gives = Object.keys(outputs).join(", ");
          throw new ElsewiseError("bad_input", `the agent cannot play: it gives ${gives}, but no action of this space`);
        }
        if (preferred.some(Number.isNaN)) throw new ElsewiseError("bad_input", "the agent gives NaN in the simulator");
        const [low, high] = choices.factors ? [-Infinity, Infinity] : [choices.low[i], choices.high[i]];
        preferred.forEach((value, row) => (actions[row * choices.size + i] = Math.min(high, Math.max(low, value))));
      }
      return actions;
    },
  };
}
