// What the recording says is possible on a sparse grid.

import type { Frame, Random } from "@elsewise/gym";
import type { SparseLeaf } from "../../library/frames.ts";
import { mix } from "../../library/hash.ts";
import type { Library } from "../../library/library.ts";
import type { Board } from "./board.ts";
import type { Edit } from "../../library/edit.ts";

export interface GridRules {
  /** For each element: whether it ever changes. */
  varies: Uint8Array;
  /** The layers in which any does. */
  varying: number[];
  /** Kinds × cells: whether the kind has stood in the cell. */
  seen: Uint8Array;
  /** How many cells of each kind a frame holds. */
  fewest: Uint32Array;
  most: Uint32Array;
  /** Hashes of the kinds that have shared a cell. */
  overlaps: Int32Array;
  /** Things are single cells, and neighbours that look alike are just neighbours. */
  single: boolean;
  /** Otherwise, the shapes that they have had. */
  shapes: Int32Array;
}

const SHAPE_SAMPLES = 600;
/** Things count as single cells when at least this share of the groups of alike neighbours have one cell. */
const SINGLE_SHARE = 0.6;

export function learnGridRules(library: Library, board: Board, stored: SparseLeaf, random: Random): GridRules {
  const { background, starts, positions, values } = stored;
  const { cells, kinds, layerOf, cellOf } = board;
  const usual = Uint32Array.from(background, (value, i) => board.kindOf(layerOf[i], value));
  const [usualCounts, usualLooks] = [new Uint32Array(kinds), new Int32Array(cells)];
  usual.forEach((kind, i) => {
    usualCounts[kind]++;
    usualLooks[cellOf[i]] += mix(0, kind);
  });

  const covered = new Uint32Array(background.length);
  const seen = new Uint8Array(kinds * cells);
  const [counts, fewest, most] = [usualCounts.slice(), new Uint32Array(kinds).fill(cells), new Uint32Array(kinds)];
  const [looks, overlaps] = [usualLooks.slice(), new Set(usualLooks)];
  for (let row = 0; row < library.count; row++) {
    for (let j = starts[row]; j < starts[row + 1]; j++) {
      const i = positions[j];
      const kind = board.kindOf(layerOf[i], values[j]);
      covered[i]++;
      seen[kind * cells + cellOf[i]] = 1;
      counts[kind]++;
      counts[usual[i]]--;
      looks[cellOf[i]] += mix(0, kind) - mix(0, usual[i]);
    }
    for (let j = starts[row]; j < starts[row + 1]; j++) {
      const cell = cellOf[positions[j]];
      if (looks[cell] !== usualLooks[cell]) overlaps.add(looks[cell]);
      looks[cell] = usualLooks[cell];
    }
    for (let kind = 0; kind < kinds; kind++) {
      if (counts[kind] < fewest[kind]) fewest[kind] = counts[kind];
      if (counts[kind] > most[kind]) most[kind] = counts[kind];
      counts[kind] = usualCounts[kind];
    }
  }
  usual.forEach((kind, i) => (seen[kind * cells + cellOf[i]] |= Number(covered[i] < library.count)));
  const varies = Uint8Array.from(covered, (count) => Number(count > 0));
  const varying = [...new Set(layerOf.filter((_, i) => varies[i]))].sort((a, b) => a - b);

  const frame = library.frame(0);
  const things = Array.from({ length: SHAPE_SAMPLES }, () =>
    board.things(library.frame(random.integer(library.count), frame), varying, false),
  )
    .flat()
    .filter(({ cells: [cell], layers }) =>
      layers.some((layer) => varies[board.position(cell, layer) - board.leaf.offset]),
    );
  const single = things.filter((thing) => thing.cells.length === 1).length >= SINGLE_SHARE * things.length;
  const shapes = Int32Array.from(new Set(single ? [] : things.map(({ shape }) => shape)));
  return { varies, varying, seen, fewest, most, overlaps: Int32Array.from(overlaps), single, shapes };
}

/** Tests edits of one origin against every rule but that of shapes, at the cost of the edit alone. */
export function gridCheck(board: Board, rules: GridRules, origin: Frame): (edit: Edit) => boolean {
  const { cells, layerOf, cellOf, leaf } = board;
  const overlaps = new Set(rules.overlaps);
  const [kinds, counts, looks] = [new Uint32Array(leaf.size), new Int32Array(board.kinds), new Int32Array(cells)];
  for (let i = 0; i < leaf.size; i++) {
    const kind = (kinds[i] = board.kindOf(layerOf[i], origin[leaf.offset + i]));
    counts[kind]++;
    looks[cellOf[i]] += mix(0, kind);
  }
  // An origin from outside the recording widens the counts that are allowed.
  const fewest = rules.fewest.map((count, kind) => Math.min(count, counts[kind]));
  const most = rules.most.map((count, kind) => Math.max(count, counts[kind]));

  const visit = ({ at, to }: Edit, each: (i: number, kind: number) => void): void => {
    for (let j = 0; j < at.length; j++) {
      const i = at[j] - leaf.offset;
      if (i >= 0 && i < leaf.size) each(i, board.kindOf(layerOf[i], to[j]));
    }
  };
  const tally = (sign: number) => (i: number, kind: number) => {
    counts[kind] += sign;
    counts[kinds[i]] -= sign;
    looks[cellOf[i]] += sign * (mix(0, kind) - mix(0, kinds[i]));
  };
  const [add, undo] = [tally(1), tally(-1)];
  let possible = true;
  const test = (i: number, kind: number): void => {
    possible &&=
      rules.varies[i] === 1 &&
      rules.seen[kind * cells + cellOf[i]] === 1 &&
      counts[kind] <= most[kind] &&
      counts[kinds[i]] >= fewest[kinds[i]] &&
      overlaps.has(looks[cellOf[i]]);
  };
  return (edit) => {
    possible = true;
    visit(edit, add);
    visit(edit, test);
    visit(edit, undo);
    return possible;
  };
}
