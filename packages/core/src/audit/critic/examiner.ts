// Where the critic is wrong: regions in which its values stay above or below the rewards that followed.

import { ElsewiseError, type Finding, type When } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import { figure } from "../../english/grammar.ts";
import type { Examination, Examiner } from "../examiner.ts";
import { medianOf } from "../failure/failed.ts";
import { type Estimate, measureOf } from "../intervals.ts";
import { percent } from "../reliance/findings.ts";
import { type Described, describedOf, spreadOver } from "../rules/described.ts";
import { holds, type Rule, ruleOf, ruleText, whenOf } from "../rules/rule.ts";
import { beliefsOf } from "./beliefs.ts";
import { deviationOf, errorAt, type Forecasts, type Line, lineOf, outcomeAt, plausibleForecasts, rowsOf } from "./forecasts.ts";
import { bestRule, FEWEST_UNITS, meanOver, type Split, splitOf } from "./regions.ts";
import { AS_THEY_ARE, likeliestLine, robustLine } from "./units.ts";

export const criticExaminer: Examiner = { title: "where its critic is wrong", weight: 0.5, examine };

/** A mean error counts from this share of the returns' deviation, and from the other share of their size. */
const MATERIAL = { deviation: 0.3, size: 0.05 };
const [MOST_STEPS, EXAMPLES] = [5, 48];

/** What is measured of a region, on held-out entries. */
interface Miss {
  rule: Rule;
  /** 1 where it expects too much, and −1 where too little. The error is in that direction. */
  sign: number;
  error: Estimate;
  line: Line;
  inside: number[];
  outside: number[];
}

async function examine(examination: Examination): Promise<Finding[]> {
  const { recording, spec, witness, note } = examination;
  if (witness?.otherPolicy) {
    note("Its critic and its confidence were not examined: the run's episodes are another policy's.");
    return [];
  }
  const plausible = plausibleForecasts(recording, await beliefsOf(examination), spec.gamma);
  const [forecasts] = plausible;
  if (!forecasts) {
    note(`Its critic was not examined: the run has no ${recording.rewards ? "values" : "rewards"}.`);
    return [];
  }
  const described = await describedOf(examination);
  const split = splitOf(examination, described, usableEntries(examination, described, forecasts), 1 / (1 - forecasts.gamma));
  if (new Set(split.heldOut.map((entry) => split.units[entry])).size < FEWEST_UNITS) {
    note("Its critic was not examined: the run has too few episodes to confirm anything on.");
    return [];
  }
  const rows = split.fitted.map((entry) => described.rows[entry]);
  const line = robustLine(forecasts, rows);
  const size = rows.reduce((sum, row) => sum + Math.abs(outcomeAt(forecasts, line, row)), 0) / rows.length;
  const material = Math.max(MATERIAL.deviation * deviationOf(forecasts, line, rows), MATERIAL.size * size);
  if (!(material > 0)) return [];

  const misses = [1, -1].flatMap((sign): Miss[] => {
    const rule = bestRule(described, split.fitted, (entry) => sign * errorAt(forecasts, line, described.rows[entry]) - material);
    if (!rule) return [];
    const under = plausible.map((one) => missOf(examination, described, split, one, rule, sign));
    const isBorneOut = under.every((miss) => miss && miss.error.interval[0] > 0);
    return isBorneOut && under[0] && under[0].error.value >= material && under[0].error.interval[0] >= material / 3
      ? [under[0]]
      : [];
  });
  return misses
    .sort((a, b) => b.error.value * b.inside.length - a.error.value * a.inside.length)
    .map((miss) => findingOf(examination, described, forecasts, miss));
}

/** The mean error in a region, in that direction, over all of a recording. Undefined if the agent never gets there. */
export async function errorWithin(examination: Examination, when: When, gamma: number, sign: number): Promise<number | undefined> {
  const [forecasts] = plausibleForecasts(examination.recording, await beliefsOf(examination), gamma);
  if (!forecasts) throw new ElsewiseError("bad_input", "the agent gives no value, so its critic cannot be checked");
  const described = await describedOf(examination);
  const rule = ruleOf(when, described.features.list);
  const entries = usableEntries(examination, described, forecasts);
  const split = { fitted: [], heldOut: entries, units: described.episodes };
  return rule && measured(described, split, forecasts, rule, sign)?.error.value;
}

