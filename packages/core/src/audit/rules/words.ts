// Actions, corrections and intervals in a finding's sentence.

import { actionNamesOf, type Space } from "@elsewise/gym";
import { definite, figure, listed } from "../../english/grammar.ts";
import type { Correction } from "../../simulator/override.ts";
import type { Estimate } from "../intervals.ts";
import type { Case } from "./examples.ts";

/** More replacements than this are summed up. */
const MOST_TOLD = 4;

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function percent(share: number): string {
  return `${share < 0.01 ? Number((100 * share).toPrecision(1)) : Math.round(100 * share)}%`;
}

/** "31 (12 to 50)" */
export function estimateText({ value, interval: [low, high] }: Estimate): string {
  return `${figure(value)} (${figure(low)} to ${figure(high)})`;
}

/** "the thigh torque", "action[1]" or "its action". */
export function dimensionText(space: Space | undefined, dimension: number): string {
  const names = actionNamesOf(space);
  const title = names[dimension]?.title;
  return title === undefined ? (names.length > 1 ? `action[${dimension}]` : "its action") : definite(title);
}

/** `"fire left engine"` or `action 2`. */
export function choiceText(space: Space | undefined, dimension: number, choice: number): string {
  const label = actionNamesOf(space)[dimension]?.labels?.[choice];
  return label === undefined ? `action ${choice}` : `"${label}"`;
}

/** " for the turret", where a discrete action has several factors. */
export function factorText(space: Space | undefined, dimension: number): string {
  return actionNamesOf(space).length > 1 ? ` for ${dimensionText(space, dimension)}` : "";
}

/** `choosing "brake" instead of "coast"`. The replacements that the cases need most often are told. */
export function correctionText(correction: Correction, space: Space | undefined, cases: readonly Case[]): string {
  const { dimension } = correction;
  if ("replace" in correction) {
    const { replace } = correction;
    const often = (own: number): number => cases.filter(({ action }) => action[dimension] === own).length;
    const all = Object.keys(replace)
      .map(Number)
      .sort((a, b) => often(b) - often(a));
    const told = all.filter((own, i) => i === 0 || (i < MOST_TOLD && often(own) > 0));
    const name = (choice: number): string => choiceText(space, dimension, choice);
    const isSwap = told.length === 2 && told.every((own, i) => replace[own] === told[1 - i]);
    const parts = [...new Set(told.map((own) => replace[own]))].map((other) => {
      const replaced = told.filter((own) => replace[own] === other);
      return `${name(other)} instead of ${listed(replaced.map(name), "or")}`;
    });
    const rest = all.some((own) => !told.includes(own) && often(own) > 0) ? ", with rarer changes," : "";
    // Each part may hold an "or", so two are parted by a comma too.
    const choosing = `choosing ${parts.length === 2 ? parts.join(", and ") : listed(parts)}`;
    return `${isSwap ? `swapping ${listed(told.map(name))}` : choosing}${factorText(space, dimension)}${rest}`;
  }
  const [name, { scale, offset }] = [dimensionText(space, dimension), correction];
  if (scale < 0) return `reversing ${name}`;
  if (scale === 0) return `setting ${name} to ${figure(offset)}`;
  return `setting ${name} ${figure(Math.abs(offset))} ${offset > 0 ? "higher" : "lower"}`;
}
