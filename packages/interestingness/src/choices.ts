// Summaries of a discrete policy, for each row and factor, over the legal actions only.

export type ScoreKind = "probs" | "logits";

/** Each array is rows × factors. */
export interface Choices {
  /** 1 − 2·H(p)/ln n, and 1 when n = 1. */
  confidence: Float64Array;
  /** max p − min p. */
  spread: Float64Array;
  /** The position of the preferred action within its factor. */
  best: Float64Array;
  /** The largest and smallest legal score. */
  highest: Float64Array;
  lowest: Float64Array;
}

/** Frameworks write −1e8 or less in place of −∞ for a masked logit. */
const MASKED_LOGIT = -1e7;

export function isLegal(score: number, kind: ScoreKind, mask: number | undefined): boolean {
  return mask !== 0 && !(kind === "logits" && score <= MASKED_LOGIT);
}

export function summariseChoices(
  scores: ArrayLike<number>,
  kind: ScoreKind,
  factors: readonly number[],
  rows: number,
  mask?: ArrayLike<number>,
): Choices {
  const column = (): Float64Array => new Float64Array(rows * factors.length).fill(NaN);
  const choices = { confidence: column(), spread: column(), best: column(), highest: column(), lowest: column() };
  for (let slot = 0, start = 0; slot < rows * factors.length; start += factors[slot++ % factors.length]) {
    const end = start + factors[slot % factors.length];
    // Plain declarations: destructuring would make an array for each of a million rows.
    let legal = 0;
    let best = 0;
    let highest = -Infinity;
    let lowest = Infinity;
    for (let i = start; i < end; i++) {
      if (!isLegal(scores[i], kind, mask?.[i])) continue;
      legal++;
      if (scores[i] > highest) best = i - start;
      highest = Math.max(highest, scores[i]);
      lowest = Math.min(lowest, scores[i]);
    }
    if (!Number.isFinite(highest - lowest) || (kind === "probs" && (lowest < 0 || highest === 0))) continue;

    // With unnormalised weights w and their sum Z: H = ln Z − Σ w·ln w / Z.
    let total = 0;
    let weightedLog = 0;
    for (let i = start; i < end; i++) {
      if (!isLegal(scores[i], kind, mask?.[i])) continue;
      const weight = kind === "probs" ? scores[i] : Math.exp(scores[i] - highest);
      total += weight;
      if (weight > 0) weightedLog += weight * (kind === "probs" ? Math.log(weight) : scores[i] - highest);
    }
    const entropy = Math.log(total) - weightedLog / total;
    choices.confidence[slot] = legal === 1 ? 1 : Math.max(-1, Math.min(1, 1 - (2 * entropy) / Math.log(legal)));
    choices.spread[slot] = (kind === "probs" ? highest - lowest : 1 - Math.exp(lowest - highest)) / total;
    choices.best[slot] = best;
    choices.highest[slot] = highest;
    choices.lowest[slot] = lowest;
  }
  return choices;
}
