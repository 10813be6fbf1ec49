// Validity: a query's goals as inequalities on a row of outcomes.

import { ElsewiseError, type Goal } from "@elsewise/client";
import { type Outcome, type OutcomeSchema, readOutcome } from "../library/outcomes.ts";
import type { Filter } from "../library/nearest.ts";
import { named } from "../library/names.ts";

/** Holds when (y[plus] − y[minus] + offset) / scale ≥ 0. A column of −1 counts as zero. */
interface Bound {
  plus: number;
  minus: number;
  offset: number;
  scale: number;
}

/** A goal holds when all bounds of any one way do. */
export interface Condition {
  goal: Goal;
  outcome: Outcome;
  ways: Bound[][];
}

/** An outcome that is held steady may stray by this share of its default change. */
const STEADY_SHARE = 0.25;
/** A class must win by this share of its scores' scale, since a tie goes either way. */
const TIE = 1e-9;

/** Two standard deviations for value, 0.5 for the outcomes from −1 to 1, and one deviation for any other. */
export function defaultChange({ name, custom, deviation }: Pick<Outcome, "name" | "custom" | "deviation">): number {
  if (!custom && (name === "confidence" || name === "riskiness")) return 0.5;
  return (name === "value" ? 2 : 1) * deviation || 1;
}

/** The goals with each outcome's exact name and each named class as its id. Throws if one makes no sense. */
export function resolveGoals(goals: readonly Goal[], { outcomes }: OutcomeSchema): Goal[] {
  return goals.map((goal) => {
    const { name, classes, labels } = named(outcomes, goal.outcome, "outcome");
    if (
      classes
        ? goal.direction === "up" || goal.direction === "down"
        : goal.to !== undefined || goal.direction === "change"
    ) {
      const kind = classes
        ? 'categorical, so it takes "change", "steady" or "to"'
        : 'numeric, so it takes "up", "down" or "steady"';
      throw new ElsewiseError(
        "bad_input",
        `${name} is ${kind}, not "${goal.to === undefined ? goal.direction : "to"}"`,
      );
    }
    if (!classes || goal.to === undefined) return { ...goal, outcome: name };
    const choices = classes.map((id) => ({ id, name: labels?.[id] ?? String(id) }));
    const { id } =
      choices.find((choice) => String(choice.id) === String(goal.to)) ??
      named(choices, String(goal.to), `class of ${name}`);
    return { ...goal, outcome: name, to: id };
  });
}

export class Goals {
  readonly conditions: Condition[];
  private readonly remake: (goals: Goal[]) => Goals;

  /** `unsure` is how far each outcome of `before` may be off. `scales` is the natural size of each outcome. */
  constructor(
    goals: readonly Goal[],
    schema: OutcomeSchema,
    before: Float64Array,
    unsure: Float64Array,
    scales: number[],
  ) {
    this.remake = (others) => new Goals(others, schema, before, unsure, scales);
    this.conditions = goals.map((goal) => {
      const outcome = named(schema.outcomes, goal.outcome, "outcome");
      const { column } = outcome;
      const ways = outcome.classes
        ? classWays(goal, outcome, outcome.classes, before, scales[column])
        : [numericBounds(goal, outcome, before[column], unsure[column])];
      return { goal, outcome, ways };
    });
  }

  /**
   * Zero or more when every goal holds, and −1 where nothing has moved yet. It is the most that any outcomes between
   * `low` and `high` could give; with those two swapped, the least.
   */
  slack(high: ArrayLike<number>, low: ArrayLike<number> = high, at = 0): number {
    let least = Infinity;
    for (const condition of this.conditions) least = Math.min(least, slackOf(condition, high, low, at));
    return least;
  }

  /** The same goals, with each that goes up or down asking for more than the recording spans. Undefined if none does. */
  stretched(): Goals | undefined {
    const moves = ({ goal }: Condition): boolean => goal.direction === "up" || goal.direction === "down";
    if (!this.conditions.some(moves)) return undefined;
    return this.remake(
      this.conditions.map((condition) => {
        const { goal, outcome } = condition;
        return moves(condition) ? { ...goal, past: undefined, by: 2 * (outcome.high - outcome.low || 1) } : goal;
      }),
    );
  }

