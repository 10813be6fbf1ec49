// An answer as one image, for saving and for notebooks.

import { type CheckedViewParams, frozenText, guessedIn } from "@elsewise/client";
import { cardSvg, EVIDENCE, formatValue, movesIn, panelsOf, policyName } from "@elsewise/gym/picture";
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
  const [original, altered] = await draw(changed ? [actual, changed] : [actual]);

  const title = step === undefined ? "Actual" : `Actual, step ${step}`;
  const look = { ranges, trails: true, frozen: freeze.filter((item) => typeof item !== "string") };
  const sides = [{ title, panels: panelsOf(layout, actual, { ...look, picture: original, against: changed }) }];
  if (changed) {
    const panels = panelsOf(layout, changed, {
      ...look,
      picture: altered,
      against: actual,
      ghost: original,
      moves: movesIn(answer.changes ?? []),
    });
    sides.push({ title: "Counterfactual", panels });
  }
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
    notes: [outcomes.join(" · "), ...frozen, source.filter(Boolean).join(" · "), ...(acted?.note ? [acted.note] : [])],
  });
}
