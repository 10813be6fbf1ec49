// An answer as one image, for saving and for notebooks.

import { type CheckedViewParams, frozenText, guessedIn } from "@elsewise/client";
import type { Frame } from "@elsewise/gym";
import { type Card, cardSvg, EVIDENCE, formatValue, movesIn, panelsOf, policyName } from "@elsewise/gym/picture";
import { counted } from "../english/grammar.ts";
import { frameOf as givenFrame } from "../explain/moment.ts";
import type { Adapted } from "./adapted.ts";
import type { RunIndex } from "./run-index.ts";
import { frameOf } from "./moments.ts";

export async function pictureOf(
  index: RunIndex,
  { draw }: Adapted,
  { answer, observation, freeze = [] }: CheckedViewParams<"picture">,
): Promise<string> {
  const { layout } = index;
  const { step, text, before, after, evidence, policy_version: policy, acted } = answer;
  const actual = step === undefined ? givenFrame(layout, observation) : await frameOf(index, step);
  const changed = answer.observation === undefined ? undefined : givenFrame(layout, answer.observation);
  const ranges = await index.ranges.upTo(index.reader.count);
  const look = { ranges, trails: true, frozen: freeze.filter((item) => typeof item !== "string") };
  const sidesOf = async (
    titles: string[],
    was: Frame,
    would: Frame | undefined,
    changes: typeof answer.changes = [],
  ): Promise<Card["sides"]> => {
    const [original, altered] = await draw(would ? [was, would] : [was]);
    const left = { title: titles[0], panels: panelsOf(layout, was, { ...look, picture: original, against: would }) };
    if (!would) return [left];
    const marks = { picture: altered, against: was, ghost: original, moves: movesIn(changes) };
    return [left, { title: titles[1], panels: panelsOf(layout, would, { ...look, ...marks }) }];
  };
  const title = step === undefined ? "Actual" : `Actual, step ${step}`;
  const sides = await sidesOf([title, "Counterfactual"], actual, changed, answer.changes);
  const { earlier, history } = answer;
  const above =
    earlier &&
    history &&
    (await sidesOf(
      ["Actual", "Counterfactual"].map((side) => `${side}, ${counted(earlier.steps, "step")} earlier`),
      givenFrame(layout, earlier.actual),
      givenFrame(layout, history[0]),
      earlier.changes,
    ));
  const infos = index.outcomes();
  const outcomes = Object.keys(before).map((name) => {
    const info = infos.find((one) => one.name === name);
    const values = new Set([before, after ?? before].map((side) => formatValue(side[name] ?? NaN, info)));
    return `${name} ${[...values].join(" → ")}${guessedIn(answer).includes(name) ? " (predicted)" : ""}`;
  });
  const source = [evidence && EVIDENCE[evidence], policy !== undefined && policyName(policy, acted?.policy)];
  const frozen = freeze.length > 0 ? [`Frozen: ${freeze.map(frozenText).join("; ")}`] : [];
  return cardSvg({
    sentence: text,
    sides,
    above,
    notes: [outcomes.join(" · "), ...frozen, source.filter(Boolean).join(" · "), ...(acted?.note ? [acted.note] : [])],
  });
}
