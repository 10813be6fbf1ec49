// Players that act as an agent does, except where a rule holds.

import { corrected, type Correction } from "../../simulator/override.ts";
import type { Player } from "../../simulator/player.ts";
import type { Features } from "./features.ts";
import { holds, type Rule } from "./rule.ts";

/** A change to a policy: where the rule holds, its action is corrected. */
export interface Patch {
  rule: Rule;
  correction: Correction;
}

export function patchedPlayer(player: Player, { rule, correction }: Patch, features: Features): Player {
  const join: Player["join"] = (episode, time, choices) => {
    const playing = player.join(episode, time, choices);
    return async (observations, count, masks) => {
      const [actions, table] = [await playing(observations, count, masks), features.read(observations, count)];
      const width = (masks?.length ?? 0) / count;
      for (let row = 0, at = correction.dimension; row < count; row++, at += choices.size) {
        if (holds(rule, table, row))
          actions[at] = corrected(actions[at], correction, choices, masks?.subarray(row * width, (row + 1) * width));
      }
      return actions;
    };
  };
  const finite = (bound: number): number | null => (Number.isFinite(bound) ? bound : null);
  const bounds = rule.flatMap(({ feature, low, high }) => {
    const { element } = features.list[feature];
    return element ? [{ ...element, low: finite(low), high: finite(high) }] : [];
  });
  return bounds.length === rule.length ? { join, onnx: player.onnx, override: { bounds, correction } } : { join };
}

/** Both see every observation, so that one with memory keeps it. */
export function mixedPlayer(player: Player, within: Player, rule: Rule, features: Features): Player {
  return {
    join(episode, time, choices) {
      const both = [player, within].map((one) => one.join(episode, time, choices));
      return async (observations, count, masks) => {
        const [actions, others] = await Promise.all(both.map((playing) => playing(observations, count, masks)));
        const table = features.read(observations, count);
        return actions.map((own, i) => (holds(rule, table, Math.floor(i / choices.size)) ? others[i] : own));
      };
    },
  };
}
