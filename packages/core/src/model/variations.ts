// Recorded frames with one possible edit each: the kind of observation that a search asks about.

import type { Frame, Random } from "@elsewise/gym";
import { type Edit, NO_EDIT } from "../library/edit.ts";
import type { Editors } from "../world/recording.ts";
import type { Library } from "../library/library.ts";

export interface Variation {
  row: number;
  edit: Edit;
}

const EDITS_PER_FRAME = 16;
/** The edits of one frame are drawn from about this many. */
const CHOICES = 48;

/** About `count` variations of the given rows, or fewer where little is possible. */
export function variationsOf(
  library: Library,
  editors: Editors,
  rows: number[],
  count: number,
  random: Random,
): Variation[] {
  return Array.from({ length: Math.ceil(count / EDITS_PER_FRAME) }, () => random.pick(rows)).flatMap((row) => {
    const editor = random.pick(editors({ origin: library.frame(row), random, isFree: () => true }));
    const edits: Edit[] = [];
    editor.grow(NO_EDIT, Infinity, CHOICES, (edit) => edit.at.length > 0 && edits.push(edit));
    const possible = random
      .shuffle(edits)
      .slice(0, 2 * EDITS_PER_FRAME)
      .filter(editor.isPossible);
    return possible.slice(0, EDITS_PER_FRAME).map((edit) => ({ row, edit }));
  });
}

export function frameOf(library: Library, { row, edit }: Variation, into?: Frame): Frame {
  const frame = library.frame(row, into);
  edit.at.forEach((position, i) => (frame[position] = edit.to[i]));
  return frame;
}
