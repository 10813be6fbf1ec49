// y: a frame's outcomes as one row of numbers. It is what the model learns, the agent gives and goals test.
//
// A numeric outcome takes one column. A categorical one takes a score for each class, and the highest wins,
// so that a search can tell how near it is to another class.

import { type OutcomeInfo, type Outputs, type RunSpec } from "@elsewise/client";
import { actionNamesOf, actionShapeOf } from "@elsewise/gym";
import { actionName, type OutcomeContext, outcomesOf, qBounds } from "@elsewise/interestingness";
import { illegalGapOf, type ScoreName, writeScores } from "./scores.ts";

export interface Outcome extends OutcomeInfo {
  /** Its first column. */
  column: number;
  /** The user's own outcome, which no witness gives. */
  custom?: boolean;
  /** No policy version gave it two different values, so it has no counterfactual. */
  constant?: boolean;
}

export interface OutcomeSchema {
  outcomes: Outcome[];
  width: number;
  /** As `OutcomeContext`, with null for an unbounded range so that it survives JSON. */
  context: Omit<OutcomeContext, "ranges"> & { ranges?: (number | null)[] };
  /** Where the scores of the actions come from, if they are discrete. */
  scores?: ScoreName;
  /** If some actions are illegal: how far their scores are put below the lowest legal one. */
  illegalGap?: number;
}

export type Custom = Record<string, Float64Array>;

const MOST_CLASSES = 256;

export function widthOf({ classes }: OutcomeInfo): number {
  return classes?.length ?? 1;
}

export function outcomeSchemaOf(
  spec: RunSpec,
  outputs: Outputs,
  custom: Custom,
  policies: Float64Array,
): OutcomeSchema {
  const rows = policies.length;
  const { ranges, ...discrete } = spec.action_space ? actionShapeOf(spec.action_space) : {};
  const scores = (["probs", "logits", "q"] as const).find((name) => outputs[name] && !(name === "q" && outputs.mean));
  const factors = scores
    ? (discrete.factors ?? [(outputs[scores]?.length ?? 0) / rows])
    : outputs.action && discrete.factors;
  const [qLow, qHigh] = qBounds(outputs);
  const context: OutcomeSchema["context"] = {
    ...(factors && { factors, starts: discrete.starts }),
    ...(ranges && { ranges: ranges.map((range) => (range < Infinity ? range : null)) }),
    ...(qHigh >= qLow && { qRange: qHigh - qLow }),
  };

  const outcomes: Outcome[] = [];
  let width = 0;
  const add = (outcome: Omit<Outcome, "column" | "low" | "high" | "deviation">, values: Float64Array): void => {
    const spread = spreadOf(values);
    if (!spread) return;
    const constant = spread.low === spread.high || isFixedByPolicy(values, policies);
    outcomes.push({ ...outcome, ...spread, column: width, ...(constant && { constant }) });
    width += outcome.classes?.length ?? 1;
  };
  let factor = 0;
  for (const { values, ...outcome } of outcomesOf(outputs, rows, contextOf(context))) {
    if (Object.hasOwn(custom, outcome.name)) continue;
    if (!outcome.categorical || !factors) add(outcome, values);
    else {
      const classes = Array.from({ length: factors[factor] }, (_, i) => i + (context.starts?.[factor] ?? 0));
      add({ ...outcome, classes }, values);
      factor++;
    }
  }
  for (const [name, values] of Object.entries(custom)) {
    const { categorical = false, labels } = spec.outcomes?.find((outcome) => outcome.name === name) ?? {};
    const classes = categorical ? [...new Set(values)].filter(Number.isFinite).sort((a, b) => a - b) : undefined;
    const traits = { ...(classes && { classes: classes.slice(0, MOST_CLASSES) }), ...(labels && { labels }) };
    add({ name, categorical, custom: true, ...traits }, values);
  }
  const illegalGap = scores && factors && illegalGapOf(outputs, scores, factors, rows);
  return withActionLabels(
    { outcomes, width, context, ...(scores && { scores }), ...(illegalGap && { illegalGap }) },
    spec,
  );
}

