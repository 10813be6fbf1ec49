// All that the recording says is possible, and the editors that keep to it.

import type { Random } from "@elsewise/gym";
import { isSparse } from "../library/frames.ts";
import type { Library } from "../library/library.ts";
import { Board } from "./grid/board.ts";
import type { Editor, EditorContext } from "./editor.ts";
import { gridEditor } from "./grid/editor.ts";
import { type GridRules, learnGridRules } from "./grid/rules.ts";
import { imageEditor } from "./image/editor.ts";
import { unitsOf } from "./vector/units.ts";
import { vectorEditor } from "./vector/editor.ts";
import { elementsOf, learnVectorRules, type VectorRules } from "./vector/rules.ts";

/** Plain data, as a snapshot stores it. */
export interface Rules {
  vector: VectorRules | null;
  /** By leaf. Null where it is no sparse grid. */
  grids: (GridRules | null)[];
}

export type Editors = (context: Omit<EditorContext, "library">) => Editor[];

export function learnRules(library: Library, random: Random): Rules {
  const grids = library.layout.leaves.map(({ grid }, leaf) => {
    const stored = library.cases.frames.leaves[leaf];
    return grid && isSparse(stored) ? learnGridRules(library, new Board(library, leaf, grid), stored, random) : null;
  });
  return { vector: library.vector.length > 0 ? learnVectorRules(library, random) : null, grids };
}

export function editorsOf(library: Library, { vector, grids }: Rules): Editors {
  const makers = library.layout.leaves.flatMap(({ grid }, leaf): ((context: EditorContext) => Editor)[] => {
    const rules = grids[leaf];
    if (!grid) return [];
    if (!rules) return [(context) => imageEditor(context, leaf, grid)];
    const board = new Board(library, leaf, grid);
    return [(context) => gridEditor(context, board, rules)];
  });
  if (vector) {
    const units = unitsOf(elementsOf(library), vector.relations);
    makers.unshift((context) => vectorEditor(context, units, vector.reach));
  }
  return (context) => makers.map((make) => make({ ...context, library }));
}
