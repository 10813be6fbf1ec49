// Images: pixels, in colour or in shades, alone or in a stack. One that is large enough to hold things is a screen.

import { isFine, type NumericArray } from "@elsewise/gym";
import { FEW_LEVELS, isSparse } from "../../library/frames.ts";
import type { Editor, EditorContext } from "../editor.ts";
import type { Kind } from "../kind.ts";
import { framesIn } from "../sequence/stack.ts";
import { backgroundOf, isMostlyBackground } from "../spatial/background.ts";
import { isSpatial, spatial, type SpatialLeaf } from "../spatial/cells.ts";
import { spatialClauses } from "../spatial/clauses.ts";
import { patchesDesigns } from "../spatial/patches.ts";
import { postingsOf } from "../spatial/postings.ts";
import { stillBackgroundOf } from "./background.ts";
import { imageChanges, isColour } from "./changes.ts";
import { SCREEN_SETTINGS, screenEditor } from "./editor.ts";
import { imageInputs } from "./inputs.ts";
import { recordedOnlyEditor } from "./recorded.ts";
import { REGION_SETTINGS, regionEditor } from "./regions.ts";
import { Catalogue, learnScreenRules, type ScreenRules } from "./rules.ts";
import { isOfThings, screenChanges, thingClauses } from "./words.ts";

const SETTINGS = { ...SCREEN_SETTINGS, ...REGION_SETTINGS };

/** A leaf has rules if it is a screen with a still background. */
export const image: Kind<ScreenRules[], typeof SETTINGS> = {
  recognises(leaf, sample) {
    if (!isSpatial(leaf) || leaf.features.some(({ categorical }) => categorical)) return false;
    if (isColour(leaf)) return !sample.every(couldBeId);
    if (isScreen(leaf)) return hasShades(leaf, sample);
    return !hasFewValues(sample) && !isMostlyBackground(sample, backgroundOf(leaf, sample));
  },
  backgroundOf(leaf, sample) {
    const background = (isScreen(spatial(leaf)) ? stillBackgroundOf : backgroundOf)(spatial(leaf), sample);
    return isMostlyBackground(sample, background) ? background : undefined;
  },
  needsAgent: true,
  index: postingsOf,
  learnRules: (library, leaves) =>
    leaves
      .filter((leaf) => isScreen(spatial(library.layout.leaves[leaf])) && isSparse(library.cases.frames.leaves[leaf]))
      .map((leaf) => learnScreenRules(library, leaf)),
  settings: SETTINGS,
  editors: (_, leaves, rules, settings) => (context) => leaves.map((leaf) => editorOf(context, settings, leaf, rules)),
  designs: (library, leaves) => leaves.flatMap((leaf) => patchesDesigns(library, leaf)),
  inputs: imageInputs,
  changes(leaf, before, after, rules) {
    const catalogue = catalogueOf(spatial(leaf), rules);
    return catalogue
      ? screenChanges(spatial(leaf), catalogue, before, after)
      : imageChanges(spatial(leaf), before, after);
  },
  clauses: (leaves, changes, { causal }) =>
    leaves.map(spatial).flatMap((leaf) => {
      const own = changes.filter((change) => change.kind !== "feature").filter(({ part }) => part === leaf.name);
      const followed = own.some(isOfThings);
      return followed ? thingClauses(leaf, own, causal) : spatialClauses(leaf, own, "pixel", causal);
    }),
};

function editorOf(context: EditorContext, settings: typeof SETTINGS, index: number, rules: ScreenRules[]): Editor {
  const leaf = spatial(context.library.layout.leaves[index]);
  const catalogue = catalogueOf(leaf, rules);
  if (catalogue) return screenEditor(context, settings, index, catalogue);
  return isScreen(leaf) ? recordedOnlyEditor(leaf) : regionEditor(context, settings, index);
}

function catalogueOf(leaf: SpatialLeaf, rules: ScreenRules[] | undefined): Catalogue | undefined {
  const own = rules?.find(({ part }) => part === leaf.name);
  return own && Catalogue.of(leaf, own);
}

/** Each of its frames is grey, or has three colours. */
function isScreen(leaf: SpatialLeaf): boolean {
  const frames = framesIn(leaf);
  const [{ length }] = frames;
  const pictures = length === 1 || (length === 3 && (frames.length > 1 || isColour(leaf)));
  return isFine(leaf.grid) && pictures && frames.every((layers) => layers.length === length);
}

/** Small whole numbers are a map of counts or flags. But a large one of flags is a screen in black and white. */
function hasShades({ grid }: SpatialLeaf, sample: NumericArray): boolean {
  return !sample.every(couldBeId) || (Math.min(grid.height, grid.width) >= 64 && sample.every((value) => value <= 1));
}

function couldBeId(value: number): boolean {
  return Number.isInteger(value) && value < FEW_LEVELS;
}

function hasFewValues(sample: NumericArray): boolean {
  const values = new Set<number>();
  return sample.every((value) => values.add(value).size <= FEW_LEVELS);
}
