// How far an agent's outputs on recorded rows are from what was recorded there.
//
// A model that has had one more update than the rows must pass, and one that lacks its normalisation must not. The
// limits lie between the two, as measured on PPO, A2C, DQN and SAC: see docs/reference/figures.md.

import { ElsewiseError, type Outputs } from "@elsewise/client";
import type { ActionShape, NumericArray } from "@elsewise/gym";
import { type Difference, differenceOf } from "./difference.ts";
import type { Recorded } from "./recorded.ts";

export interface Comparison {
  /** 0 for the same outputs, and about 1 or more for unrelated ones. */
  error: number;
  /** Present if they plainly disagree: how, in words. */
  fault?: string;
  /** Most of the error is the noise of sampled actions, so that a small gain in it means much. */
  noisy?: boolean;
}

/** An agent that plainly is not the one that was recorded. */
export class Disagreement extends ElsewiseError {
  constructor(agent: string, faults: string[], rows: number, advice = "") {
    super(
      "bad_input",
      `${agent} disagrees with the recording: on ${rows} recorded steps, ${faults.join(", and ")}. ` +
        `It must take observations as they were recorded, with any normalisation inside it.${advice} ` +
        `If it is another policy on purpose, say so with --other-policy (in Python, other_policy=True; ` +
        `in JavaScript, otherPolicy: true)`,
    );
  }
}

/** Up to this error, outputs follow the recorded ones, and no limit below applies. */
export const CLOSE = 0.45;
const LIMITS = {
  /** The total variation distance between the probabilities. */
  probabilities: 0.1,
  /** The probability that the recorded policy would lose by taking the agent's choice. */
  regret: 0.06,
  /** How much less often the actions are the agent's favourite than its own probabilities allow. */
  shortfall: 0.1,
  /** Cohen's kappa between the agent's choices and the actions. */
  kappa: 0.25,
  /** The error of the mean, as a share of the action's range. */
  mean: 0.05,
  /** Errors as a share of the numbers' size. A critic drifts more than its policy, and is excused if that agrees. */
  size: { q: 0.15, value: 0.3, excusedValue: 0.75, std: 0.5, uncorrelated: 0.05 },
  correlation: 0.3,
};

export function faultsOf(told: Outputs, recorded: Recorded, shape: ActionShape): string[] {
  const policy = comparePolicy(told, recorded, shape);
  const comparisons = [policy, compareValue(told, recorded, policy), compareStd(told, recorded)];
  return comparisons.flatMap((comparison) => comparison?.fault ?? []);
}

/** Undefined where the agent and the recording have nothing in common to compare. */
export function comparePolicy(told: Outputs, recorded: Recorded, shape: ActionShape): Comparison | undefined {
  if (told.mean) return compareMean(told.mean, recorded, shape);
  if (recorded.outputs.mean || shape.ranges) return undefined;
  const scores = told.probs ?? told.logits ?? told.q;
  const factors = shape.factors ?? (scores && [scores.length / recorded.count]);
  const mine = factors && choicesOf(told, recorded, factors, shape.starts);
  if (!factors || !mine) return undefined;
  if (mine.best.some(Number.isNaN)) return { error: Infinity, fault: "it gives NaN or infinity" };

  const theirs = choicesOf(recorded.outputs, recorded, factors, shape.starts);
  if (!theirs) return recorded.actions && compareWithActions(mine, recorded.actions, factors, shape.starts);
  const differs = meanOf(mine.best, (best, i) => Number(best !== theirs.best[i]));
  const fault = `it prefers another action on ${percent(differs)} of them`;
  if (told.q && recorded.outputs.q && mine.fromQ) {
    const [a, b] = [told.q, recorded.outputs.q].map((q) =>
      Float64Array.from(q, (x, i) => (isOut(recorded, i) ? 0 : x)),
    );
    return compareNumbers("Q-values differ", differenceOf(a, b, recorded.count), LIMITS.size.q);
  }
  const [p, q] = [mine.probs, theirs.probs];
  if (!q) return undefined;
  if (!p) {
    const regret = meanOf(mine.best, (best, i) => q[theirs.best[i]] - q[best]);
    const plain = theirs.fromQ ? differs > 0.5 : regret > LIMITS.regret;
    return { error: differs, ...(plain && { fault }) };
  }
  const distance = (meanOf(p, (x, i) => Math.abs(x - q[i])) * p.length) / mine.best.length / 2;
  // A mask moves both alike, which must not pass for agreement.
  const even = choicesOf({ logits: new Float64Array(p.length) }, recorded, factors)?.probs ?? p;
  const { error } = differenceOf(
    ...([p, q].map((x) => x.map((y, i) => y - even[i])) as [NumericArray, NumericArray]),
    recorded.count,
  );
  const plain = error > CLOSE && distance > LIMITS.probabilities;
  return { error, ...(plain && { fault: `${fault}, and its probabilities are off by ${distance.toFixed(2)}` }) };
}

