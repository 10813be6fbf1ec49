// Grids: layers of categories and amounts, with things standing on a background.

import type { PartDesign } from "../autoencoder.ts";
import type { Kind } from "../kind.ts";
import { backgroundOf } from "../spatial/background.ts";
import { spatialClauses } from "../spatial/clauses.ts";
import { patchesDesigns } from "../spatial/patches.ts";
import { postingsOf } from "../spatial/postings.ts";
import { isSpatial, spatial } from "../spatial/cells.ts";
import { Board } from "./board.ts";
import { gridChanges, seenFromPlayer } from "./changes.ts";
import { cellsDesignOf } from "./design.ts";
import { GRID_SETTINGS, gridEditor, type GridSettings } from "./editor.ts";
import { type GridRules, learnGridRules } from "./rules.ts";

export const grid: Kind<GridRules[], GridSettings> = {
  recognises: isSpatial,
  backgroundOf: (leaf, sample) => backgroundOf(spatial(leaf), sample),
  index: postingsOf,
  learnRules: (library, leaves, random) =>
    leaves.map((leaf) => learnGridRules(library, new Board(library, leaf), random)),
  settings: GRID_SETTINGS,
  editors(library, leaves, rules, settings) {
    const boards = leaves.map((leaf) => new Board(library, leaf));
    return (context) => boards.map((board, i) => gridEditor(context, settings, board, rules[i]));
  },
  designs: (library, leaves) =>
    leaves.flatMap<PartDesign>(
      (leaf) => cellsDesignOf(library, new Board(library, leaf)) ?? patchesDesigns(library, leaf),
    ),
  changes: (leaf, before, after) => gridChanges(spatial(leaf), before, after),
  clauses: (leaves, changes, { original, causal }) =>
    leaves.map(spatial).flatMap((leaf) =>
      // A cause is a fact about the real scene, so what is missing from it is placed from where the player really is.
      spatialClauses(leaf, causal ? seenFromPlayer(leaf, changes, original) : changes, "cell", causal),
    ),
};
