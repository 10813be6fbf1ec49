// Gathers the columns of a table into arrays: "probs_0" and "probs_1" into one, and plain features into a vector.

import { ARRAYS, type DType, type NumericArray } from "@elsewise/gym";
import type { Cells } from "./cells.ts";
import { chooseFeatures } from "./features.ts";
import { type Groups, wordGroups } from "./named-parts.ts";
import { fold, partOf, type Role, roleOf } from "./roles.ts";
import { type ImportOptions, listed, type Recording, refuse, type Source, takeFrom } from "./source.ts";

export interface Table {
  columns: Cells[];
  rows: number;
  place(row: number): string;
}

const OBSERVED: (Role | undefined)[] = ["observations", "next_observations"];

export function recordingOf(table: Table, options: ImportOptions): Recording {
  const { columns, rows, place } = table;
  if (rows === 0) refuse("there are no steps");
  const named = (name: string): Cells =>
    columns.find((cells) => fold(cells.name) === fold(name)) ??
    refuse(`there is no column "${name}" among ${listed(columns.map(({ name }) => name))}`);
  const given = options.features?.map(named);
  const outcomes = (options.outcomes ?? []).map(named);
  const free = columns.filter((cells) => cells.shape && !outcomes.includes(cells) && !given?.includes(cells));

  const notes: string[] = [];
  const groups = wordGroups(free, rows, notes);
  const taken = new Set([...groups.values()].flat().map(({ cells }) => cells));
  const alone = [...outcomes];
  const others: Cells[] = [];
  for (const cells of columns.filter(
    (cells) => !taken.has(cells) && !outcomes.includes(cells) && !given?.includes(cells),
  )) {
    const role = roleOf(cells.name);
    const piece = role ? undefined : partOf(cells.name);
    if (given && OBSERVED.includes(role ?? piece?.role)) continue;
    const isGroup = piece && piece.role !== "unused" && !cells.shape?.length;
    if (isGroup) groups.set(piece.role, [...(groups.get(piece.role) ?? []), { part: piece.part, cells }]);
    else if (cells.shape) (role || piece ? alone : others).push(cells);
  }

  const sourceFor = (name: string, cells: Cells[], names?: string[]): Source =>
    sourceOf(name, cells, table, options, names);
  const sources: Source[] = [];
  sortParts(groups, options.actionNames ?? []);
  for (const [role, parts] of groups) {
    const members = parts.map(({ cells }) => cells);
    if (OBSERVED.includes(role) && alone.some(({ name }) => partOf(name)?.role === role)) alone.push(...members);
    else if (isNumbered(parts)) {
      const gap = parts.findIndex(({ part }, i) => Number(part) !== Number(parts[0].part) + i);
      if (gap > 0) refuse(`the column ${members[gap].name} does not follow on from ${members[gap - 1].name}`);
      sources.push(
        sourceFor(
          role,
          members,
          members.map(({ name }) => name),
        ),
      );
    } else {
      const words = parts.map(({ part }) => part);
      sources.push({ ...sourceFor(role, members, words), parts: words });
    }
  }

  const observed = [...sources, ...alone].some(({ name }) => (roleOf(name) ?? partOf(name)?.role) === "observations");
  const { features, next } = chooseFeatures(others, observed ? (given ?? []) : given, notes);
  const names = features.map(({ name }) => name);
  for (const [role, members] of [
    ["observations", features],
    ["next_observations", next],
  ] as const) {
    if (features.some(({ shape }) => shape?.length)) {
      sources.push(...members.map((cells, i) => sourceFor(names.length > 1 ? `${role}/${names[i]}` : role, [cells])));
    } else if (members.length > 0) sources.push(sourceFor(role, members, names));
  }
  const used = new Set([...features, ...next]);
  const rest = [...alone, ...others].filter((cells) => cells.shape && !used.has(cells));
  return { sources: [...sources, ...rest.map((cells) => sourceFor(cells.name, [cells]))], place, notes, isText: true };
}

function isNumbered(parts: { part: string }[]): boolean {
  return parts.every(({ part }) => /^\d+$/.test(part));
}

/** Numbers rise. Words have one order in all groups: that of the actions' names, or else that of the first group. */
function sortParts(groups: Groups, actionNames: string[]): void {
  const orderOf = (words: string[]): Map<string, number> =>
    new Map([...new Set(words.map(fold))].map((word, i) => [word, i]));
  const wordsIn = (observed: boolean): string[] =>
    [...groups].flatMap(([role, parts]) => (OBSERVED.includes(role) === observed ? parts.map(({ part }) => part) : []));
  const [ofFeatures, ofActions] = [orderOf(wordsIn(true)), orderOf([...actionNames, ...wordsIn(false)])];
  for (const [role, parts] of groups) {
    const order = OBSERVED.includes(role) ? ofFeatures : ofActions;
    const rank = isNumbered(parts) ? Number : (part: string): number => order.get(fold(part)) as number;
    parts.sort((a, b) => rank(a.part) - rank(b.part));
  }
}

/** With `names`, the columns are single values that lie side by side. Without, there is one column of any shape. */
function sourceOf(
  name: string,
  columns: Cells[],
  { rows, place }: Table,
  options: ImportOptions,
  names?: string[],
): Source {
  const categorical = options.categorical?.map(fold) ?? [];
  // An action's name may be any text, such as "1st gear".
  const isAction = roleOf(name) === "actions" && options.actionNames !== undefined;
  const finished = columns.map((cells) => cells.finish(rows, isAction || categorical.includes(fold(cells.name))));
  const faulty = columns.find(({ fault }) => fault);
  const shape = [rows, ...(names ? [names.length] : (columns[0].shape ?? []))];
  const isBinary = (values: NumericArray): boolean => values instanceof Uint8Array && values.every((x) => x <= 1);
  let dtype: DType = "float64";
  if (finished.every(({ values }) => values instanceof Uint8Array)) {
    const binary = columns.every(({ truths }) => truths) || (shape.length > 2 && isBinary(finished[0].values));
    dtype = binary ? "bool" : shape.length > 2 ? "uint8" : "int32";
  } else if (finished.every(({ values }) => !(values instanceof Float64Array))) dtype = "int32";

  let { values } = finished[0];
  if (!faulty && (names || !(values instanceof ARRAYS[dtype]))) {
    values = new ARRAYS[dtype](values.length * columns.length);
    for (const [i, { values: column }] of finished.entries()) {
      for (let row = 0; row < column.length; row++) values[row * columns.length + i] = column[row];
    }
  }
  const features = (names ?? (shape.length === 1 ? [name] : undefined))?.map((name, i) => {
    const { labels } = finished[i];
    return { name, ...((labels || columns[i].truths) && { categorical: true }), ...(labels && { labels }) };
  });
  return {
    name,
    dtype,
    shape,
    features,
    fault: faulty?.fault && `${faulty.name} in ${place(faulty.fault.row)} ${faulty.fault.cause}`,
    read: () => takeFrom(values),
    texts: async () => Array.from({ length: rows }, (_, row) => columns[0].texts[row] ?? null),
  };
}
