// A table saved as JSON Lines: one object for each step. Nested objects become columns such as "observation.map".

import { jsonLines } from "../text.ts";
import { Cells } from "./cells.ts";
import { Numbers } from "./numbers.ts";
import { fold, roleOf } from "./roles.ts";
import { refuse } from "./source.ts";
import type { Table } from "./table.ts";

const MOST_DEPTH = 16;
const MOST_COLUMNS = 4096;

export function jsonlTable(path: string, text: string): Table {
  const numbers = new Numbers();
  const columns = new Map<string, Cells>();
  const spellings = new Map<string, Cells>();
  const lines: number[] = [];
  const columnOf = (name: string): Cells => {
    const cells = columns.get(fold(name)) ?? new Cells(name.trim(), numbers);
    if (columns.set(fold(name), cells).size > MOST_COLUMNS) refuse(`there are more than ${MOST_COLUMNS} keys`);
    spellings.set(name, cells);
    return cells;
  };
  const visit = (object: Record<string, unknown>, prefix: string, depth: number): void => {
    for (const key in object) {
      const [name, value] = [prefix + key, object[key]];
      if (isObject(value) && depth < MOST_DEPTH) visit(value, `${name}.`, depth + 1);
      else (spellings.get(name) ?? columnOf(name)).set(lines.length, typeof value === "string" ? value.trim() : value);
    }
  };
  const verdicts = new Map<string, boolean>();
  const isObservation = (key: string): boolean =>
    verdicts.get(key) ?? (verdicts.set(key, roleOf(key) === "observations").get(key) as boolean);
  let hasObservations = false;
  for (const [value, line] of jsonLines(path, text)) {
    if (!isObject(value)) refuse(`line ${line} must be an object, such as {"observation": [0.1, 2], "value": 3}`);
    const observed = Object.keys(value).some(isObservation);
    if (lines.length > 0 && observed !== hasObservations)
      refuse(`line ${observed ? lines[0] : line} has no observation`);
    hasObservations = observed;
    visit(value, "", 0);
    lines.push(line);
  }
  return { columns: [...columns.values()], rows: lines.length, place: (row) => `line ${lines[row]}` };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
