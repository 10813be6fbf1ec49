// A table saved as CSV by a program, a spreadsheet or a person.

import Papa from "papaparse";
import { lineAt } from "../text.ts";
import { Cells } from "./cells.ts";
import { Numbers } from "./numbers.ts";
import { fold, partOf, roleOf } from "./roles.ts";
import { type ImportOptions, refuse } from "./source.ts";
import type { Table } from "./table.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const HEADER_WITHIN = 50;

export function csvTable(text: string, options: ImportOptions): Table {
  const { delimiter, header, index } = findHeader(text, options);
  const numbers = new Numbers();
  const columns = header.map((name) => new Cells(name, numbers));
  const seen = new Set<string>();
  for (const name of header) {
    if (name !== "" && seen.has(fold(name))) refuse(`two columns are named "${name}"`);
    seen.add(fold(name));
  }
  const named = header.findLastIndex((name) => name !== "") + 1;
  const captions = header.findIndex((name) => roleOf(name) === "captions");
  const starts: number[] = [];
  let [position, skipped] = [0, 0];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    step({ data, errors, meta }) {
      const start = position;
      position = meta.cursor;
      if (skipped++ <= index) return;
      const fail = (cause: string): never => refuse(`line ${lineAt(text, start)} ${cause}`);
      if (errors.length > 0) fail(`cannot be read: ${errors[0].message}`);
      const cells = data.map(clean);
      const filled = cells.findLastIndex((cell) => cell !== "") + 1;
      // Files that were joined end to end repeat their header.
      if (filled === 0 || header.every((name, i) => name === cells[i])) return;
      if (filled > named || cells.length < named) fail(`has ${cells.length} cells, but the header has ${named}`);
      for (let i = 0; i < named; i++) columns[i].set(starts.length, (i !== captions && listIn(cells[i])) || cells[i]);
      starts.push(start);
    },
  });
  return { columns, rows: starts.length, place: (row) => `line ${lineAt(text, starts[row])}` };
}

/** The row and the delimiter that give the most known names. Titles and notes may stand above it. */
function findHeader(text: string, options: ImportOptions): { delimiter: string; header: string[]; index: number } {
  const own = [...(options.features ?? []), ...(options.outcomes ?? [])].map(fold);
  const known = (name: string): boolean => !!(roleOf(name) ?? partOf(name)) || own.includes(fold(name));
  let best = { delimiter: "", header: [] as string[], index: 0, score: 1 };
  const top = text.split("\n", HEADER_WITHIN).join("\n");
  for (const delimiter of DELIMITERS) {
    for (const [index, row] of Papa.parse<string[]>(top, { delimiter, newline: "\n" }).data.entries()) {
      const header = row.map(clean);
      const names = header.filter((name) => name !== "" && name.length <= 256);
      // The number of cells only breaks ties.
      const score = names.filter(known).length + 1 - 1 / (names.length + 1);
      if (score > best.score) best = { delimiter, header, index, score };
    }
  }
  if (best.delimiter) return best;
  return refuse(`none of the first ${HEADER_WITHIN} lines is a header with a name such as action, reward or value`);
}

/** A space before a quoted cell hides its quotes from the parser. */
function clean(cell: string): string {
  const text = cell.trim();
  return cell[0] === " " && text[0] === '"' && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}

/** An array in one cell, as pandas writes it: "[1.5, 2.0]" or "[1.5 2. ]". */
function listIn(cell: string): unknown[] | undefined {
  if (cell[0] !== "[") return undefined;
  try {
    return JSON.parse(
      cell.replace(/[^\s,[\]]+/g, (item) => JSON.stringify(item)).replace(/(["\]])\s+(?=["[])/g, "$1,"),
    );
  } catch {
    return undefined;
  }
}
