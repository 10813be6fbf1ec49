// From an ONNX file's tensors to an agent's raw outputs, in the environment's units.

import type { Outputs } from "@elsewise/client";
import type { NumericArray } from "@elsewise/gym";
import { sideBySide } from "./feeds.ts";
import type { Reading, Role, Source, Squash } from "./mapping.ts";
import type { Tensors } from "./network.ts";

export function tensorsIn({ sources }: Reading): string[] {
  return [...new Set(Object.values(sources).flatMap(({ tensors }) => tensors))];
}

export function valuesOf({ tensors: names, columns }: Source, tensors: Tensors, count: number): NumericArray {
  const parts = names.flatMap((name) => [tensors.get(name) ?? new Float64Array(0)]);
  return sideBySide(parts, count, columns);
}

export function outputsOf({ sources, squash, valueUnits }: Reading, tensors: Tensors, count: number): Outputs {
  const found = Object.entries(sources).map(([role, source]) => [role, valuesOf(source, tensors, count)]);
  const { log_std: logStd, ...outputs }: Partial<Record<Role, NumericArray>> = Object.fromEntries(found);
  if (logStd) outputs.std = new Float64Array(logStd).map(Math.exp);
  if (outputs.value && valueUnits) {
    outputs.value = new Float64Array(outputs.value).map((value) => valueUnits.shift + valueUnits.scale * value);
  }
  return outputs.mean && squash ? { ...outputs, ...squashed(outputs.mean, outputs.std, squash) } : outputs;
}

/** Under a tanh, the deviation is half the width of the interval that one deviation maps to. */
function squashed(mean: NumericArray, std: NumericArray | undefined, { by, low, high }: Squash): Outputs {
  const [means, stds] = [new Float64Array(mean), std && new Float64Array(std)];
  for (let i = 0; i < means.length; i++) {
    const [least, most] = [low[i % low.length] ?? -Infinity, high[i % high.length] ?? Infinity];
    if (by === "tanh") {
      if (stds) stds[i] = (Math.tanh(means[i] + stds[i]) - Math.tanh(means[i] - stds[i])) / 2;
      means[i] = Math.tanh(means[i]);
    }
    if (by !== "clip") {
      if (stds) stds[i] *= (most - least) / 2;
      means[i] = least + ((means[i] + 1) * (most - least)) / 2;
    }
    means[i] = Math.min(most, Math.max(least, means[i]));
  }
  return { mean: means, ...(stds && { std: stds }) };
}
