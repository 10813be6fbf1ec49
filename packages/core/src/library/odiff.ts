// odiff: one for each categorical element that differs, plus |a − b| / recorded range for each numeric one.

import type { Frame, Layout } from "@elsewise/gym";
import { featuresOf, type Profile } from "./profile.ts";

/** For each element of a frame: one over its recorded range, or zero if it is categorical. */
export type Metric = Float64Array;

export function metricOf(layout: Layout, profile: Profile): Metric {
  const metric = new Float64Array(layout.size);
  layout.leaves.forEach((leaf, i) => {
    featuresOf(layout, leaf).forEach((feature, j) => {
      const { low, high } = profile[i][feature];
      metric[leaf.offset + j] = leaf.features[feature].categorical ? 0 : 1 / (high - low || 1);
    });
  });
  return metric;
}

/** One element's share of odiff, where `weight` is its entry in the metric. */
export function apart(weight: number, a: number, b: number): number {
  return weight === 0 ? Number(a !== b) : weight * Math.abs(a - b);
}

export function odiff(metric: Metric, a: Frame, b: Frame): number {
  let sum = 0;
  for (let i = 0; i < metric.length; i++) sum += apart(metric[i], a[i], b[i]);
  return sum;
}

/** NaN equals itself here: a missing value that stays missing has not changed. */
export function differ(a: number, b: number): boolean {
  return a !== b && !Object.is(a, b);
}

/** Distances are exact up to this rounding. */
export const NEGLIGIBLE = 1e-9;
