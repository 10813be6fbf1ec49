// The findings of an audit or a comparison, for a terminal.

import type { Finding, Measure, Report } from "@elsewise/client";
import { BASIS_TITLES, costWords, KIND_TITLES, measureWords, splitEvidence } from "@elsewise/client/finding-words";
import { plain } from "./plain.ts";
import { styled } from "./styled.ts";

const INDENT = "   ";
const WIDEST = 100;

export function renderReport({ findings, notes }: Report, columns = process.stdout.columns ?? WIDEST): string {
  const width = Math.min(columns, WIDEST);
  const parts = findings.length > 0 ? findings.map((one, i) => renderFinding(one, i + 1, width)) : ["Nothing found."];
  return [...parts, ...notes.map((note) => styled("dim", wrapped(`Note: ${note}`, "", width)))].join("\n\n");
}

function renderFinding(finding: Finding, number: number, width: number): string {
  const { kind, text, basis, evidence, steps } = finding;
  const facts = [BASIS_TITLES[basis], costWords(finding)].filter(Boolean);
  const [shown, further] = splitEvidence(evidence);
  const details = [
    ...shown.map(measureText),
    ...(further.length > 0 ? [`${further.length} more with --json or --report`] : []),
    ...(steps.length > 0 ? [`steps to open: ${steps.join(", ")}`] : []),
  ];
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
