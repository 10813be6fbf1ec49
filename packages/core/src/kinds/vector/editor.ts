// Edits of the elements outside grids.
//
// What is possible is a union of balls: within `reach` of a recorded frame. So the nearest possible point that a
// recorded frame vouches for is that frame, moved `reach` back towards the origin. A pose has balls of its own.

import { type Frame, locate } from "@elsewise/gym";
import { Canvas, type Edit, NO_EDIT } from "../../library/edit.ts";
import type { Editor, EditorContext, Emit } from "../editor.ts";
import { movesOf } from "./moves.ts";
import { nearestByVector } from "./neighbours.ts";
import type { VectorSettings } from "./settings.ts";
import type { Unit } from "./units.ts";
import { INSIDE, type Vicinity } from "./vicinity.ts";

/** The last of the vicinities is that of whole vectors. */
export function vectorEditor(
  context: EditorContext,
  settings: VectorSettings,
  units: Unit[],
  recorded: Vicinity[],
): Editor {
  const { library, origin, random } = context;
  const canvas = new Canvas(origin);
  const scratch = origin.slice();
  const moves = movesOf(context, settings, units);
  const vicinities = recorded.map((vicinity) => vicinity.around(origin));
  const isOwn = (position: number): boolean => !locate(library.layout, position).leaf.grid;

  function waysBack(base: Edit, frame: Frame, emit: Emit): void {
    const whole = vicinities.map(({ reach, covers }) => moves.budgetFrom(frame, INSIDE * reach, covers));
    for (let way = 0; way < settings.waysBack; way++) {
      const share = way % 3 === 2 ? random.uniform() : 1;
      const budgets = whole.map(({ covers, left }) => ({ covers, left: share * left }));
      emit(moves.wayBack(base, frame, budgets, way === 0 ? 0 : 10));
    }
  }

  return {
    reach: recorded.at(-1)?.reach,

    grow: moves.grow,

    shrink(edit, spare, emit) {
      if (!edit.at.some(isOwn)) return;
      moves.shrink(edit, spare, emit);
      // Whatever is smaller than an edit within reach of the origin is possible, and needs no anchor.
      if (vicinities.every((vicinity) => vicinity.isNear(canvas.show(edit), origin))) return;
      const limits = { effort: settings.effort };
      for (const { row } of nearestByVector(library, canvas.show(edit), settings.anchors, undefined, limits))
        waysBack(edit, library.frame(row, scratch), emit);
    },

    borrow: (source, emit) => waysBack(NO_EDIT, source, emit),

    repair: (rough) =>
      vicinities.reduce((edit, vicinity) => {
        if (vicinity.isAnchored(canvas.show(edit))) return edit;
        const { row, distance } = vicinity.nearest(canvas.show(edit), settings.effort);
        if (distance <= vicinity.reach) return edit;
        vicinity.remember(library.frame(row));
        const excess = { covers: vicinity.covers, left: distance - INSIDE * vicinity.reach };
        return moves.pull(edit, library.frame(row, scratch), excess);
      }, moves.settle(rough)),

    pieces: ({ at }) => at.filter(isOwn).map((position) => [position]),

    isPossible(edit) {
      if (!edit.at.some(isOwn)) return true;
      const frame = canvas.show(edit);
      return moves.hold(frame) && vicinities.every((vicinity) => vicinity.holds(frame));
    },
  };
}
