// Value, confidence, riskiness and action, from whichever outputs an agent has.

import { type Choices, isLegal, summariseChoices } from "./choices.ts";
import type { AgentOutputs, Outcome, OutcomeContext } from "./outputs.ts";

const SQRT_2_PI_E = Math.sqrt(2 * Math.PI * Math.E);

/** An outcome that the outputs do not allow is absent. */
export function outcomesOf(outputs: AgentOutputs, rows: number, context: OutcomeContext = {}): Outcome[] {
  const { value, q, mean, std, mask, action } = outputs;
  const outcomes: Outcome[] = [];
  const add = (name: string, at: (row: number) => number, traits: Partial<Outcome> = {}): void => {
    const values = new Float64Array(rows);
    for (let row = 0; row < rows; row++) {
      const outcome = at(row);
      values[row] = Number.isFinite(outcome) ? outcome : NaN;
    }
    outcomes.push({ name, categorical: false, ...traits, values });
  };
  const summarise = (name: "probs" | "logits" | "q"): Choices | undefined => {
    const scores = outputs[name];
    if (!scores) return undefined;
    const factors = factorsOf(name, scores.length / rows, mean ? undefined : context.factors, rows);
    return summariseChoices(scores, name === "probs" ? "probs" : "logits", factors, rows, mean ? undefined : mask);
  };
  const overFactors = (column: Float64Array, row: number): number =>
    column.length === rows ? column[row] : meanOf(column.length / rows, row, (i) => column[i]);

  const critic = summarise("q");
  const actor = summarise("probs") ?? summarise("logits");
  const policy = actor ?? (mean ? undefined : critic);

  if (value) add("value", (row) => value[row]);
  else if (critic && !mean) add("value", (row) => overFactors(critic.highest, row));

  const { ranges } = context;
  if (policy) add("confidence", (row) => overFactors(policy.confidence, row));
  else if (std && ranges?.every((range) => range > 0 && range < Infinity)) {
    // 1 − 2·min(1, σ·√(2πe)/range): the width of the uniform distribution with the same entropy, over the range.
    const sureness = (i: number): number => 1 - 2 * Math.min(1, (std[i] * SQRT_2_PI_E) / ranges[i % ranges.length]);
    add("confidence", (row) => meanOf(ranges.length, row, sureness));
  }

  if (q && critic) {
    const [low, high] = context.qRange === undefined ? qBounds(outputs) : [0, context.qRange];
    const spread = (row: number): number => overFactors(critic.highest, row) - overFactors(critic.lowest, row);
    add("riskiness", (row) => (2 * spread(row)) / (high > low ? high - low : 1) - 1);
  } else if (actor) add("riskiness", (row) => 2 * overFactors(actor.spread, row) - 1, { proxy: true });

  const preferred = policy?.best ?? mean ?? (action && legalChoices(action, mask, context));
  const width = preferred && rows > 0 ? preferred.length / rows : 0;
  for (let i = 0; preferred && i < width; i++) {
    const start = policy ? (context.starts?.[i] ?? 0) : 0;
    add(actionName(i, width), (row) => preferred[row * width + i] + start, { categorical: preferred !== mean });
  }
  return outcomes;
}

/** "action" alone, or "action[i]" for each factor or dimension of several. */
export function actionName(index: number, count: number): string {
  return count === 1 ? "action" : `action[${index}]`;
}

/** The smallest and largest finite, legal Q. */
export function qBounds({ q = [], mask, mean }: AgentOutputs): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < q.length; i++) {
    if (!Number.isFinite(q[i]) || !isLegal(q[i], "logits", mean ? undefined : mask?.[i])) continue;
    low = Math.min(low, q[i]);
    high = Math.max(high, q[i]);
  }
  return [low, high];
}

/** NaN for a choice that the mask forbids: what the agent would take instead is not known. */
function legalChoices(
  action: ArrayLike<number>,
  mask: AgentOutputs["mask"],
  { factors, starts }: OutcomeContext,
): Float64Array {
  let offset = 0;
  return Float64Array.from(action, (choice, slot) => {
    if (!mask || !factors) return choice;
    const at = offset + choice - (starts?.[slot % factors.length] ?? 0);
    offset += factors[slot % factors.length];
    return mask[at] === 0 ? NaN : choice;
  });
}

function factorsOf(
  name: string,
  width: number,
  factors: readonly number[] | undefined,
  rows: number,
): readonly number[] {
  const expected = factors?.reduce((sum, n) => sum + n, 0) ?? width;
  if (rows > 0 && (width !== expected || !Number.isInteger(width))) {
    throw new RangeError(`${name} must have ${Math.round(expected)} columns, one for each action, but has ${width}`);
  }
  return factors ?? [width];
}

function meanOf(width: number, row: number, at: (index: number) => number): number {
  let sum = 0;
  for (let i = row * width; i < (row + 1) * width; i++) sum += at(i);
  return sum / width;
}
