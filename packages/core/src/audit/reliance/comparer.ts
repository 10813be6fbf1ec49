// How two policies' drivers differ, on the same observations.

import type { Finding } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import type { Witness } from "../../agent/witness.ts";
import { type Driver, shiftBetween } from "../../analysis/drivers.ts";
import { listed } from "../../english/grammar.ts";
import type { Input } from "../../kinds/inputs.ts";
import { isAction } from "../../words/verdicts.ts";
import type { Comparer, Comparison } from "../examiner.ts";
import { percent } from "../rules/words.ts";
import { driversFrom, Sensitivity } from "./effects.ts";
import { shortPhrase, stepsOf, type Survey } from "./findings.ts";
import { drawSample, effectsOfEach, inputsOf } from "./survey.ts";

/** Less of the credit than this may move from one sample to another, with the same policy. */
const LEAST_SHIFT = 0.1;
const MOST_TOLD = 3;

export const driversComparer: Comparer = { title: "how their drivers differ", examine };

async function examine(comparison: Comparison): Promise<Finding[]> {
  const { witness, against, names, layout, spec, seed, signal } = comparison;
  const sample = await drawSample(comparison, Boolean(witness.memory ?? against.memory));
  const inputs = inputsOf(layout, sample);
  const surveyOf = async (policy: Witness, done: number): Promise<Survey> => {
    const sensitivity = await Sensitivity.of({ witness: policy, layout, spec }, sample, createRandom(seed, 34));
    const progress = (share: number): void => comparison.progress(done + share / 2);
    return { sensitivity, inputs, effects: await effectsOfEach(sensitivity, inputs, { signal, progress }) };
  };
  const surveys = [await surveyOf(witness, 0), await surveyOf(against, 0.5)];
  const others = surveys[0].sensitivity.outcomes.filter(({ name, proxy }) => !isAction(name) && !proxy);

  return ["action", ...others.map(({ name }) => name)].flatMap((outcome): Finding[] => {
    const [own, other] = surveys.map(({ effects }) => driversFrom(outcome, inputs, effects));
    const shift = shiftBetween(other, own);
    if (own.length === 0 || other.length === 0 || shift < LEAST_SHIFT) return [];
    const moves = inputs
      .map((input, index) => ({ input, index, now: shareOf(input, own), was: shareOf(input, other) }))
      .filter(({ now, was }) => Math.abs(now - was) >= shift / 10)
      .sort((a, b) => Math.abs(b.now - b.was) - Math.abs(a.now - a.was));
    const clause = (way: "more" | "less"): string[] => {
      const told = moves.filter(({ now, was }) => now > was === (way === "more")).slice(0, MOST_TOLD);
      const items = told.map(
        ({ input, now, was }) => `${shortPhrase(input)} (${percent(now)} against ${percent(was)})`,
      );
      return told.length > 0 ? [`${way} on ${listed(items)}`] : [];
    };
    const how = listed([...clause("more"), ...clause("less")]) || "a little otherwise on many inputs";
    const evidence = moves.slice(0, 2 * MOST_TOLD).flatMap(({ input, now, was }) => [
      { name: `share of ${input.name} for ${names[0]}`, value: now, share: true },
      { name: `share of ${input.name} for ${names[1]}`, value: was, share: true },
    ]);
    const rows = moves.slice(0, 1).flatMap(({ index, now, was }) => surveys[now > was ? 0 : 1].effects[index].rows);
    return [
      {
        kind: "drivers",
        text: `Beside that of ${names[1]}, the ${outcome} of ${names[0]} depends ${how}.`,
        cost: 0,
        basis: "recording",
        evidence: [{ name: "share that moved", value: shift, share: true }, ...evidence],
        steps: stepsOf(sample, rows),
        details: { outcome, inputs, drivers: own, against: other },
      },
    ];
  });
}

function shareOf({ name }: Input, drivers: readonly Driver[]): number {
  return drivers.find((driver) => driver.name === name)?.share ?? 0;
}
