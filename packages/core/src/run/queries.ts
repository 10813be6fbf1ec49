// A queries file: one JSON object a line, as a program writes it or a person types it.

import { anyQuerySchema, ElsewiseError, parse, type Query, type RescueQuery } from "@elsewise/client";
import { jsonLines, readText } from "./text.ts";

/** Keys whose values are words of the query language, and keys whose values hold the user's own names as keys. */
const FIXED_WORDS = ["direction", "method", "style"];
const OWN_KEYS = ["observation", "toward", "ranges", "one_way", "weights"];

export async function readQueries(path: string): Promise<(Query | RescueQuery)[]> {
  const queries: (Query | RescueQuery)[] = [];
  for (const [value, line] of jsonLines(path, await readText(path))) {
    const where = `${path} line ${line}`;
    queries.push(parse(anyQuerySchema, foldCase(value, where), where));
  }
  if (queries.length === 0) throw new ElsewiseError("bad_input", `${path} holds no queries`);
  return queries;
}

function foldCase(value: unknown, where: string, depth = 0): unknown {
  if (typeof value !== "object" || value === null || depth > 2) return value;
  if (Array.isArray(value)) return value.map((item) => foldCase(item, where, depth + 1));
  const fold = (word: unknown): unknown => (typeof word === "string" ? word.trim().toLowerCase() : word);
  const folded = new Map<string, unknown>();
  for (const [written, inner] of Object.entries(value)) {
    const key = fold(written) as string;
    if (folded.has(key)) throw new ElsewiseError("bad_input", `${where} has the key "${key}" twice`);
    if (key === "one_way" && inner?.constructor === Object) {
      folded.set(key, Object.fromEntries(Object.entries(inner).map(([name, way]) => [name, fold(way)])));
    } else if (FIXED_WORDS.includes(key)) folded.set(key, fold(inner));
    else folded.set(key, OWN_KEYS.includes(key) ? inner : foldCase(inner, where, depth + 1));
  }
  // Tables and data frames write null for a key that a row does not have.
  return Object.fromEntries([...folded].filter(([, inner]) => inner !== null));
}
