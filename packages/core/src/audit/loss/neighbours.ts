// The patches that are one small change away from good ones: a bound moved, another feature, or another correction.

import type { Random } from "@elsewise/gym";
import { corrected, type Correction } from "../../simulator/override.ts";
import type { Table } from "../rules/features.ts";
import type { Patch } from "../rules/player.ts";
import { conditionFor, overlap, type Rule, rowsWithin } from "../rules/rule.ts";
import { outwards } from "../rules/sharpen.ts";
import type { Alternatives } from "./alternatives.ts";
import type { Arena } from "./arena.ts";
import { distinct, unique } from "./suggestions.ts";

export interface Neighbourhood {
  arena: Arena;
  alternatives: readonly Alternatives[];
  suggestions: readonly Patch[];
  random: Random;
}

/** A bound is moved until the rule holds this many times as often. */
const GROWTHS = [0.75, 1.3, 0.5, 1.9];
/** A suggested rule is near if it shares this much of its steps, and the same as another if it shares that much. */
const OVERLAP = { near: 0.3, same: 0.9 };
const MOST_SUGGESTED = 10;
/** Another correction must change the action at this share of the rule's steps. */
const NOTICEABLE = 0.04;

/** The leaders and up to `most` in all. The first leader has twice the neighbours that the second has. */
export function fieldAround(leaders: readonly Patch[], most: number, neighbourhood: Neighbourhood): Patch[] {
  const crossed = leaders.flatMap(({ rule, correction: own }) =>
    leaders
      .filter(({ correction }) => correction.dimension === own.dimension)
      .map(({ correction }) => ({ rule, correction })),
  );
  const turns = leaders
    .slice(0, 2)
    .flatMap((leader, i) =>
      changesOf(leader, neighbourhood).flatMap((kind) => kind.map((patch, turn) => ({ patch, turn: turn * (i + 1) }))),
    );
  const all = [...leaders, ...crossed, ...turns.sort((a, b) => a.turn - b.turn).map(({ patch }) => patch)];
  return unique(all).slice(0, most);
}

/** A list for each kind of change, the likeliest first. */
function changesOf(patch: Patch, { arena, alternatives, suggestions, random }: Neighbourhood): Patch[][] {
  const { rule, correction } = patch;
  const { table } = arena.described;
  const rows = rowsWithin(rule, table);
  const isNear = (other: Patch): boolean =>
    other.correction.dimension === correction.dimension &&
    other.rule.some(({ feature }) => rule.some((condition) => condition.feature === feature)) &&
    overlap(rows, rowsWithin(other.rule, table)) > OVERLAP.near;
  const rules = [
    resized(rule, table),
    distinct([patch, ...suggestions.filter(isNear)], table, MOST_SUGGESTED + 1, OVERLAP.same)
      .slice(1)
      .map((other) => other.rule),
  ];
  const corrections = random
    .shuffle(alternatives[correction.dimension].near(correction))
    .map((other) => ({ other, share: shareChanged(arena, rows, correction, other) }))
    .filter(({ share }) => share > NOTICEABLE)
    .sort((a, b) => b.share - a.share);
  return [
    ...rules.map((list) => list.map((other) => ({ rule: other, correction }))),
    corrections.map(({ other }) => ({ rule, correction: other })),
  ];
}

/** With one bound moved, or left out. */
function resized(rule: Rule, table: Table): Rule[] {
  const count = rowsWithin(rule, table).length;
  const values = rule.map((condition, at) =>
    outwards(condition, rowsWithin(rule.toSpliced(at, 1), table), table).map((row) => table[condition.feature][row]),
  );
  const moved = GROWTHS.map((growth) => Math.round(growth * count)).flatMap((wanted) =>
    rule.flatMap(({ feature, low, high }, at) => {
      const movable = low !== high && wanted < values[at].length;
      const other = movable && conditionFor(feature, values[at], wanted, Math.floor(wanted / 50));
      return other ? [rule.with(at, other)] : [];
    }),
  );
  return [...moved, ...rule.map((_, at) => rule.toSpliced(at, 1))];
}

/** By the actions that were recorded at these described steps. */
function shareChanged(
  { examination, described, simulator }: Arena,
  entries: number[],
  a: Correction,
  b: Correction,
): number {
  const { choices } = simulator;
  const changed = entries.filter((entry) => {
    const taken = examination.recording.actions?.[described.rows[entry] * choices.size + a.dimension] ?? NaN;
    return corrected(taken, a, choices) !== corrected(taken, b, choices);
  });
  return changed.length / entries.length;
}
