// What the recording says is possible on a sparse grid.

import type { Frame, Random } from "@elsewise/gym";
import { mix } from "../../library/hash.ts";
import type { Library } from "../../library/library.ts";
import type { Board } from "./board.ts";
import type { Edit } from "../../library/edit.ts";

export interface GridRules {
  /** For each element: whether it ever changes. */
  varies: Uint8Array;
  /** The layers in which any does. */
  varying: number[];
  /** Categories × cells: whether the category has stood in the cell. */
  seen: Uint8Array;
  /** How many cells of each category a frame holds. */
  fewest: Uint32Array;
  most: Uint32Array;
  /** Hashes of the counts that have occurred together. Null where the recording has not seen nearly all of them. */
  censuses: Int32Array | null;
  /** Hashes of the categories that have shared a cell. */
  overlaps: Int32Array;
  /** Things are single cells, and neighbours that look alike are just neighbours. */
  single: boolean;
  /** Otherwise, the shapes that they have had. */
  shapes: Int32Array;
}

const SHAPE_SAMPLES = 600;
/** Things count as single cells when at least this share of the groups of alike neighbours have one cell. */
const SINGLE_SHARE = 0.6;

/** The recorded censuses, or frames, count as all there are when this share of frames have one that another episode has too. */
const CENSUS_SHARE = 0.95;

export function learnGridRules(library: Library, board: Board, random: Random): GridRules {
  const { background, starts, positions, values } = board.stored;
  const { cells, categories, layerOf, cellOf } = board;
  const usual = Uint32Array.from(background, (value, i) => board.categoryOf(layerOf[i], value));
  const [usualCounts, usualLooks] = [new Uint32Array(categories), new Int32Array(cells)];
  usual.forEach((category, i) => {
    usualCounts[category]++;
    usualLooks[cellOf[i]] += mix(0, category);
  });

  const covered = new Uint32Array(background.length);
  const seen = new Uint8Array(categories * cells);
  const [counts, fewest, most] = [
    usualCounts.slice(),
    new Uint32Array(categories).fill(cells),
    new Uint32Array(categories),
  ];
  const [looks, overlaps] = [usualLooks.slice(), new Set(usualLooks)];
  const censuses = new Int32Array(library.count).fill(censusOf(usualLooks));
  for (let row = 0; row < library.count; row++) {
    for (let j = starts[row]; j < starts[row + 1]; j++) {
      const i = positions[j];
      const category = board.categoryOf(layerOf[i], values[j]);
      covered[i]++;
      seen[category * cells + cellOf[i]] = 1;
      counts[category]++;
      counts[usual[i]]--;
      const change = mix(0, category) - mix(0, usual[i]);
      looks[cellOf[i]] += change;
      censuses[row] += change;
    }
    for (let j = starts[row]; j < starts[row + 1]; j++) {
      const cell = cellOf[positions[j]];
      if (looks[cell] !== usualLooks[cell]) overlaps.add(looks[cell]);
      looks[cell] = usualLooks[cell];
    }
    for (let category = 0; category < categories; category++) {
      if (counts[category] < fewest[category]) fewest[category] = counts[category];
      if (counts[category] > most[category]) most[category] = counts[category];
      counts[category] = usualCounts[category];
    }
  }
  usual.forEach((category, i) => (seen[category * cells + cellOf[i]] |= Number(covered[i] < library.count)));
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
  const together = completeSet(censuses, library.cases.groups);
  return {
    varies,
    varying,
    seen,
    fewest,
    most,
    censuses: together,
    overlaps: Int32Array.from(overlaps),
    single,
    shapes,
  };
}

/** A hash of how many cells of each category a frame holds, wherever they are. */
function censusOf(looks: Int32Array): number {
  return looks.reduce((sum, look) => (sum + look) | 0, 0);
}

/** The distinct values, unless a new episode would often bring another (Good–Turing, by episode). */
export function completeSet(values: Int32Array, groups: Uint32Array): Int32Array | null {
  const firstGroups = new Map<number, number>();
  const shared = new Set<number>();
  values.forEach((value, row) => {
    if (!firstGroups.has(value)) firstGroups.set(value, groups[row]);
    else if (firstGroups.get(value) !== groups[row]) shared.add(value);
  });
  const covered = values.filter((value) => shared.has(value)).length;
  return covered >= CENSUS_SHARE * values.length ? Int32Array.from(firstGroups.keys()) : null;
}

/** Tests edits of one origin against every rule but that of shapes, at the cost of the edit alone. */
export function gridCheck(board: Board, rules: GridRules, origin: Frame): (edit: Edit) => boolean {
  const { cells, layerOf, cellOf, leaf } = board;
  const overlaps = new Set(rules.overlaps);
  const [categories, counts, looks] = [
    new Uint32Array(leaf.size),
    new Int32Array(board.categories),
    new Int32Array(cells),
  ];
  for (let i = 0; i < leaf.size; i++) {
    const category = (categories[i] = board.categoryOf(layerOf[i], origin[leaf.offset + i]));
    counts[category]++;
    looks[cellOf[i]] += mix(0, category);
  }
  // An origin from outside the recording widens the counts that are allowed.
  const fewest = rules.fewest.map((count, category) => Math.min(count, counts[category]));
  const most = rules.most.map((count, category) => Math.max(count, counts[category]));
  let census = censusOf(looks);
  const censuses = rules.censuses && new Set(rules.censuses).add(census);

  const visit = ({ at, to }: Edit, each: (i: number, category: number) => void): void => {
    for (let j = 0; j < at.length; j++) {
      const i = at[j] - leaf.offset;
      if (i >= 0 && i < leaf.size) each(i, board.categoryOf(layerOf[i], to[j]));
    }
  };
  const tally = (sign: number) => (i: number, category: number) => {
    counts[category] += sign;
    counts[categories[i]] -= sign;
    const change = sign * (mix(0, category) - mix(0, categories[i]));
    looks[cellOf[i]] += change;
    census = (census + change) | 0;
  };
  const [add, undo] = [tally(1), tally(-1)];
  let possible = true;
  const test = (i: number, category: number): void => {
    possible &&=
      rules.varies[i] === 1 &&
      rules.seen[category * cells + cellOf[i]] === 1 &&
      counts[category] <= most[category] &&
      counts[categories[i]] >= fewest[categories[i]] &&
      overlaps.has(looks[cellOf[i]]);
  };
  return (edit) => {
    visit(edit, add);
    possible = censuses?.has(census) ?? true;
    visit(edit, test);
    visit(edit, undo);
    return possible;
  };
}
