// How the action mask may have stood in the way of an answer.

import { actionName } from "@elsewise/interestingness";
import type { Problem } from "../search/problem.ts";
import type { Mask, MaskedAgent } from "../world/masks/masks.ts";

/** `mask` is that of the query's observation. */
export function maskReasons({ goals, library }: Problem, mask: Mask | undefined, agent?: MaskedAgent): string[] {
  const { factors = [] } = library.schema.context;
  const reasons = goals.conditions.flatMap(({ goal: { to }, outcome: { name, classes = [], labels, custom } }) => {
    const factor = factors.findIndex((_, i) => !custom && name === actionName(i, factors.length));
    if (to === undefined || factor < 0) return [];
    const at = factors.slice(0, factor).reduce((a, b) => a + b, classes.indexOf(Number(to)));
    return mask?.[at] === 0 ? [`${labels?.[to] ?? to} is not legal here`] : [];
  });
  if (agent?.withholds) {
    reasons.push(
      "the recording bears out no rule for the action mask, so what it may depend on was changed only to recorded " +
        "observations (a mask function lifts this)",
    );
  }
  return reasons;
}
