// Grids: layers of categories and amounts, with things standing on a background.

import type { PartDesign } from "../autoencoder.ts";
import type { EditorContext } from "../editor.ts";
import type { Kind } from "../kind.ts";
import { backgroundOf } from "../spatial/background.ts";
import { spatialClauses } from "../spatial/clauses.ts";
import { patchesDesigns } from "../spatial/patches.ts";
import { postingsOf } from "../spatial/postings.ts";
import { isSpatial, spatial } from "../spatial/cells.ts";
import { Board } from "./board.ts";
import { gridChanges, seenFromPlayer } from "./changes.ts";
import { denseEditors } from "./dense-editor.ts";
import { cellsDesignOf } from "./design.ts";
import { GRID_SETTINGS, gridEditor, type GridSettings } from "./editor.ts";
import { gridInputs } from "./inputs.ts";
import { learnPatterns, type Patterns } from "./patterns.ts";
import { type GridRules, learnGridRules } from "./rules.ts";

export const grid: Kind<(GridRules & { patterns?: Patterns })[], GridSettings> = {
  recognises: isSpatial,
  backgroundOf: (leaf, sample) => backgroundOf(spatial(leaf), sample),
  index: postingsOf,
  learnRules: (library, leaves, random) =>
    leaves.map((leaf) => {
      const board = new Board(library, leaf);
      const patterns = learnPatterns(library, board, random);
      return { ...learnGridRules(library, board, random), ...(patterns && { patterns }) };
    }),
  settings: GRID_SETTINGS,
  editors(library, leaves, rules, settings) {
    const makers = leaves.map((leaf, i) => {
      const [board, { patterns }] = [new Board(library, leaf), rules[i]];
      if (patterns) return denseEditors(settings, board, rules[i], patterns);
      return (context: EditorContext) => gridEditor(context, settings, board, rules[i]);
    });
    return (context) => makers.map((make) => make(context));
  },
  designs: (library, leaves) =>
    leaves.flatMap<PartDesign>(
      (leaf) => cellsDesignOf(library, new Board(library, leaf)) ?? patchesDesigns(library, leaf),
    ),
  inputs: gridInputs,
  changes: (leaf, before, after) => gridChanges(spatial(leaf), before, after),
  clauses: (leaves, changes, { original, causal }) =>
    leaves.map(spatial).flatMap((leaf) =>
      // A cause is a fact about the real scene, so what is missing from it is placed from where the player really is.
      spatialClauses(leaf, causal ? seenFromPlayer(leaf, changes, original) : changes, "cell", causal),
    ),
};
