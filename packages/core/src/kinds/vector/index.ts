// Vectors: all the elements outside grids, taken together.

import type { Kind } from "../kind.ts";
import { vectorDesigns } from "./autoencoder.ts";
import { vectorEditor } from "./editor.ts";
import { elementsOf } from "./elements.ts";
import { vectorInputs } from "./inputs.ts";
import { vectorIndex } from "./neighbours.ts";
import { learnVectorRules, type VectorRules, vicinitiesOf } from "./rules.ts";
import { VECTOR_SETTINGS, type VectorSettings } from "./settings.ts";
import { unitsOf } from "./units.ts";
import { wideEditor } from "./wide-editor.ts";
import { featureChanges, featureClauses } from "./words.ts";

export const vector: Kind<VectorRules, VectorSettings> = {
  recognises: (leaf) => !leaf.grid,
  index: vectorIndex,
  learnRules: (library, _, random) => learnVectorRules(library, random),
  settings: VECTOR_SETTINGS,
  editors(library, _, rules, settings) {
    const elements = elementsOf(library);
    const units = unitsOf(elements, rules.relations);
    const vicinities = vicinitiesOf(library, rules);
    const { dependence } = rules;
    return (context) => [
      dependence
        ? wideEditor(context, settings, { elements, units, vicinities, dependence })
        : vectorEditor(context, settings, units, vicinities),
    ];
  },
  designs: vectorDesigns,
  inputs: vectorInputs,
  changes: featureChanges,
  clauses: featureClauses,
};
