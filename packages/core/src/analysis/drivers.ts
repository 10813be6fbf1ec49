// The overall picture: across many counterfactuals, which features drive each outcome, and how that shifts.

import type { Answer, Change, Goal } from "@elsewise/client";
import { isReason } from "../words/changes.ts";

export interface Asked {
  goals: readonly Goal[];
  answer: Answer;
}

export interface Driver {
  /** A feature, a layer or a kind of thing. */
  name: string;
  /** Its share of the credit. Each counterfactual has one unit, split evenly over the changes that it needs. */
  share: number;
  /** 1 when more of it always went with more of the outcome, −1 when always with less, 0 when neither. */
  sign: number;
}

export interface Drivers {
  /** How many counterfactuals this sums up. */
  answers: number;
  /** The largest share first. */
  drivers: Driver[];
}

export interface OutcomeDrivers extends Drivers {
  outcome: string;
  /** The same for each version of the policy, oldest first. `shift` is the share that moved since the one before. */
  policies: (Drivers & { policy_version: number; shift: number | null })[];
}

/** Counts the answers that were found for one moving goal, since with several a change cannot be credited. */
export function driversOf(asked: readonly Asked[]): OutcomeDrivers[] {
  const cases = asked.flatMap(({ goals, answer }) => {
    const moving = goals.filter(({ direction }) => direction !== "steady");
    // Where a past has changed, the present only follows from that.
    const changes = answer.found ? (answer.earlier ?? answer).changes.filter(isReason) : [];
    if (moving.length !== 1 || changes.length === 0) return [];
    const [{ outcome, direction }] = moving;
    const sign = direction === "up" ? 1 : direction === "down" ? -1 : 0;
    return [{ outcome, sign, changes, version: answer.policy_version }];
  });
  return [...new Set(cases.map(({ outcome }) => outcome))].map((outcome) => {
    const own = cases.filter((one) => one.outcome === outcome);
    const versions = [...new Set(own.flatMap(({ version }) => version ?? []))].sort((a, b) => a - b);
    const tallies = versions.map((wanted) => tally(own.filter(({ version }) => version === wanted)));
    const policies = tallies.map((now, i) => ({
      policy_version: versions[i],
      shift: i === 0 ? null : shiftBetween(tallies[i - 1].drivers, now.drivers),
      ...now,
    }));
    return { outcome, ...tally(own), policies };
  });
}

function tally(cases: { sign: number; changes: Change[] }[]): Drivers {
  const credits = cases.flatMap(({ sign, changes }) =>
    changes
      .flatMap(effectsOf)
      .map(([name, growth, part]) => ({ name, credit: part / changes.length, sign: sign * growth })),
  );
  return { answers: cases.length, drivers: sharesOf(credits) };
}

/** Adds up each name's credit for moving an outcome, be it in counterfactuals or in an audit. The largest first. */
export function sharesOf(credits: readonly { name: string; credit: number; sign: number }[]): Driver[] {
  const sums = new Map<string, { credit: number; signed: number }>();
  for (const { name, credit, sign } of credits) {
    const sum = sums.get(name) ?? { credit: 0, signed: 0 };
    if (credit > 0) sums.set(name, { credit: sum.credit + credit, signed: sum.signed + sign * credit });
  }
  const total = credits.reduce((sum, { credit }) => sum + credit, 0);
  const drivers = [...sums].map(([name, { credit, signed }]) => ({
    name,
    share: credit / total,
    sign: signed / credit,
  }));
  return drivers.sort((a, b) => b.share - a.share);
}

/** A thing that comes nearer to the player counts as more of it. */
function effectsOf(change: Change): [name: string, growth: number, part: number][] {
  if (change.kind === "feature") return [[change.name, Math.sign(change.to - change.from) || 0, 1]];
  const { kind, name, layer = name, becomes, values = [0, 0], from_player, to_player } = change;
  if (kind === "move") {
    const nearer = from_player && to_player ? Math.sign(Math.hypot(...from_player) - Math.hypot(...to_player)) : 0;
    return [[name, nearer, 1]];
  }
  if (kind !== "alter") return [[name, kind === "appear" ? 1 : -1, 1]];
  if (becomes === undefined) return [[layer, Math.sign(values[1] - values[0]) || 0, 1]];
  return [
    [name, -1, 0.5],
    [becomes, 1, 0.5],
  ];
}

/** The total variation distance between two sets of shares. */
export function shiftBetween(earlier: Driver[], later: Driver[]): number {
  const shares = new Map(earlier.map(({ name, share }) => [name, share]));
  return later.reduce((sum, { name, share }) => sum + Math.max(0, share - (shares.get(name) ?? 0)), 0);
}
