// How two policies differ in a region, and which does better there, in words.

import type { Space } from "@elsewise/gym";
import { figure } from "../../english/grammar.ts";
import type { Estimate } from "../intervals.ts";
import { capitalised, choiceText, dimensionText, estimateText, factorText } from "../rules/words.ts";
import type { Preferences } from "./disagreement.ts";

type Names = readonly [string, string];

/** `new.onnx most often chooses "brake" where old.onnx chooses "coast"`, by the dimension that differs most. */
export function contrastText(
  { actions, choices }: Preferences,
  entries: readonly number[],
  names: Names,
  space?: Space,
): string {
  const pairsIn = (dimension: number): number[][] =>
    entries.map((entry) => actions.map((all) => all[entry * choices.size + dimension]));
  const apart = (pairs: number[][]): number =>
    mean(pairs.map(([a, b]) => (choices.factors ? Number(a !== b) : Math.abs(a - b))));
  const sizes = Array.from({ length: choices.size }, (_, i) => apart(pairsIn(i)));
  const dimension = sizes.indexOf(Math.max(...sizes));
  const pairs = pairsIn(dimension).filter(([a, b]) => a !== b);
  if (choices.factors) {
    const counts = new Map<string, number>();
    for (const pair of pairs) counts.set(`${pair}`, (counts.get(`${pair}`) ?? 0) + 1);
    const often = (pair: number[]): number => counts.get(`${pair}`) ?? 0;
    const commonest = pairs.reduce((best, pair) => (often(pair) > often(best) ? pair : best));
    const [own, other] = commonest.map((choice) => choiceText(space, dimension, choice));
    const chooses = counts.size > 1 ? "most often chooses" : "chooses";
    return `${names[0]} ${chooses} ${own}${factorText(space, dimension)} where ${names[1]} chooses ${other}`;
  }
  const [name, size, shift] = [dimensionText(space, dimension), apart(pairs), mean(pairs.map(([a, b]) => a - b))];
  const about = Number(size.toPrecision(2));
  if (Math.abs(shift) >= 0.8 * size)
    return `${names[0]} sets ${name} about ${about} ${shift > 0 ? "higher" : "lower"} than ${names[1]} does`;
  if (mean(pairs.map(([a, b]) => Number(a * b < 0))) >= 0.8)
    return `${names[0]} sets ${name} the opposite way to ${names[1]}`;
  return `they set ${name} about ${about} apart`;
}

/** 1 if the other policy is clearly ahead, -1 if the first is, and else 0. */
export function leadOf(gain?: Estimate): number {
  return gain ? Number(gain.interval[0] > 0) - Number(gain.interval[1] < 0) : 0;
}

export function playedText(gain: Estimate, [own, other]: Names): string {
  const acting = `acting as it does there`;
  if (leadOf(gain) > 0)
    return `${starting(other)} does better: by ${acting}, ${own} would gain ${estimateText(gain)} an episode.`;
  if (leadOf(gain) < 0)
    return `${starting(own)} does better: by acting as ${other} does there, it would lose ${estimateText(negated(gain))} an episode.`;
  return `Neither is clearly better: acting as ${other} does there changes the return of ${own} by ${estimateText(gain)} an episode.`;
}

export function expectedText(gain: Estimate | undefined, names: Names): string {
  if (!gain || leadOf(gain) === 0) return "Only a simulator can tell which does better there.";
  const ahead = starting(names[Number(leadOf(gain) > 0)]);
  return `${ahead} may do better: its critic expects ${figure(Math.abs(gain.value))} more there, which is only an estimate.`;
}

/** A file's name keeps its case. */
function starting(name: string): string {
  return /^(the|policy) /.test(name) ? capitalised(name) : name;
}

function negated({ value, interval: [low, high], episodes }: Estimate): Estimate {
  return { value: -value, interval: [-high, -low], episodes };
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}
