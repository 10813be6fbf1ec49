// The results of checks, for a terminal.

import type { CheckResult } from "@elsewise/client";
import { wrapped } from "./findings.ts";
import { plain } from "./plain.ts";
import { styled } from "./styled.ts";

const INDENT = "   ";
const WIDEST = 100;

const BASES: Record<CheckResult["basis"], string> = {
  simulator: "played in the simulator",
  agent: "asked of the agent",
  estimate: "only an estimate, without the simulator",
};

export function renderCheck({ name, holds, basis, finding, text }: CheckResult): string {
  const width = Math.min(process.stdout.columns ?? WIDEST, WIDEST);
  return [
    `${holds ? "holds" : styled("bold", "FAILS")}  ${plain(name)}  ${styled("dim", BASES[basis])}`,
    wrapped(text, INDENT, width),
    styled("dim", wrapped(`Saved from: ${finding}`, INDENT, width)),
  ].join("\n");
}

export function renderTally(results: readonly CheckResult[]): string {
  const held = results.filter(({ holds }) => holds).length;
  return `${held} of ${results.length} ${results.length === 1 ? "check holds" : "checks hold"}.`;
}
