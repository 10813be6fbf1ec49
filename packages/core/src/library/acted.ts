// What really happened at each step: which policy took it, and what that policy chose.

import type { RunSpec, Steps } from "@elsewise/client";
import { actionShapeOf } from "@elsewise/gym";
import { outcomesOf } from "@elsewise/interestingness";

export interface Acted {
  policies: Uint32Array;
  /** Rows × the action's factors or dimensions. */
  choices: Float32Array;
}

/** The action that each row's outputs prefer or, where it has none, the one that was taken. NaN if it has neither. */
export function choicesIn({ action_space: space }: RunSpec, { outputs, actions, count }: Steps): Float32Array {
  const { logits, probs, q, mean, mask } = outputs;
  const { factors, starts } = space ? actionShapeOf(space) : {};
  const outcomes = outcomesOf({ logits, probs, q, mean, mask }, count, { factors, starts });
  const preferred = outcomes.filter(({ name }) => name.startsWith("action"));
  const taken = (actions?.length ?? 0) / count;
  const width = preferred.length || taken;
  return new Float32Array(count * width).map((_, at) => {
    const choice = preferred[at % width]?.values[Math.floor(at / width)] ?? NaN;
    return Number.isNaN(choice) && actions && width === taken ? actions[at] : choice;
  });
}
