// An answer as one image, for saving and for notebooks.

import type { CheckedViewParams } from "@elsewise/client";
import { cardSvg, EVIDENCE, formatValue, movesIn, panelsOf } from "@elsewise/gym/picture";
import { frameOf as givenFrame } from "../explain/moment.ts";
import type { RunIndex } from "./run-index.ts";
import { frameOf } from "./moments.ts";

export async function pictureOf(
  index: RunIndex,
  { answer, observation }: CheckedViewParams<"picture">,
): Promise<string> {
  const { layout, scene } = index;
  const { step, text, before, after, evidence } = answer;
  const actual = step === undefined ? givenFrame(layout, observation) : await frameOf(index, step);
  const changed = answer.observation === undefined ? undefined : givenFrame(layout, answer.observation);
  const look = { scene, ranges: await index.ranges.upTo(index.reader.count) };

  const title = step === undefined ? "Actual" : `Actual, step ${step}`;
  const sides = [{ title, panels: panelsOf(layout, actual, { ...look, against: changed }) }];
  if (changed) {
    const panels = panelsOf(layout, changed, {
      ...look,
      against: actual,
      ghost: true,
      moves: movesIn(answer.changes ?? []),
    });
    sides.push({ title: "Counterfactual", panels });
  }
  const infos = index.outcomes();
  const outcomes = Object.keys(before).map((name) => {
    const info = infos.find((one) => one.name === name);
    const values = new Set([before, after ?? before].map((side) => formatValue(side[name] ?? NaN, info)));
    return `${name} ${[...values].join(" → ")}`;
  });
  return cardSvg({ sentence: text, sides, notes: [outcomes.join(" · "), evidence ? EVIDENCE[evidence] : ""] });
}