/** Names the classes of the actions as the spec's action space does. */
export function withActionLabels(schema: OutcomeSchema, { action_space: space }: RunSpec): OutcomeSchema {
  const names = actionNamesOf(space);
  const outcomes = schema.outcomes.map((outcome) => ({
    ...outcome,
    ...names.find((_, i) => !outcome.custom && outcome.name === actionName(i, names.length)),
  }));
  return { ...schema, outcomes };
}

/** Rows × width. NaN where an outcome is not given. */
export function outcomeRowsOf(schema: OutcomeSchema, outputs: Outputs, custom: Custom, rows: number): Float64Array {
  const { width, context } = schema;
  const y = new Float64Array(rows * width).fill(NaN);
  const derived = new Map(outcomesOf(outputs, rows, contextOf(context)).map(({ name, values }) => [name, values]));
  const kind = ([schema.scores, "probs", "logits", "q"] as const).find((name) => name && outputs[name]);
  for (const { name, column, classes, custom: own } of schema.outcomes) {
    const values = own ? custom[name] : derived.get(name);
    for (let row = 0; values && row < rows; row++) {
      const at = row * width + column;
      if (!Number.isFinite(values[row])) continue;
      if (!classes) y[at] = values[row];
      else if (own || !kind) classes.forEach((id, i) => (y[at + i] = Number(id === values[row])));
    }
  }
  let offset = 0;
  context.factors?.forEach((n, factor, factors) => {
    const outcome = schema.outcomes.find(
      ({ name, custom: own }) => !own && name === actionName(factor, factors.length),
    );
    if (outcome && kind) writeScores(outputs, kind, offset, n, rows, y, outcome.column, schema);
    offset += n;
  });
  return y;
}

/** Rows × choices, with every action legal in a row that has no mask. Undefined if none has. */
export function masksOf(
  { context }: OutcomeSchema,
  rows: number,
  maskOf: (row: number) => ArrayLike<number> | undefined,
): Uint8Array | undefined {
  if (!context.factors) return undefined;
  const width = context.factors.reduce((a, b) => a + b);
  let masks: Uint8Array | undefined;
  for (let row = 0; row < rows; row++) {
    const mask = maskOf(row);
    if (mask) (masks ??= new Uint8Array(rows * width).fill(1)).set(mask, row * width);
  }
  return masks;
}

export function infoOf({
  name,
  categorical,
  proxy,
  low,
  high,
  deviation,
  classes,
  labels,
  title,
}: Outcome): OutcomeInfo {
  return {
    name,
    ...(title && { title }),
    categorical,
    low,
    high,
    deviation,
    ...(proxy && { proxy }),
    ...(classes && { classes }),
    ...(labels && { labels }),
  };
}

/** The value of an outcome in the row that starts at `at`. */
export function readOutcome({ column, classes }: Outcome, y: ArrayLike<number>, at = 0): number {
  if (!classes) return y[at + column];
  let best = 0;
  for (let i = 1; i < classes.length; i++) if (y[at + column + i] > y[at + column + best]) best = i;
  return Number.isNaN(y[at + column]) ? NaN : classes[best];
}

function contextOf({ ranges, ...context }: OutcomeSchema["context"]): OutcomeContext {
  return { ...context, ranges: ranges?.map((range) => range ?? Infinity) };
}

export function spreadOf(values: Float64Array): Pick<OutcomeInfo, "low" | "high" | "deviation"> | undefined {
  let [low, high, count, mean, squares] = [Infinity, -Infinity, 0, 0, 0];
  for (const value of values) {
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
    const step = value - mean;
    mean += step / ++count;
    squares += step * (value - mean);
  }
  return count > 0 ? { low, high, deviation: Math.sqrt(squares / count) } : undefined;
}

/** As a Gaussian policy's confidence is, when its deviation is a parameter and not a function of the state. */
function isFixedByPolicy(values: Float64Array, policies: Float64Array): boolean {
  let pairs = 0;
  for (let row = 1; row < values.length; row++) {
    if (policies[row] !== policies[row - 1]) continue;
    if (values[row] !== values[row - 1]) return false;
    pairs++;
  }
  return pairs >= values.length / 2;
}
