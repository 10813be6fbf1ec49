// Why a query has no answer, in words that say what to relax.

import { readOutcome } from "../library/outcomes.ts";
import type { Problem } from "../search/problem.ts";
import type { Solution } from "../search/raw.ts";
import { type Condition, slackOf } from "../search/goals.ts";

const list = (items: string[]): string => new Intl.ListFormat("en").format(items);

/** What rules out an answer before any search. */
export function obstacleIn({ goals, before, constraints, origin, otherPolicy }: Problem): string | undefined {
  if (constraints.clash) return `${list(constraints.clash.map(({ text }) => text))} leaves no value to take`;
  if (constraints.forced.at.length === 0 && goals.slack(before) >= 0) return "the observation meets the goals as it is";
  const fixed = goals.conditions.find(
    (condition) => condition.outcome.constant && slackOf(condition, before, before, 0) < 0,
  );
  if (fixed && !otherPolicy)
    return `${fixed.outcome.name} does not depend on the observation in this run, so it has no counterfactual`;
  const torn = goals.contradiction();
  if (torn) return `the goals for ${torn.name} contradict each other`;
  if (constraints.forced.at.length > constraints.maxChanges) {
    return `the ranges need ${constraints.forced.at.length} changes, but the cap on changes is ${constraints.maxChanges}`;
  }
  if (constraints.maxChanges === 0) return "the cap on changes is 0, so nothing may change";
  if (constraints.forced.at.length === 0 && !origin.some((_, position) => constraints.isFree(position))) {
    return "every feature is frozen, so nothing may change";
  }
  return undefined;
}

/** `inTheWay` names the constraints that an answer without them would break. */
export function reasonFor(problem: Problem, { closest }: Solution, inTheWay: string[], timedOut: boolean): string {
  const reasons = [missOf(problem, closest)];
  if (inTheWay.length > 0) reasons.push(`${list(inTheWay)} ${inTheWay.length > 1 ? "are" : "is"} in the way`);
  if (timedOut) reasons.push("the search ran out of time");
  return reasons.join("; ");
}

function missOf({ goals, before }: Problem, closest: Solution["closest"]): string {
  if (!closest) return "the method found no possible observation that meets the goals";
  const { y, margins = new Float64Array(y.length), evidence } = closest;
  const [low, high] = [-1, 1].map((sign) => y.map((value, j) => value + sign * margins[j]));
  if (evidence === "model" && goals.slack(y) >= 0) {
    return "the model expects the nearest candidate to meet the goals, but not by enough to vouch for it without the agent";
  }
  // Only as much is claimed as would be vouched for if it were asked for.
  const sureOf = ({ goal }: Condition): Float64Array => (goal.direction === "down" ? high : low);
  const unmet = goals.conditions.filter((condition) => slackOf(condition, low, high, 0) < 0);
  const shortfalls = list(unmet.map((condition) => shortfallOf(condition, before, sureOf(condition))));
  return evidence === "model" ? `${shortfalls}, by the model's estimate` : shortfalls;
}

function shortfallOf({ goal, outcome, ways }: Condition, before: Float64Array, after: Float64Array): string {
  const [from, to] = [readOutcome(outcome, before), readOutcome(outcome, after)];
  const { name, classes, labels, low, high } = outcome;
  const called = (id: number | string): string => labels?.[id] ?? String(id);
  if (goal.direction === "steady") return `${name} could not be held steady at the same time`;
  if (classes)
    return `${name} could not be ${goal.to === undefined ? `changed from ${called(from)}` : `made ${called(goal.to)}`}`;
  const sign = goal.direction === "up" ? 1 : -1;
  const needed = -sign * ways[0][0].offset;
  const reached = sign * Math.max(sign * to, sign * from);
  // Enough digits to show a small change in a large number.
  const digits = 3 + Math.max(0, Math.min(9, Math.ceil(Math.log10(Math.abs(from / (needed - from)))) || 0));
  const figure = (value: number, precision = digits): string => String(Number(value.toPrecision(precision)));
  const beyond = needed > high || needed < low ? ` (the recording spans ${figure(low)} to ${figure(high)})` : "";
  return `${name} could be moved ${goal.direction} by ${figure(roundedDown(Math.abs(reached - from)), 3)}, from ${figure(from)} to ${figure(reached)}, but not to ${figure(needed)}${beyond}`;
}

/** To three digits, and never up, since the user may ask for just that amount next. */
function roundedDown(amount: number): number {
  const unit = 10 ** (Math.floor(Math.log10(amount)) - 2);
  return amount > 0 ? Math.floor(amount / unit) * unit : 0;
}
