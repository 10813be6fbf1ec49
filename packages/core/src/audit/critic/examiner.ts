// Where the critic is wrong: regions in which its values stay above or below the rewards that followed.

import { ElsewiseError, type Finding, type When } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import { figure, listed } from "../../english/grammar.ts";
import type { Examination, Examiner } from "../examiner.ts";
import { measureOver } from "../intervals.ts";
import { type Described, describedOf, spreadOver } from "../rules/described.ts";
import { holds, rowsWithin, ruleText, whenOf } from "../rules/rule.ts";
import { percent } from "../rules/words.ts";
import { beliefsOf } from "./beliefs.ts";
import { plausibleForecasts } from "./discounts.ts";
import { deviationOf, errorAt, explainedBy, type Forecasts, outcomeAt, rowsOf } from "./forecasts.ts";
import { confirmed, measured, type Miss, type Suspicion, suspicionOf } from "./misses.ts";
import { FEWEST_UNITS, savedRule, type Split, splitOf } from "./regions.ts";
import { AS_THEY_ARE, likeliestLine } from "./units.ts";

export const criticExaminer: Examiner = { title: "where its critic is wrong", weight: 0.5, examine };

/** A mean error counts from this share of the returns' deviation, and from the other share of their size. */
const MATERIAL = { deviation: 0.3, size: 0.05 };
/** Values that foretell less of the variance are rescaled to nearly a constant, whose errors are not the critic's. */
const LEAST_EXPLAINED = 0.2;
/** In horizons of the discount. */
const NEAR_LIMIT = 2;
const [MOST_FINDINGS, MOST_STEPS, EXAMPLES] = [2, 5, 48];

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
  const split = splitOf(
    examination,
    described,
    usableEntries(examination, described, forecasts),
    1 / (1 - forecasts.gamma),
  );
  if (new Set(split.heldOut.map((entry) => split.units[entry])).size < FEWEST_UNITS) {
    note("Its critic was not examined: the run has too few episodes to confirm anything on.");
    return [];
  }
  const rows = split.fitted.map((entry) => described.rows[entry]);
  const line = likeliestLine(forecasts, rows);
  const size = rows.reduce((sum, row) => sum + Math.abs(outcomeAt(forecasts, line, row)), 0) / rows.length;
  const material = Math.max(MATERIAL.deviation * deviationOf(forecasts, line, rows), MATERIAL.size * size);
  if (!(material > 0)) return [];

  const findings: Finding[] = [];
  for (let rest = split, borrowed = 0; findings.length < MOST_FINDINGS;) {
    const suspicion = suspicionOf(described, rest, forecasts, material + borrowed);
    const underAll = (suspected: Suspicion): Miss | undefined => {
      const under = plausible.map((one) => confirmed(recording, described, rest, one, suspected));
      return under.includes(undefined) ? undefined : under[0];
    };
    const isFirst = findings.length === 0;
    const miss =
      suspicion && (underAll(suspicion) ?? (isFirst ? underAll({ rule: [], sign: suspicion.sign }) : undefined));
    if (!miss) break;
    if (miss.error.value - borrowed < material || miss.error.interval[0] - borrowed < material / 3) break;
    const outside = miss.outside.map((entry) => described.rows[entry]);
    if (miss.line !== AS_THEY_ARE && !(explainedBy(forecasts, miss.line, outside) >= LEAST_EXPLAINED)) {
      note("Nothing is said of where its critic is wrong: its values foretell too little to tell their units.");
      break;
    }
    findings.push(findingOf(examination, described, split, plausible, miss));
    // This region would set the wrong units for the next, and lends its error to the episodes that were cut off in it.
    const left = rows.reduce((sum, row) => sum + forecasts.left[row], 0) / rows.length;
    borrowed = (left * miss.error.value * miss.inside.length) / split.heldOut.length;
    const fitted = rest.fitted.filter((entry) => !holds(miss.rule, described.table, entry));
    if (fitted.length === 0) break;
    rest = { ...rest, fitted, heldOut: miss.outside };
  }
  return findings;
}

/** The mean error in a region, in that direction, over all of a recording. Undefined if the agent never gets there. */
export async function errorWithin(
  examination: Examination,
  when: When,
  gamma: number,
  sign: number,
): Promise<number | undefined> {
  const [forecasts] = plausibleForecasts(examination.recording, await beliefsOf(examination), gamma);
  if (!forecasts) throw new ElsewiseError("bad_input", "the agent gives no value, so its critic cannot be checked");
  const described = await describedOf(examination);
  const rule = savedRule(when, described);
  const entries = usableEntries(examination, described, forecasts);
  return measured(described, { units: described.episodes }, entries, forecasts, { rule, sign })?.error.value;
}

/**
 * Near a time limit, what followed is mostly the critic's own value at the cut, which would lend one region's error to
 * all the others. Those steps are left out by their time alone, so that how an episode went plays no part.
 */
function usableEntries({ recording }: Examination, { rows, episodes }: Described, forecasts: Forecasts): number[] {
  const usable = new Set(rowsOf(forecasts, recording.episodes));
  const truncated = recording.episodes.filter(({ ending }) => ending === "truncated");
  const limit = truncated.reduce((most, { first, end }) => Math.max(most, end - first), 0);
  const latest = limit > 0 ? Math.max(limit / 2, limit - NEAR_LIMIT / (1 - forecasts.gamma)) : Infinity;
  return [...rows.keys()].filter(
    (entry) => usable.has(rows[entry]) && rows[entry] - recording.episodes[episodes[entry]].first < latest,
  );
}

function findingOf(
  { spec, seed }: Examination,
  described: Described,
  split: Split,
  plausible: Forecasts[],
  miss: Miss,
): Finding {
  const [forecasts, ...others] = plausible;
  const { rule, sign, error, line, inside, outside } = miss;
  const { rows, steps, features } = described;
  const got = inside.reduce((sum, entry) => sum + outcomeAt(forecasts, line, rows[entry]), 0) / inside.length;
  const [expected, share] = [got + sign * error.value, rowsWithin(rule, described.table).length / rows.length];
  const discounts = others
    .map(({ gamma }) => gamma)
    .sort((a, b) => a - b)
    .map(String);
  const alsoUnder = discounts.length > 0 ? `; it also holds under ${listed(discounts)}` : "";
  const sentences = [
    `Its critic expects too ${sign > 0 ? "much" : "little"} ${ruleText(rule, features.list)}${rule.length > 0 ? ` (${percent(share)} of its steps)` : ""}:`,
    `a discounted return of ${figure(expected, got)}, when ${figure(got, expected)} follows.`,
    ...(line === AS_THEY_ARE ? [] : ["Its values are not in the rewards' units, and were rescaled to fit them."]),
    ...(spec.gamma === undefined ? [`The run gives no discount, so ${forecasts.gamma} was taken${alsoUnder}.`] : []),
  ];
  const errorOf = (entry: number): number => sign * errorAt(forecasts, line, rows[entry]);
  const worst = spreadOver(
    described,
    inside.toSorted((a, b) => errorOf(b) - errorOf(a)),
    MOST_STEPS,
  );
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
      measureOver(split, `return expected ${sign > 0 ? "above" : "below"} what followed`, error),
      { name: "share of its steps", value: share, share: true },
    ],
    steps: worst.map((entry) => steps[entry]),
    details: { gamma: forecasts.gamma, sign, error: error.value, inside: examples(inside), outside: examples(outside) },
  };
}
