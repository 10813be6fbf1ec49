// Images: pixels, in colour or in shades.

import type { Leaf, NumericArray } from "@elsewise/gym";
import { FEW_LEVELS } from "../../library/frames.ts";
import type { Kind } from "../kind.ts";
import { backgroundOf, isMostlyBackground } from "../spatial/background.ts";
import { isSpatial, spatial } from "../spatial/cells.ts";
import { spatialClauses } from "../spatial/clauses.ts";
import { patchesDesigns } from "../spatial/patches.ts";
import { postingsOf } from "../spatial/postings.ts";
import { imageChanges, isColour } from "./changes.ts";
import { IMAGE_SETTINGS, imageEditor, type ImageSettings } from "./editor.ts";

export const image: Kind<null, ImageSettings> = {
  recognises(leaf, sample) {
    if (!isSpatial(leaf) || leaf.features.some(({ categorical }) => categorical)) return false;
    if (isColour(leaf)) return !sample.every(couldBeId);
    return !hasFewValues(sample) && !isMostlyBackground(sample, backgroundOf(leaf, sample));
  },
  backgroundOf(leaf: Leaf, sample) {
    const background = backgroundOf(spatial(leaf), sample);
    return isMostlyBackground(sample, background) ? background : undefined;
  },
  index: postingsOf,
  learnRules: () => null,
  settings: IMAGE_SETTINGS,
  editors: (_library, leaves, _rules, settings) => (context) =>
    leaves.map((leaf) => imageEditor(context, settings, leaf)),
  designs: (library, leaves) => leaves.flatMap((leaf) => patchesDesigns(library, leaf)),
  changes: (leaf, before, after) => imageChanges(spatial(leaf), before, after),
  clauses: (leaves, changes, { causal }) =>
    leaves.flatMap((leaf) => spatialClauses(spatial(leaf), changes, "pixel", causal)),
};

function couldBeId(value: number): boolean {
  return Number.isInteger(value) && value < FEW_LEVELS;
}

function hasFewValues(sample: NumericArray): boolean {
  const values = new Set<number>();
  return sample.every((value) => values.add(value).size <= FEW_LEVELS);
}
