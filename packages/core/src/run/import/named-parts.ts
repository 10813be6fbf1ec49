// Columns that share a role and differ by a word, such as "q_left" and "q_right" or "action_x" and "action_y".
// Joint angles "q_hip" and "q_knee" look the same, so such columns count only where they fit the actions.

import type { Cells } from "./cells.ts";
import { fold, partOf, type Role, roleOf, SCORES, wordsOf } from "./roles.ts";
import { listed } from "./source.ts";

export type Groups = Map<Role, { part: string; cells: Cells }[]>;

const GROUPED: (Role | undefined)[] = [...SCORES, "actions", "mean", "std"];

export function wordGroups(columns: Cells[], rows: number, notes: string[]): Groups {
  const groups: Groups = new Map();
  const known = new Map<Role, Cells>();
  for (const cells of columns) {
    const role = roleOf(cells.name) ?? partOf(cells.name)?.role;
    const piece = role || cells.shape?.length ? undefined : wordPartOf(cells.name);
    if (role) known.set(role, cells);
    if (piece) groups.set(piece.role, [...(groups.get(piece.role) ?? []), { part: piece.part, cells }]);
  }
  for (const [role, parts] of groups) if (parts.length < 2 || known.has(role)) groups.delete(role);

  const actions = known.get("actions");
  const { values = [], labels } = actions?.finish(rows) ?? {};
  const chosen = groups.get("actions")?.map(({ part }) => part) ?? (labels && Object.values(labels));
  // Several columns of an action are its dimensions, and have no choices to score.
  const isSingle = !actions || (roleOf(actions.name) && !actions.shape?.some((length) => length > 1));
  for (const [role, parts] of groups) {
    const words = parts.map(({ part }) => fold(part));
    if (role === "actions" || chosen?.every((word) => words.includes(fold(word)))) continue;
    const isChoice = (value: number): boolean => Number.isNaN(value) || value in words;
    if (chosen || !SCORES.includes(role) || !isSingle || !values.every(isChoice)) groups.delete(role);
    else {
      const names = listed(parts.map(({ cells }) => cells.name));
      notes.push(`read as ${role}, one for each action in turn: ${names}. If they are features, use --features`);
    }
  }
  return groups;
}

/** The longest start or end of the name that is a role, and the rest. */
export function wordPartOf(name: string): { role: Role; part: string } | undefined {
  const words = wordsOf(name);
  for (let length = words.length - 1; length > 0; length--) {
    for (const [whole, rest] of [
      [words.slice(0, length), words.slice(length)],
      [words.slice(-length), words.slice(0, -length)],
    ]) {
      const role = roleOf(whole.join(""));
      // "prev_action" and "next_action" are no parts of one action.
      const isPart = GROUPED.includes(role) && !/^(prev|previous|last|next)$/i.test(rest[0]);
      if (role && isPart) return { role, part: rest.join(" ") };
    }
  }
  return undefined;
}