  /** A numeric outcome that one goal wants above the level that another wants it below. */
  contradiction(): Outcome | undefined {
    const numeric = this.conditions.filter(({ outcome }) => !outcome.classes);
    const bounds = numeric.flatMap(({ ways }) => ways[0]);
    const clashes = (floor: Bound): boolean =>
      floor.plus >= 0 && bounds.some((ceiling) => ceiling.minus === floor.plus && ceiling.offset + floor.offset < 0);
    return numeric.find(({ ways }) => ways[0].some(clashes))?.outcome;
  }

  /** The rows of these outcomes that come within `shortfall` of meeting the goals. */
  filter(y: Float64Array, width: number, shortfall = 0): Required<Filter> {
    const box: Filter["box"] = (high, low, at) => this.slack(high, low, at) >= -shortfall;
    return { row: (row) => box(y, y, row * width), box };
  }

  /** The slope, by each outcome, of the slack of the goals that fall short of `depth`. */
  pull(y: Float64Array, depth: number): Float32Array {
    const pull = new Float32Array(y.length);
    const slack = (bound: Bound): number => boundSlack(bound, y, y, 0);
    for (const { ways } of this.conditions) {
      const likeliest = ways.reduce(
        (best, way) => (Math.min(...way.map(slack)) > Math.min(...best.map(slack)) ? way : best),
        ways[0] ?? [],
      );
      for (const { plus, minus, scale } of likeliest.filter((bound) => slack(bound) < depth)) {
        if (plus >= 0) pull[plus] += 1 / scale;
        if (minus >= 0) pull[minus] -= 1 / scale;
      }
    }
    return pull;
  }
}

export function slackOf({ ways }: Condition, high: ArrayLike<number>, low: ArrayLike<number>, at: number): number {
  let most = -Infinity;
  for (const way of ways) {
    let least = Infinity;
    for (const bound of way) least = Math.min(least, boundSlack(bound, high, low, at));
    // An unknown outcome gives NaN, and meets nothing.
    if (least > most) most = least;
  }
  return most;
}

function boundSlack(
  { plus, minus, offset, scale }: Bound,
  high: ArrayLike<number>,
  low: ArrayLike<number>,
  at: number,
): number {
  return ((plus < 0 ? 0 : high[at + plus]) - (minus < 0 ? 0 : low[at + minus]) + offset) / scale;
}

function numericBounds(goal: Goal, outcome: Outcome, before: number, unsure: number): Bound[] {
  const atLeast = (level: number, scale: number): Bound => ({ plus: outcome.column, minus: -1, offset: -level, scale });
  const atMost = (level: number, scale: number): Bound => ({ plus: -1, minus: outcome.column, offset: level, scale });
  if (goal.direction === "steady") {
    const within = goal.within ?? STEADY_SHARE * defaultChange(outcome);
    return [atLeast(before - within + unsure, within), atMost(before + within - unsure, within)];
  }
  const sign = goal.direction === "up" ? 1 : -1;
  const level = goal.past ?? before + sign * ((goal.by ?? defaultChange(outcome)) + unsure);
  return [(sign > 0 ? atLeast : atMost)(level, Math.abs(level - before) || defaultChange(outcome))];
}

function classWays(goal: Goal, outcome: Outcome, classes: number[], before: Float64Array, scale: number): Bound[][] {
  const current = readOutcome(outcome, before);
  const wanted = goal.to ?? (goal.direction === "steady" ? current : undefined);
  const columnOf = (id: number): number => outcome.column + classes.indexOf(id);
  const beats = (winner: number, loser: number): Bound => ({
    plus: columnOf(winner),
    minus: columnOf(loser),
    offset: -TIE * scale,
    scale,
  });
  const others = (id: number): number[] => classes.filter((other) => other !== id);
  return wanted === undefined
    ? others(current).map((other) => [beats(other, current)])
    : [others(Number(wanted)).map((other) => beats(Number(wanted), other))];
}
