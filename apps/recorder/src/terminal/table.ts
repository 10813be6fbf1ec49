// Rows of text as aligned columns.

import { plain } from "./plain.ts";

/** Columns of figures are aligned on the right. */
export function tableText(given: readonly (readonly string[])[]): string {
  const rows = given.map((row) => row.map(plain));
  const columns = rows[0].map((_, i) => ({
    width: rows.reduce((widest, row) => Math.max(widest, row[i].length), 0),
    figures: rows.slice(1).every((row) => /^(-?\d[\d.e+-]*%?|–|)$/.test(row[i])),
  }));
  const pad = (cell: string, i: number): string => cell[columns[i].figures ? "padStart" : "padEnd"](columns[i].width);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
