// An answer for a person at a terminal: the sentence, what changed, and the outcomes before and after.

import { stripVTControlCharacters } from "node:util";
import {
  type AdapterParts,
  type Answer,
  type Change,
  type Counterfactual,
  type Evidence,
  guessedIn,
  type OutcomeInfo,
  type OutcomeValues,
  reachText,
} from "@elsewise/client";
import { flatten, type Frame, type Layout } from "@elsewise/gym";
import { formatNumber, policyName } from "@elsewise/gym/picture";
import { trusted } from "./guard.ts";
import { plain } from "./plain.ts";
import { styled } from "./styled.ts";
import { screenText } from "./screen.ts";

type OutcomeNames = Pick<OutcomeInfo, "name" | "title" | "labels">;

export interface AnswerView {
  layout: Layout;
  /** The frame that was asked about. */
  original: Frame;
  adapter?: AdapterParts;
  /** Gives the names of classes. */
  outcomes?: readonly OutcomeNames[];
}

const VOUCHERS: Record<Evidence, string> = {
  agent: "confirmed by the agent",
  recorded: "a recorded frame",
  model: "the model's prediction, not checked by the agent",
};
const MOST_CHANGES = 20;

export function renderAnswer(answer: Answer, view: AnswerView): string {
  const source = [
    answer.step !== undefined && `step ${answer.step}`,
    answer.method,
    policyName(answer.policy_version, answer.acted?.policy),
    answer.reach && reachText(answer.reach),
    answer.timed_out && "cut short by the deadline",
  ]
    .filter(Boolean)
    .join(" · ");
  const parts = answer.found
    ? [answer, ...(answer.alternatives ?? [])].map((one) => renderOne(one, answer.before, source, view))
    : [`${plain(answer.text)}\n  ${styled("dim", source)}`];
  return [...parts, ...(answer.acted?.note ? [plain(answer.acted.note)] : [])].join("\n\n");
}

function renderOne(counterfactual: Counterfactual, before: OutcomeValues, source: string, view: AnswerView): string {
  const { text, changes, after, evidence, measures, observation, earlier, history } = counterfactual;
  const when = earlier && `${earlier.steps} ${earlier.steps === 1 ? "step" : "steps"} earlier`;
  const { layout, original, adapter, outcomes = [] } = view;
  const infoOf = (name: string): OutcomeNames | undefined => outcomes.find((outcome) => outcome.name === name);
  const shown = (name: string, value: number): string => infoOf(name)?.labels?.[value] ?? formatNumber(value);
  const rows = [
    ["changed", "actual", "counterfactual"],
    ...(earlier?.changes ?? [])
      .slice(0, MOST_CHANGES)
      .map(changeRow)
      .map(([name, ...values]) => [`${name}, ${when}`, ...values]),
    ...changes.slice(0, MOST_CHANGES).map(changeRow),
    ...(changes.length > MOST_CHANGES ? [[`and ${changes.length - MOST_CHANGES} more`, "", ""]] : []),
    ["outcome", "", ""],
    ...Object.keys(after).map((name) => [
      [name, infoOf(name)?.title, guessedIn(counterfactual).includes(name) && "(predicted)"].filter(Boolean).join(" "),
      name in before ? shown(name, before[name]) : "",
      shown(name, after[name]),
    ]),
  ].map((row) => row.map(plain));
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  const headings = [0, rows.length - Object.keys(after).length - 1];
  const table = rows.map((row, r) => {
    const line = row
      .map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i])))
      .join("   ")
      .trimEnd();
    return headings.includes(r) ? styled("dim", line) : line;
  });
  const boardsOf = (frames: Frame[], ...title: string[]): string[] => {
    const [left, right] = frames.map(
      (frame, i) => adapter?.text?.(layout, frame) ?? screenText(layout, frame, frames[1 - i]),
    );
    return left && right ? [...title, ...sideBySide(left, right), ""] : [];
  };
  const then = earlier && history && [earlier.actual, history[0]].map((one) => flatten(layout, one));
  const boards = [
    ...(then && when ? boardsOf(then, when) : []),
    ...boardsOf([original, flatten(layout, observation)], ...(then ? ["now"] : [])),
  ];
  const played = counterfactual.consequences ? [plain(counterfactual.consequences.text), ""] : [];
  const footer = styled("dim", `${VOUCHERS[evidence]} · distance ${formatNumber(measures.odiff)} · ${source}`);
  return [
    styled("bold", plain(text)),
    ...["", ...boards, ...table, "", ...played, footer].map((line) => line && `  ${line}`),
  ].join("\n");
}

function changeRow(change: Change): string[] {
  const [name, ...values] = cellsOf(change);
  if (change.incidental) return [`${name} (incidental)`, ...values];
  return [change.kind === "feature" && change.follows ? `${name} (follows ${change.follows})` : name, ...values];
}

function cellsOf(change: Change): string[] {
  if (change.kind === "feature") return [change.name, formatNumber(change.from), formatNumber(change.to)];
  const place = (cell?: [number, number]): string => (cell ? `row ${cell[0]}, column ${cell[1]}` : "absent");
  if (change.kind !== "alter") return [change.name, place(change.from), place(change.to)];
  const where = `at ${place(change.from ?? change.to)}`;
  if (change.values && !change.becomes)
    return [`${change.layer ?? change.name} ${where}`, ...change.values.map((value) => formatNumber(value))];
  return [where, change.name, change.becomes ?? "altered"];
}

function sideBySide(left: string[], right: string[]): string[] {
  const width = Math.max("actual".length, ...left.map((line) => [...stripVTControlCharacters(line)].length));
  const pair = (a: string, b: string): string =>
    `${a}${" ".repeat(width - [...stripVTControlCharacters(a)].length + 4)}${b}`;
  // An adapter is the user's own code, and may draw in colour.
  const lines = left.map((line, i) => pair(line, right[i] ?? "").replace(/\p{Cc}\[[\d;]*m/gu, trusted));
  return [styled("dim", pair("actual", "counterfactual")), ...lines];
}
