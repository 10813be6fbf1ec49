// Words as category ids with labels.

import type { Feature } from "@elsewise/gym";

export type Labels = NonNullable<Feature["labels"]>;

const MOST_LABELS = 256;

/** "5%", "12 1 0" and "Point(1, 2)" are amounts that could not be read, and no names of categories. */
export function isWord(text: string | null | undefined): boolean {
  return !/^(?:[-+\p{Sc}]*\.?\d|[[({<].{2}|[\w.]+\()/su.test(text ?? "");
}

/** Words that differ only in how they are typed have one key. */
export function keyOf(word: string): string {
  return word.trim().normalize("NFKC").toLowerCase().replace(/\.$/, "");
}

/** In the order of their keys, each as it was first spelled. */
export function distinctWords(texts: Iterable<string | null | undefined>): string[] {
  const words = new Map<string, string>();
  for (const text of new Set(texts)) if (text && !words.has(keyOf(text))) words.set(keyOf(text), text);
  return [...words.keys()].sort().map((key) => words.get(key) as string);
}

/** There are none if there would be too many. A row without a word is NaN. */
export function categoriesOf(
  texts: (string | null | undefined)[],
  rows: number,
): { values: Float64Array; labels: Labels } | undefined {
  const words = distinctWords(texts);
  if (words.length > MOST_LABELS) return undefined;
  const ids = new Map(words.map((word, id) => [keyOf(word), id]));
  const values = Float64Array.from({ length: rows }, (_, row) => ids.get(keyOf(texts[row] ?? "")) ?? NaN);
  return { values, labels: labelsOf(words) };
}

export function labelsOf(words: string[]): Labels {
  return Object.fromEntries(words.entries());
}

/** For each of `wanted`, its position among `words`, or −1. */
export function positionsIn(words: string[], wanted: string[]): number[] {
  const keys = words.map(keyOf);
  return wanted.map((word) => keys.indexOf(keyOf(word)));
}
