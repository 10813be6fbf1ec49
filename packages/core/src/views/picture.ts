// An answer as one image, for saving and for notebooks.

import { type CheckedViewParams, ElsewiseError } from "@elsewise/client";
import { flatten, type Frame } from "@elsewise/gym";
import { cardSvg, EVIDENCE, formatValue, movesIn, panelsOf } from "@elsewise/gym/picture";
import type { Digest } from "./digest.ts";
import { frameOf } from "./moments.ts";

export async function pictureOf(
  digest: Digest,
  { answer, observation }: CheckedViewParams<"picture">,
): Promise<string> {
  const { layout, scene } = digest;
  const { step, text, before, after, evidence } = answer;
  const fitted = (given: unknown): Frame => {
    try {
      return flatten(layout, given);
    } catch (error) {
      throw new ElsewiseError("bad_input", (error as Error).message);
    }
  };
  const actual = step === undefined ? fitted(observation) : await frameOf(digest, step);
  const changed = answer.observation === undefined ? undefined : fitted(answer.observation);
  const look = { scene, ranges: await digest.ranges.upTo(digest.reader.count) };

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
  const infos = digest.outcomes();
  const outcomes = Object.keys(before).map((name) => {
    const info = infos.find((one) => one.name === name);
    const values = new Set([before, after ?? before].map((side) => formatValue(side[name] ?? NaN, info)));
    return `${name} ${[...values].join(" → ")}`;
  });
  return cardSvg({ sentence: text, sides, notes: [outcomes.join(" · "), evidence ? EVIDENCE[evidence] : ""] });
}
