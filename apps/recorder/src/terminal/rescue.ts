// A rescue for a person at a terminal: the sentence, the overruled steps, and the episode as it was and would have been.

import type { NestedAction, Rescue, RescueAnswer } from "@elsewise/client";
import { actionNamesOf, flatten, layoutOf, type Space } from "@elsewise/gym";
import { formatNumber } from "@elsewise/gym/picture";
import { plain } from "./plain.ts";
import { styled } from "./styled.ts";

const TIMELINE_WIDTH = 60;

/** `space` is the action space of the agent that acts otherwise, with its names. */
export function renderRescue(answer: RescueAnswer, space?: Space): string {
  if (!answer.found) return plain(answer.text);
  const { overruled, before, after, tried, path, policy_version: policy } = answer;
  const names = actionNamesOf(space);
  const shown = (action: NestedAction): string =>
    [...(space ? flatten(layoutOf(space), action) : [])]
      .map((value, i) => names[i].labels?.[value] ?? formatNumber(value))
      .join(", ");
  const rows = [
    ["step", "the agent prefers", "rescue"],
    ...overruled.map(({ time, action, instead_of }) => [String(time), shown(instead_of), shown(action)]),
  ].map((row) => row.map(plain));
  const widths = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i].length)));
  const [heading, ...table] = rows.map((row) =>
    row
      .map((cell, i) => cell.padEnd(widths[i]))
      .join("   ")
      .trimEnd(),
  );
  const [actual, rescued] = timelines(answer);
  const footer = [
    "confirmed by replay",
    `${tried.rollouts} rollouts`,
    `from step ${path.from} of the run${answer.team ? ` ${plain(answer.team.run)}` : ""}`,
    policy !== null && `policy ${policy}`,
  ];
  const lines = [
    "",
    `actual   ${actual}  return ${formatNumber(before.return)} in ${before.steps} steps`,
    `rescued  ${rescued}  return ${formatNumber(after.return)} in ${after.steps} steps`,
    styled("dim", "         | point of no return   * overruled"),
    ...(table.length > 0 ? ["", styled("dim", heading), ...table] : []),
    "",
    styled("dim", footer.filter(Boolean).join(" · ")),
  ];
  return [styled("bold", plain(answer.text)), ...lines.map((line) => line && `  ${line}`)].join("\n");
}

function timelines({ before, after, overruled, point_of_no_return: last }: Rescue): string[] {
  const scale = Math.min(1, TIMELINE_WIDTH / Math.max(before.steps, after.steps));
  const line = (steps: number, mark: string, times: number[]): string[] => {
    const marked = new Set(times.map((time) => Math.floor(time * scale)));
    return Array.from({ length: Math.ceil(steps * scale) }, (_, at) => (marked.has(at) ? mark : "─"));
  };
  const lines = [
    line(before.steps, "|", [last]),
    line(
      after.steps,
      "*",
      overruled.map(({ time }) => time),
    ),
  ];
  return lines.map((cells) => cells.join("").padEnd(Math.max(lines[0].length, lines[1].length)));
}
