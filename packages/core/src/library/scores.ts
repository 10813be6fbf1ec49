// The score of each choice of a discrete action, as a row of outcomes holds it, and which choices are legal.

import type { Outputs } from "@elsewise/client";
import { isLegal, summariseChoices } from "@elsewise/interestingness";

export type ScoreName = "probs" | "logits" | "q";

/** An action this far below the best in log-probability is as good as ruled out. */
const SCORE_FLOOR = 16;

/** Some frameworks record no mask, and write a huge negative logit or Q-value for each illegal action. */
export function maskIn({ mask, logits, q, mean }: Outputs): Outputs["mask"] {
  const scores = mean ? undefined : (logits ?? q);
  if (!scores?.some((score) => !isLegal(score, "logits", undefined))) return mask;
  return new Uint8Array(scores.length).map((_, i) => Number(isLegal(scores[i], "logits", mask?.[i])));
}

/** Log-probabilities, or Q-values, less their mean. */
export function writeScores(
  outputs: Outputs,
  kind: ScoreName,
  offset: number,
  n: number,
  rows: number,
  y: Float64Array,
  column: number,
  { width, illegalGap }: { width: number; illegalGap?: number },
): void {
  const { [kind]: source = [], mask } = outputs;
  const stride = source.length / rows;
  const [scores, legals] = [new Float64Array(n), new Uint8Array(n)];
  for (let row = 0; row < rows; row++) {
    let [highest, lowest, sum] = [-Infinity, Infinity, 0];
    for (let i = 0, at = row * stride + offset; i < n; i++, at++) {
      const legal = isLegal(source[at], kind === "probs" ? "probs" : "logits", mask?.[at]);
      scores[i] = !legal ? -Infinity : kind === "probs" ? Math.log(source[at]) : source[at];
      legals[i] = Number(legal);
      highest = Math.max(highest, scores[i]);
      if (legal) lowest = Math.min(lowest, scores[i]);
    }
    const floor = kind === "q" ? lowest : Math.max(lowest, highest - SCORE_FLOOR);
    const illegal = floor - (illegalGap ?? (highest - floor || 1));
    for (let i = 0; i < n; i++) sum += scores[i] = legals[i] ? Math.max(scores[i], floor) : illegal;
    for (let i = 0; i < n; i++) y[row * width + column + i] = Number.isFinite(sum) ? scores[i] - sum / n : NaN;
  }
}

/**
 * The usual distance between a row's best and worst legal scores. A fixed gap would drown the scores of a young
 * policy, which differ by thousandths.
 */
export function illegalGapOf(
  outputs: Outputs,
  kind: ScoreName,
  factors: readonly number[],
  rows: number,
): number | undefined {
  const { [kind]: scores = [], mean } = outputs;
  const mask = maskIn(outputs);
  if (mean || !mask?.includes(0)) return undefined;
  const { highest, lowest } = summariseChoices(scores, kind === "probs" ? "probs" : "logits", factors, rows, mask);
  const spreads = highest.map((high, i) => (kind === "probs" ? Math.log(high / lowest[i]) : high - lowest[i]));
  const some = spreads
    .filter((spread) => spread > 0)
    .map((spread) => (kind === "q" ? spread : Math.min(spread, SCORE_FLOOR)));
  return some.reduce((a, b) => a + b, 0) / some.length || 1;
}
