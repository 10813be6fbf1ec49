// A table saved as CSV by a program, a spreadsheet or a person.

import Papa from "papaparse";
import { lineAt } from "../text.ts";
import { Columns } from "./columns.ts";
import { wordPartOf } from "./named-parts.ts";
import { fold, partOf, roleOf } from "./roles.ts";
import { type ImportOptions, refuse } from "./source.ts";
import type { Table } from "./table.ts";

const DELIMITERS = [",", ";", "\t", "|"];
const HEADER_WITHIN = 50;

interface Header {
  delimiter: string;
  header: string[];
  /** Which row it is. */
  index: number;
  score: number;
}

export function csvTable(text: string, options: ImportOptions): Table {
  const marked = findHeader(text, DELIMITERS, options);
  if (marked && marked.header.length > 1) return tableOf(text, marked);
  // np.savetxt parts its columns with spaces. That comes last, since any title has them too.
  const spaced = text.replace(/[ \t]+/g, " ").replace(/^ | $/gm, "");
  const unmarked = findHeader(spaced, [" "], options);
  if (unmarked && unmarked.header.length > 1 && unmarked.score > (marked?.score ?? 0)) return tableOf(spaced, unmarked);
  const none = `none of the first ${HEADER_WITHIN} lines is a header with a name such as action, reward or value`;
  return tableOf(text, marked ?? refuse(none));
}

function tableOf(text: string, { delimiter, header, index }: Header): Table {
  const seen = new Set<string>();
  for (const name of header) {
    if (name !== "" && seen.has(fold(name))) refuse(`two columns are named "${name}"`);
    seen.add(fold(name));
  }
  const columns = new Columns();
  const own = header.map((name) => (name === "" ? undefined : columns.named(name)));
  const named = header.findLastIndex((name) => name !== "") + 1;
  const starts: number[] = [];
  let [position, skipped] = [0, 0];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    step({ data, errors, meta }) {
      const start = position;
      position = meta.cursor;
      if (skipped++ <= index || text.startsWith("# ", start)) return;
      const fail = (cause: string): never => refuse(`line ${lineAt(text, start)} ${cause}`);
      if (errors.length > 0) fail(`cannot be read: ${errors[0].message}`);
      const cells = data.map(clean);
      const filled = cells.findLastIndex((cell) => cell !== "") + 1;
      // Files that were joined end to end repeat their header.
      if (filled === 0 || header.every((name, i) => name === cells[i])) return;
      if (filled > named || cells.length < named) fail(`has ${cells.length} cells, but the header has ${named}`);
      own.forEach((column, i) => column && columns.set(column, starts.length, cells[i] ?? ""));
      starts.push(start);
    },
  });
  return { columns: columns.all, rows: starts.length, place: (row) => `line ${lineAt(text, starts[row])}` };
}

/** The row and the delimiter that give the most known names. Titles and notes may stand above it. */
function findHeader(text: string, delimiters: string[], options: ImportOptions): Header | undefined {
  const own = [...(options.features ?? []), ...(options.outcomes ?? [])].map(fold);
  const known = (name: string): boolean =>
    !!(roleOf(name) ?? partOf(name) ?? wordPartOf(name)) || own.includes(fold(name));
  let best = { delimiter: "", header: [] as string[], index: 0, score: 1 };
  // np.savetxt writes its header as a comment.
  const top = text
    .split("\n", HEADER_WITHIN)
    .map((line) => line.replace(/^#+ */, ""))
    .join("\n");
  for (const delimiter of delimiters) {
    for (const [index, row] of Papa.parse<string[]>(top, { delimiter, newline: "\n" }).data.entries()) {
      const header = row.map(clean);
      const names = header.filter((name) => name !== "" && name.length <= 256);
      // The number of cells only breaks ties.
      const score = names.filter(known).length + 1 - 1 / (names.length + 1);
      if (score > best.score) best = { delimiter, header, index, score };
    }
  }
  return best.delimiter ? best : undefined;
}

/** A space before a quoted cell hides its quotes from the parser. */
function clean(cell: string): string {
  const text = cell.trim();
  return cell[0] === " " && text[0] === '"' && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}
