// Gathers the columns of a table into arrays: "probs_0" and "probs_1" into one, and plain features into a vector.

import { ARRAYS, type DType, type NumericArray } from "@elsewise/gym";
import type { Cells } from "./cells.ts";
import { fold, partOf, type Role, roleOf } from "./roles.ts";
import { type ImportOptions, listed, type Recording, refuse, type Source, takeFrom } from "./source.ts";

export interface Table {
  columns: Cells[];
  rows: number;
  place(row: number): string;
}

const OBSERVED: (Role | undefined)[] = ["observations", "next_observations"];

export function recordingOf({ columns, rows, place }: Table, options: ImportOptions): Recording {
  if (rows === 0) refuse("there are no steps");
  const named = (name: string): Cells =>
    columns.find((cells) => fold(cells.name) === fold(name)) ??
    refuse(`there is no column "${name}" among ${listed(columns.map(({ name }) => name))}`);
  let features = options.features?.map(named);
  const outcomes = (options.outcomes ?? []).map(named);

  const groups = new Map<Role, { part: string; cells: Cells }[]>();
  const alone = [...outcomes];
  const others: Cells[] = [];
  for (const cells of columns.filter((cells) => !outcomes.includes(cells) && !features?.includes(cells))) {
    const role = roleOf(cells.name);
    const piece = role ? undefined : partOf(cells.name);
    if (features && OBSERVED.includes(role ?? piece?.role)) continue;
    const isGroup = piece && piece.role !== "unused" && !cells.shape?.length;
    if (isGroup) groups.set(piece.role, [...(groups.get(piece.role) ?? []), { part: piece.part, cells }]);
    else (role || piece ? alone : others).push(cells);
  }

  const sources: Source[] = [];
  const single = (cells: Cells, name = cells.name): Source => sourceOf(name, [cells], rows, place);
  for (const [role, parts] of groups) {
    const isDict = OBSERVED.includes(role) && alone.some(({ name }) => partOf(name)?.role === role);
    const numbered = parts.every(({ part }) => /^\d+$/.test(part));
    if (numbered) parts.sort((a, b) => Number(a.part) - Number(b.part));
    const gap = parts.findIndex(({ part }, i) => numbered && Number(part) !== Number(parts[0].part) + i);
    if (isDict) alone.push(...parts.map(({ cells }) => cells));
    else if (gap > 0)
      refuse(`the column ${parts[gap].cells.name} does not follow on from ${parts[gap - 1].cells.name}`);
    else {
      const names = parts.map(({ part, cells }) => (numbered ? cells.name : part));
      sources.push(
        sourceOf(
          role,
          parts.map(({ cells }) => cells),
          rows,
          place,
          names,
        ),
      );
    }
  }
  const observed = [...sources, ...alone].some(({ name }) => (roleOf(name) ?? partOf(name)?.role) === "observations");
  if (!observed) features ??= others.filter((cells) => cells.shape);
  if (features?.some(({ shape }) => shape?.length)) {
    sources.push(...features.map((cells, _, all) => single(cells, `observations${all[1] ? `/${cells.name}` : ""}`)));
  } else if (features?.length) {
    sources.push(
      sourceOf(
        "observations",
        features,
        rows,
        place,
        features.map(({ name }) => name),
      ),
    );
  }
  const rest = [...alone, ...others].filter((cells) => cells.shape && !features?.includes(cells));
  return { sources: [...sources, ...rest.map((cells) => single(cells))], place };
}

/** With `names`, the columns are single values that lie side by side. Without, there is one column of any shape. */
function sourceOf(name: string, columns: Cells[], rows: number, place: Table["place"], names?: string[]): Source {
  const finished = columns.map((cells) => cells.finish(rows));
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
    take: takeFrom(values),
    texts: async () => Array.from({ length: rows }, (_, row) => columns[0].texts[row] ?? null),
  };
}
