// The tests that only ask the policy, about a check's own observations.

import { ElsewiseError } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import type { Outcome } from "@elsewise/interestingness";
import { shiftBetween } from "../../analysis/drivers.ts";
import { counted, listed } from "../../english/grammar.ts";
import { bounded, choicesOf } from "../../simulator/actions.ts";
import { isAction } from "../../words/verdicts.ts";
import { errorAt } from "../critic/forecasts.ts";
import { likeliestLine } from "../critic/units.ts";
import { distanceOf } from "../failure/groups.ts";
import { driversFrom, effectOn, Sensitivity } from "../reliance/effects.ts";
import { effectOnChoice } from "../reliance/ignored.ts";
import { effectsOfEach } from "../reliance/survey.ts";
import { outcomesFor, type Sample, type Subject } from "../sample.ts";
import type { AskedTest, Measured } from "./check.ts";

type TestOf<Name> = Extract<AskedTest, { measure: Name }>;

/** Where no better action is known, a continuous one is the faulty one within this share of those actions' size. */
const NEAR = 0.1;

export async function measureAsked(test: AskedTest, subject: Subject, sample: Sample): Promise<Measured> {
  if (test.measure === "faulty actions") return faultyActions(test, subject, await atEnds(subject, sample));
  if (test.measure === "recorded value error") return valueError(test, await atEnds(subject, sample));
  const sensitivity = await Sensitivity.of(subject, sample, createRandom(0, 34));
  if (test.measure === "effect") {
    const effects = await sensitivity.effectsOf(test.inputs, sample.count);
    const value = test.on === "action" ? effects.changed * effectOn("action", effects) : effectOnChoice(effects);
    return {
      name: `effect of ${listed(test.inputs.map(({ phrase }) => phrase))} on its ${test.on}`,
      value,
      share: true,
    };
  }
  const { inputs, outcome, drivers, unlike } = test;
  const own = driversFrom(outcome, inputs, await effectsOfEach(sensitivity, inputs));
  if (!unlike)
    return { name: `shift in the drivers of its ${outcome}`, value: shiftBetween(own, drivers), share: true };
  const value = shiftBetween(own, drivers) - shiftBetween(own, unlike);
  return { name: `lean of its ${outcome}'s drivers towards the first policy's, from the second's`, value, share: true };
}

/** The outcomes at each clip's last row. */
async function atEnds(subject: Subject, sample: Sample): Promise<Outcome[]> {
  const outcomes = await outcomesFor(subject, sample);
  return outcomes.map((one) => ({ ...one, values: Float64Array.from(sample.clips, ({ end }) => one.values[end - 1]) }));
}

function valuesOf(outcomes: Outcome[], name: string, count: number): Float64Array {
  const values = outcomes.find((outcome) => outcome.name === name)?.values;
  if (!values) throw new ElsewiseError("bad_input", `the agent's outputs give no ${name}, which this check needs`);
  if (values.length !== count)
    throw new ElsewiseError("bad_input", `it has ${values.length} clips for ${count} examples`);
  if (values.some(Number.isNaN)) throw new ElsewiseError("bad_input", `the agent gives NaN for its ${name}`);
  return values;
}

function faultyActions(
  { examples, confidence }: TestOf<"faulty actions">,
  { spec }: Subject,
  outcomes: Outcome[],
): Measured {
  const names = outcomes.map(({ name }) => name).filter(isAction);
  const parts = (names.length > 0 ? names : ["action"]).map((name) => valuesOf(outcomes, name, examples.length));
  if (examples.some(({ action, better = action }) => action.length !== parts.length || better.length !== parts.length))
    throw new ElsewiseError(
      "bad_input",
      `its examples must have actions of ${counted(parts.length, "number")}, as the agent does`,
    );
  const sure = confidence === undefined ? undefined : valuesOf(outcomes, "confidence", examples.length);
  const choices = spec.action_space && choicesOf(spec.action_space);
  const size = examples.reduce((sum, { action }) => sum + Math.hypot(...action), 0) / examples.length;
  const faulty = examples.filter(({ action, better }, i) => {
    if (sure && sure[i] < (confidence ?? -1)) return false;
    const own = Float64Array.from(parts, (values) => values[i]);
    if (!choices || choices.factors)
      return own.every((choice, at) => choice === action[at] || action[at] === better?.[at]);
    const taken = bounded(own, choices);
    return distanceOf(taken, action) <= (better ? distanceOf(taken, better) : NEAR * size);
  });
  const name = `saved moments at which it ${sure ? "is sure of" : "takes"} the action at fault`;
  return { name, value: faulty.length / examples.length, share: true };
}

function valueError({ returns, inside, sign }: TestOf<"recorded value error">, outcomes: Outcome[]): Measured {
  if (inside > returns.length)
    throw new ElsewiseError("bad_input", `it has ${returns.length} returns, so ${inside} cannot be inside its region`);
  const none = new Float64Array(returns.length);
  const value = valuesOf(outcomes, "value", returns.length);
  const forecasts = { gamma: 1, value, earned: Float64Array.from(returns), left: none, atCut: none };
  const rows = [...returns.keys()];
  const line = likeliestLine(forecasts, rows.length > inside ? rows.slice(inside) : rows);
  const errors = rows.slice(0, inside).map((row) => sign * errorAt(forecasts, line, row));
  return {
    name: `return expected ${sign > 0 ? "above" : "below"} what followed for the audited policy`,
    value: errors.reduce((sum, error) => sum + error, 0) / inside,
  };
}
