// Edits of a grid that must keep to its recorded patterns. Each takes cells from a recorded frame: some, or else all.

import { type Frame, regionsOf } from "@elsewise/gym";
import { amend, Canvas, distanceOf, type Edit, NO_EDIT, only } from "../../library/edit.ts";
import { Nearest } from "../../library/nearest.ts";
import type { Editor, EditorContext, Emit } from "../editor.ts";
import type { Board } from "./board.ts";
import type { GridSettings } from "./editor.ts";
import { lookOf, looksOf, patternCheck, type Patterns } from "./patterns.ts";
import { gridCheck, type GridRules } from "./rules.ts";

export function denseEditors(
  settings: GridSettings,
  board: Board,
  rules: GridRules,
  patterns: Patterns,
): (context: EditorContext) => Editor {
  const { leaf, grid } = board;
  const keepsPatterns = patternCheck(board, patterns);
  const owns = (position: number): boolean => position >= leaf.offset && position < leaf.offset + leaf.size;
  const cellsIn = ({ at }: Edit): number[] => [
    ...new Set(at.filter(owns).map((position) => board.cellOf[position - leaf.offset])),
  ];
  const positionsOf = (cells: number[]): number[] =>
    cells.flatMap((cell) => board.profiles.map((_, layer) => board.position(cell, layer))).sort((a, b) => a - b);

  return ({ library, origin, random, isFree }) => {
    const canvas = new Canvas(origin);
    const obeysRules = gridCheck(board, rules, origin);
    const original = looksOf(board, origin);

    function isPossible(edit: Edit): boolean {
      if (!obeysRules(edit)) return false;
      const [cells, frame, looks] = [cellsIn(edit), canvas.show(edit), original.slice()];
      for (const cell of cells) looks[cell] = lookOf(board, frame, cell);
      return cells.length === 0 || keepsPatterns(looks, cells);
    }

    function taking(base: Edit, source: Frame, cells: number[]): Edit {
      const at = positionsOf(cells);
      return amend(
        origin,
        base,
        at,
        at.map((position) => source[position]),
      );
    }

    function differing(a: Frame, b: Frame): number[] {
      return [...original.keys()].filter((cell) => lookOf(board, a, cell) !== lookOf(board, b, cell));
    }

    /** `base` with all that the source has, with each region in which the two differ, and with all regions but each. */
    function takeParts(base: Edit, source: Frame, emit: Emit): void {
      const cells = differing(canvas.show(base), source);
      const regions =
        patterns.loose.length === 0 ? [] : random.shuffle(regionsOf(grid, cells, "sides")).slice(0, settings.subsets);
      const parts = regions.flatMap((region) => [region, cells.filter((cell) => !region.includes(cell))]);
      for (const part of [cells, ...(regions.length > 1 ? parts : [])]) {
        const edit = taking(base, source, part);
        if (isPossible(edit)) emit(edit);
      }
    }

    /** The nearest distinct recorded frames that differ from the origin only where it may change. */
    function recordedNear(frame: Frame, count: number): Frame[] {
      const fixed = positionsOf([...original.keys()]).filter((position) => !isFree(position));
      const keeps = (other: Frame): boolean => fixed.every((position) => other[position] === origin[position]);
      const row = (i: number): boolean => patterns.first[i] === 1 && (fixed.length === 0 || keeps(library.frame(i)));
      const nearest = new Nearest(count);
      library.indexOf("grid")?.search(frame, nearest, { row });
      return nearest.found.map((found) => library.frame(found.row));
    }

    return {
      grow(base, room, limit, emit) {
        const most = distanceOf(library.metric, origin, base) + room;
        const within: Emit = (edit) => void (distanceOf(library.metric, origin, edit) <= most && emit(edit));
        const sources = recordedNear(canvas.show(base), Math.ceil(Math.min(limit, settings.nearFrames)));
        for (const source of sources) takeParts(base, source, within);
      },

      shrink: (edit, _, emit) => takeParts(edit, origin, emit),

      borrow: (source, emit) => takeParts(NO_EDIT, source, emit),

      repair(edit) {
        if (isPossible(edit)) return edit;
        const [nearest] = recordedNear(canvas.show(edit), 1);
        return nearest ? taking(edit, nearest, [...original.keys()]) : only(edit, (position) => !owns(position));
      },

      pieces(edit) {
        const looks = looksOf(board, canvas.show(edit));
        const alike = (a: number, b: number): boolean => looks[a] === looks[b] && original[a] === original[b];
        return regionsOf(grid, cellsIn(edit), "sides", alike).map(positionsOf);
      },

      isPossible,
    };
  };
}
