// Vectors: all the elements outside grids, taken together.

import type { Kind } from "../kind.ts";
import { vectorDesigns } from "./autoencoder.ts";
import { VECTOR_SETTINGS, vectorEditor, type VectorSettings } from "./editor.ts";
import { vectorIndex } from "./neighbours.ts";
import { elementsOf, learnVectorRules, type VectorRules } from "./rules.ts";
import { unitsOf } from "./units.ts";
import { featureChanges, featureClauses } from "./words.ts";

export const vector: Kind<VectorRules, VectorSettings> = {
  recognises: (leaf) => !leaf.grid,
  index: vectorIndex,
  learnRules: (library, _, random) => learnVectorRules(library, random),
  settings: VECTOR_SETTINGS,
  editors(library, _, { relations, reach }, settings) {
    const units = unitsOf(elementsOf(library), relations);
    return (context) => [vectorEditor(context, settings, units, reach)];
  },
  designs: vectorDesigns,
  changes: featureChanges,
  clauses: featureClauses,
};
