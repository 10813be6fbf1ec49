// From an agent's outputs to its actions. A choice is a position within a factor of the action space, from 0.

import type { Outputs } from "@elsewise/client";
import type { Random } from "@elsewise/gym";

/**
 * One choice for each factor of each row: drawn from the policy's distribution, or else the best Q, with a random
 * legal choice in its place for the share `exploration` of the time.
 */
export function choose(outputs: Outputs, factors: number[], random: Random, exploration = 0): number[][] {
  const { logits, probs, q, mask } = outputs;
  const scores = logits ?? (probs ? Array.from(probs, Math.log) : (q ?? []));
  const rows: number[][] = [];
  for (let at = 0; at < scores.length;) {
    const row = factors.map((size) => {
      const explores = !logits && !probs && random.uniform() < exploration;
      let [choice, best] = [0, -Infinity];
      for (let i = 0; i < size; i++, at++) {
        // The largest logit after Gumbel noise is a draw from the softmax.
        const noise = logits || probs || explores ? -Math.log(-Math.log(random.uniform())) : 0;
        const score = explores ? noise : scores[at] + noise;
        if (score > best && mask?.[at] !== 0) [choice, best] = [i, score];
      }
      return choice;
    });
    rows.push(row);
  }
  return rows;
}

/** Writes each row as ones at its choices, with the factors side by side. */
export function markChoices(table: Float32Array, firstRow: number, rows: number[][], factors: number[]): void {
  let at = firstRow * widthOfChoices(factors);
  for (const row of rows) {
    factors.forEach((size, factor) => {
      table.fill(0, at, at + size)[at + row[factor]] = 1;
      at += size;
    });
  }
}

export function widthOfChoices(factors: number[]): number {
  return factors.reduce((sum, size) => sum + size, 0);
}
