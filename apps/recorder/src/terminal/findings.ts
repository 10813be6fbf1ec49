// The findings of an audit or a comparison, for a terminal.

import type { Finding, Measure, Report } from "@elsewise/client";
import { BASIS_TITLES, KIND_TITLES, measureWords } from "@elsewise/client/finding-words";
import { formatNumber } from "@elsewise/gym/picture";
import { plain } from "./plain.ts";
import { styled } from "./styled.ts";

const INDENT = "   ";
const WIDEST = 100;

export function renderReport({ findings, notes }: Report, columns = process.stdout.columns ?? WIDEST): string {
  const width = Math.min(columns, WIDEST);
  const parts = findings.length > 0 ? findings.map((one, i) => renderFinding(one, i + 1, width)) : ["Nothing found."];
  return [...parts, ...notes.map((note) => styled("dim", wrapped(`Note: ${note}`, "", width)))].join("\n\n");
}

function renderFinding({ kind, text, cost, basis, evidence, steps }: Finding, number: number, width: number): string {
  const facts = [BASIS_TITLES[basis], ...(cost > 0 ? [`costs ${formatNumber(cost)} an episode`] : [])];
  const details = [...evidence.map(measureText), ...(steps.length > 0 ? [`steps to open: ${steps.join(", ")}`] : [])];
  return [
    `${styled("bold", `${number}. ${KIND_TITLES[kind]}`)}  ${styled("dim", facts.join(", "))}`,
    wrapped(text, INDENT, width),
    ...details.map((line) => styled("dim", wrapped(line, `${INDENT}  `, width))),
  ].join("\n");
}

function measureText(measure: Measure): string {
  const { value, doubt } = measureWords(measure);
  return `${measure.name}: ${value}${doubt && ` (${doubt})`}`;
}

export function wrapped(text: string, indent: string, width: number): string {
  const lines: string[] = [];
  for (const word of plain(text).split(" ")) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + 1 + word.length <= width) lines[last] += ` ${word}`;
    else lines.push(indent + word);
  }
  return lines.join("\n");
}
