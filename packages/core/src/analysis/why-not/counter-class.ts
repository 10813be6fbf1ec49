// The action to ask about when the user names none: that of the nearest frame where the agent chose otherwise.

import type { Frame, Layout } from "@elsewise/gym";
import type { Example } from "./sample.ts";

export type CounterClass = (frame: Frame, factor: number, taken: number) => number | undefined;

export function counterClassOf({ leaves, size }: Layout, examples: readonly Example[]): CounterClass {
  // odiff, over only the elements that vary: a category that differs costs 1, and a number its share of the range.
  const varying: { index: number; weight: number }[] = [];
  const [low, high] = [new Float64Array(size).fill(Infinity), new Float64Array(size).fill(-Infinity)];
  for (const { frame } of examples) {
    for (let i = 0; i < size; i++) {
      low[i] = Math.min(low[i], frame[i]);
      high[i] = Math.max(high[i], frame[i]);
    }
  }
  for (const { features, grid, offset } of leaves) {
    features.forEach(({ categorical }, feature) => {
      for (let cell = 0; cell < (grid ? grid.height * grid.width : 1); cell++) {
        const index = offset + (grid ? grid.layerOffsets[feature] + cell * grid.cellStride : feature);
        if (high[index] > low[index]) varying.push({ index, weight: categorical ? 1 : 1 / (high[index] - low[index]) });
      }
    });
  }
  const [indices, weights] = [Int32Array.from(varying, (v) => v.index), Float64Array.from(varying, (v) => v.weight)];

  return (frame, factor, taken) => {
    let [nearest, action]: [number, number | undefined] = [Infinity, undefined];
    for (const { frame: other, actions } of examples) {
      if (actions[factor] === taken) continue;
      let distance = 0;
      for (let i = 0; i < indices.length && distance < nearest; i++) {
        distance += Math.min(1, Math.abs(frame[indices[i]] - other[indices[i]]) * weights[i] || 0);
      }
      if (distance < nearest) [nearest, action] = [distance, actions[factor]];
    }
    return action;
  };
}
