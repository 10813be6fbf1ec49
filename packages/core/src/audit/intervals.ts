// Means with their 95% intervals. Steps of one episode are not independent, so each value should be an episode's.

import type { Measure } from "@elsewise/client";

export interface Estimate {
  value: number;
  interval: [number, number];
  episodes: number;
}

/** Student's interval. With fewer than two values it is unbounded. */
export function meanOf(values: readonly number[]): Estimate {
  const n = values.length;
  const value = values.reduce((sum, one) => sum + one, 0) / Math.max(1, n);
  const variance = values.reduce((sum, one) => sum + (one - value) ** 2, 0) / (n - 1);
  const half = n < 2 ? Infinity : studentQuantile(n - 1) * Math.sqrt(variance / n);
  return { value, interval: [value - half, value + half], episodes: n };
}

/** JSON has no infinity, so an unbounded interval is left out. */
export function measureOf(name: string, { value, interval, episodes }: Estimate): Measure {
  return { name, value, ...(interval.every(Number.isFinite) && { interval }), episodes };
}

/** Stretches of episodes are not passed off as episodes. */
export function measureOver({ areEpisodes }: { areEpisodes: boolean }, name: string, estimate: Estimate): Measure {
  return { ...measureOf(name, estimate), ...(!areEpisodes && { episodes: undefined }) };
}

/** NaN of none. */
export function medianOf(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The 97.5% quantile of t, by Fisher's expansion around the normal's. It is within 1% from 3 degrees of freedom. */
function studentQuantile(freedom: number): number {
  if (freedom < 3) return freedom === 1 ? 12.706 : 4.303;
  return 1.96 + 2.372 / freedom + 2.823 / freedom ** 2 + 2.556 / freedom ** 3;
}
