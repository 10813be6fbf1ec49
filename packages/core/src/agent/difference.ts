// Measures of how two tables of numbers differ. Each has its rows one after another.

import type { NumericArray } from "@elsewise/gym";

export interface Difference {
  /** The root-mean-square difference. */
  rms: number;
  /** That, over the larger of the two tables' deviations from their column means. */
  error: number;
  /** That, over the larger of their root-mean-square sizes. */
  share: number;
  /** The part of it that noise around the first table would not explain: an offset, or a slope other than one. */
  systematic: number;
  /** The second table's deviation. */
  spread: number;
  correlation: number;
  /** For each column, the line that gives the second table from the first, if one does so all but exactly. */
  lines?: { scale: number; shift: number }[];
}

/** Float32 results vary by this share with the batch and the kernel. */
const ROUNDING = 1e-3;
/** The share of the variance that an exact line may leave. */
const EXACT = 1e-5;

export function differenceOf(a: NumericArray, b: NumericArray, rows: number): Difference {
  const width = b.length / rows;
  const columns = Array.from({ length: width }, (_, column) => momentsOf(a, b, column, width));
  const mean = (of: (moments: Moments) => number): number => columns.reduce((sum, c) => sum + of(c), 0) / width;
  const [varianceA, varianceB] = [mean((c) => c.varianceA), mean((c) => c.varianceB)];
  const size = Math.sqrt(Math.max(varianceA + mean((c) => c.meanA ** 2), varianceB + mean((c) => c.meanB ** 2)));
  const found = a.length === b.length ? Math.sqrt(mean((c) => c.squaredError)) : NaN;
  if (!Number.isFinite(found)) {
    return { rms: Infinity, error: Infinity, share: Infinity, systematic: Infinity, spread: 1, correlation: 0 };
  }
  const lines = columns.map(({ meanA, meanB, covariance, varianceA: variance }) => ({
    scale: covariance / variance,
    shift: meanB - (meanA * covariance) / variance,
  }));
  const exact = columns.every((c) => c.covariance > 0 && c.covariance ** 2 > (1 - EXACT) * c.varianceA * c.varianceB);
  const bias = (c: Moments): number =>
    (c.meanA - c.meanB) ** 2 + ((c.covariance - c.varianceA) ** 2 / c.varianceA || 0);
  return {
    rms: found,
    error: found / Math.max(Math.sqrt(Math.max(varianceA, varianceB)), ROUNDING * size) || 0,
    share: found / size || 0,
    systematic: Math.sqrt(mean(bias)),
    spread: Math.sqrt(varianceB),
    correlation: mean((c) => c.covariance) / Math.sqrt(varianceA * varianceB) || 0,
    ...(exact && rows > 8 && { lines }),
  };
}

/** The same but for rounding, with NaN and infinities in the same places. */
export function nearlyEqual(a: NumericArray | undefined, b: NumericArray | undefined): boolean {
  if (!a || !b || a.length !== b.length) return false;
  const near = (x: number, y: number): boolean =>
    Math.abs(x - y) <= ROUNDING * Math.max(0.01, Math.abs(x), Math.abs(y));
  return a.every((x, i) => Object.is(x, b[i]) || (Number.isFinite(x - b[i]) && near(x, b[i])));
}

type Moments = Record<"meanA" | "meanB" | "varianceA" | "varianceB" | "covariance" | "squaredError", number>;

function momentsOf(a: NumericArray, b: NumericArray, column: number, width: number): Moments {
  const mean = (of: (x: number, y: number) => number): number => {
    let sum = 0;
    for (let i = column; i < b.length; i += width) sum += of(a[i], b[i]);
    return (sum * width) / b.length;
  };
  const [meanA, meanB] = [mean((x) => x), mean((_, y) => y)];
  return {
    meanA,
    meanB,
    varianceA: mean((x) => (x - meanA) ** 2),
    varianceB: mean((_, y) => (y - meanB) ** 2),
    covariance: mean((x, y) => (x - meanA) * (y - meanB)),
    squaredError: mean((x, y) => (x - y) ** 2),
  };
}