/** `policy` is how its actions compared. */
export function compareValue({ value }: Outputs, recorded: Recorded, policy?: Comparison): Comparison | undefined {
  if (!value || !recorded.outputs.value) return undefined;
  const difference = differenceOf(value, recorded.outputs.value, recorded.count);
  if (policy && policy.error <= CLOSE && difference.share <= LIMITS.size.excusedValue) return difference;
  return compareNumbers("value differs", difference, LIMITS.size.value);
}

export function compareStd({ std }: Outputs, { outputs, count }: Recorded): Comparison | undefined {
  if (!std || !outputs.std) return undefined;
  const { share, rms } = differenceOf(std, outputs.std, count);
  return { error: share, ...(share > LIMITS.size.std && { fault: `its deviation differs by ${digits(rms)}` }) };
}

function compareNumbers(what: string, { error, rms, share, correlation }: Difference, limit: number): Comparison {
  const plain = error > CLOSE && share > (correlation < LIMITS.correlation ? LIMITS.size.uncorrelated : limit);
  return { error, ...(plain && { fault: `its ${what} by ${digits(rms)}` }) };
}

function compareMean(mean: NumericArray, recorded: Recorded, { ranges = [] }: ActionShape): Comparison | undefined {
  const { outputs, actions, count } = recorded;
  const wanted = outputs.mean ?? actions;
  if (!wanted) return undefined;
  const { error, rms, systematic, spread } = differenceOf(mean, wanted, count);
  // Without bounds, the range is taken to be that of uniform actions with the recorded deviation.
  const bounded = meanOf(ranges, (range) => range);
  const range =
    bounded < Infinity ? bounded : Math.sqrt(12) * (actions ? differenceOf(actions, actions, count).spread : spread);
  // Sampled actions scatter around the mean, so only the part of the error that is no such noise counts.
  const [off, relative] = outputs.mean ? [rms, error] : [systematic, systematic / spread];
  const plain = !(relative <= CLOSE || off <= LIMITS.mean * range);
  return { error, noisy: !outputs.mean, ...(plain && { fault: `its action differs by ${digits(rms)}` }) };
}

/** Actions that were drawn from a policy, or were its best, are its favourite at least as often as it says. */
function compareWithActions(mine: Choices, actions: NumericArray, factors: number[], starts?: number[]): Comparison {
  const taken = choicesOf({ action: actions }, { count: actions.length / factors.length }, factors, starts)?.best ?? [];
  const same = meanOf(mine.best, (best, i) => Number(best === taken[i]));
  const width = factors.reduce((a, b) => a + b);
  const tally = new Float64Array(width);
  for (const at of taken) tally[at % width] += factors.length / taken.length;
  const chance = meanOf(mine.best, (best) => tally[best % width]);
  const { probs, fromQ } = mine;
  const noise = 1 / Math.sqrt(mine.best.length);
  const least =
    probs && !fromQ
      ? meanOf(mine.best, (best) => probs[best]) - LIMITS.shortfall
      : chance + LIMITS.kappa * (1 - chance);
  const fault = `the recorded action is its favourite on only ${percent(same)} of them`;
  return { error: 1 - same, ...(same < least - noise && { fault }) };
}

interface Choices {
  /** For each row and factor, the position of the preferred action among all rows' scores. */
  best: number[];
  probs?: Float64Array;
  /** The probabilities are a softmax of Q, which the agent does not draw from. */
  fromQ: boolean;
}

function choicesOf(outputs: Outputs, rows: Rows, factors: number[], starts: number[] = []): Choices | undefined {
  const { probs: given, logits, q, action } = outputs;
  const scores = given ? Float64Array.from(given, Math.log) : (logits ?? q);
  if (!scores && !action) return undefined;
  const probs = scores && Float64Array.from(scores, (score, i) => (isOut(rows, i) ? -Infinity : score));
  const best: number[] = [];
  for (let slot = 0, start = 0; slot < rows.count * factors.length; start += factors[slot++ % factors.length]) {
    const part = probs?.subarray(start, start + factors[slot % factors.length]);
    if (!part) {
      best.push(start + (action?.[slot] ?? NaN) - (starts[slot % factors.length] ?? 0));
      continue;
    }
    const highest = part.reduce((a, b) => Math.max(a, b), -Infinity);
    const allOut = part.every((_, i) => isOut(rows, start + i));
    best.push(allOut ? start : Number.isFinite(highest) ? start + part.indexOf(highest) : NaN);
    const total = part.reduce((sum, score) => sum + Math.exp(score - highest), 0);
    part.forEach((score, i) => (part[i] = Math.exp(score - highest) / total || 0));
  }
  return { best, probs, fromQ: !given && !logits && q !== undefined };
}

type Rows = Pick<Recorded, "count" | "mask">;

function isOut({ mask }: Rows, at: number): boolean {
  return mask?.[at] === 0;
}

function meanOf(values: ArrayLike<number>, of: (value: number, index: number) => number): number {
  let sum = 0;
  for (let i = 0; i < values.length; i++) sum += of(values[i], i);
  return sum / values.length;
}

function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

function digits(amount: number): number {
  return Number(amount.toPrecision(2));
}
