// How a finding's parts are put into words, so that the terminal, the viewer and the report agree.

import { formatNumber } from "@elsewise/gym/picture";
import type { Finding, FindingKind, Measure } from "./finding.ts";

export const KIND_TITLES: Record<FindingKind, string> = {
  loss: "Where it loses return",
  failure: "How it fails",
  reliance: "What it relies on",
  ignored: "What it ignores",
  critic: "Where its critic is wrong",
  confidence: "Where its confidence is misplaced",
  difference: "Where they act differently",
  split: "The most telling split",
  drivers: "How their drivers differ",
  onset: "When it appeared",
};

export const BASIS_TITLES: Record<Finding["basis"], string> = {
  simulator: "Played out in the simulator",
  recording: "Measured on the recording",
  estimate: "Only an estimate",
};

/** Two digits, but none past a thousandth of a percent. */
const PERCENT = new Intl.NumberFormat("en", {
  style: "percent",
  maximumSignificantDigits: 2,
  maximumFractionDigits: 3,
  roundingPriority: "lessPrecision",
  signDisplay: "negative",
});

/** "12.5" or "40%", and what is known of its error: "8.1 to 17, on 40 episodes". */
export function measureWords({ value, interval, episodes, share }: Measure): { value: string; doubt: string } {
  const format = share ? PERCENT.format : formatNumber;
  const count = episodes === undefined ? undefined : `on ${episodes} episode${episodes === 1 ? "" : "s"}`;
  const [low, high] = interval?.map((bound) => format(bound)) ?? [];
  const range = low === high ? undefined : `${low} to ${high}`;
  return { value: format(value), doubt: [range, count].filter(Boolean).join(", ") };
}

const SHOWN_MEASURES = 4;

/** The measures to show at once, and those to fold away. A single one is not worth folding. */
export function splitEvidence(measures: readonly Measure[]): [shown: Measure[], further: Measure[]] {
  const count = measures.length > SHOWN_MEASURES + 1 ? SHOWN_MEASURES : measures.length;
  return [measures.slice(0, count), measures.slice(count)];
}

/** Empty for a finding that only describes. */
export function costWords({ cost }: Finding): string {
  return cost > 0 ? `costs ${formatNumber(+cost.toPrecision(3))} return an episode` : "";
}
