// Which of a table's other columns the agent observed, and which hold the next observation.

import type { Cells } from "./cells.ts";
import { fold, type Role, roleOf, wordsOf } from "./roles.ts";
import { listed } from "./source.ts";

const LATER = /^(?:next|new)(.+)$|^(.+?)(?:next|new|prime|['′])$/;
/** A name with a word of any other role, or one of these, may well be bookkeeping. */
const HARMLESS: (Role | undefined)[] = [undefined, "observations", "mean", "std", "lengths", "atoms"];
const SUSPECT = /^(a|r|time|id|idx|frame|worker|policy|prev.*|next.*)$/;

/** `given` are the features that the user named, or none at all where a column is the observation. */
export function chooseFeatures(
  others: Cells[],
  given: Cells[] | undefined,
  notes: string[],
): { features: Cells[]; next: Cells[] } {
  const names = new Set([...others, ...(given ?? [])].map(({ name }) => fold(name)));
  const later = new Map<string, Cells>();
  for (const cells of others) {
    const [, before, after] = LATER.exec(fold(cells.name)) ?? [];
    const earlier = before ?? after;
    if (earlier && (names.has(earlier) || roleOf(earlier))) later.set(earlier, cells);
  }
  const twins = new Set(later.values());
  const features = given ?? others.filter((cells) => !twins.has(cells));
  const suspects = given ? [] : features.map(({ name }) => name).filter(isSuspect);
  if (suspects.length > 0) {
    notes.push(`read as features: ${listed(suspects)}. If the agent did not observe them, name the rest in --features`);
  }
  const next = features.flatMap(({ name }) => later.get(fold(name)) ?? []);
  return { features, next: next.length === features.length ? next : [] };
}

function isSuspect(name: string): boolean {
  return SUSPECT.test(fold(name)) || wordsOf(name).some((word) => !HARMLESS.includes(roleOf(word)));
}