function usableEntries({ recording }: Examination, { rows }: Described, forecasts: Forecasts): number[] {
  const usable = new Set(rowsOf(forecasts, recording.episodes));
  return [...rows.keys()].filter((entry) => usable.has(rows[entry]));
}

/** Undefined unless enough episodes show it, however the values are scaled, and the newest of them too. */
function missOf(
  { recording }: Examination,
  described: Described,
  split: Split,
  forecasts: Forecasts,
  rule: Rule,
  sign: number,
): Miss | undefined {
  const miss = measured(described, split, forecasts, rule, sign);
  if (!miss || miss.error.episodes < FEWEST_UNITS) return undefined;
  const rowOf = (entry: number): number => described.rows[entry];
  // A line that is fitted outside the region may not reach into it, so the one through all the rows must agree.
  const overall = miss.line === AS_THEY_ARE ? miss.line : lineOf(forecasts, split.heldOut.map(rowOf));
  if (!overall || meanOver(split, miss.inside, (entry) => sign * errorAt(forecasts, overall, rowOf(entry))).interval[0] <= 0)
    return undefined;
  // In training, the critic may have learnt better since.
  const policies = split.heldOut.map((entry) => recording.episodes[described.episodes[entry]].policy);
  const middle = medianOf(policies);
  const heldOut = split.heldOut.filter((_, i) => policies[i] >= middle);
  const lately = measured(described, { ...split, heldOut }, forecasts, rule, sign);
  return lately && lately.error.value >= miss.error.value / 2 ? miss : undefined;
}

function measured({ rows, table }: Described, split: Split, forecasts: Forecasts, rule: Rule, sign: number): Miss | undefined {
  const inside = split.heldOut.filter((entry) => holds(rule, table, entry));
  const outside = split.heldOut.filter((entry) => !holds(rule, table, entry));
  if (inside.length === 0) return undefined;
  const others = outside.length >= inside.length / 4 ? outside : split.heldOut;
  const line = likeliestLine(forecasts, others.map((entry) => rows[entry]));
  const error = meanOver(split, inside, (entry) => sign * errorAt(forecasts, line, rows[entry]));
  return { rule, sign, error, line, inside, outside };
}

function findingOf({ spec, seed }: Examination, described: Described, forecasts: Forecasts, miss: Miss): Finding {
  const { rule, sign, error, line, inside, outside } = miss;
  const { rows, steps, features } = described;
  const got = inside.reduce((sum, entry) => sum + outcomeAt(forecasts, line, rows[entry]), 0) / inside.length;
  const [expected, share] = [got + sign * error.value, inside.length / (inside.length + outside.length)];
  const sentences = [
    `Its critic expects too ${sign > 0 ? "much" : "little"} ${ruleText(rule, features.list)} (${percent(share)} of its steps):`,
    `a discounted return of ${figure(expected, got)}, when ${figure(got, expected)} follows.`,
    ...(line === AS_THEY_ARE ? [] : ["Its values are not in the rewards' units, and were rescaled to fit them elsewhere."]),
    ...(spec.gamma === undefined ? [`The run gives no discount; ${forecasts.gamma} fits best.`] : []),
  ];
  const errorOf = (entry: number): number => sign * errorAt(forecasts, line, rows[entry]);
  const worst = spreadOver(described, inside.toSorted((a, b) => errorOf(b) - errorOf(a)), MOST_STEPS);
  const random = createRandom(seed, 35);
  const examples = (entries: number[]): object[] =>
    random
      .shuffle([...entries])
      .slice(0, EXAMPLES)
      .map((entry) => ({ step: steps[entry], return: outcomeAt(forecasts, line, rows[entry]) }));
  return {
    kind: "critic",
    text: sentences.join(" "),
    ...(rule.length > 0 && { when: whenOf(rule, features.list) }),
    cost: 0,
    basis: spec.gamma === undefined ? "estimate" : "recording",
    evidence: [
      measureOf(`return expected ${sign > 0 ? "above" : "below"} what followed`, error),
      { name: "share of its steps", value: share, share: true },
    ],
    steps: worst.map((entry) => steps[entry]),
    details: { gamma: forecasts.gamma, sign, error: error.value, inside: examples(inside), outside: examples(outside) },
  };
}
