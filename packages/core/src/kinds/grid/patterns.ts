// Grids on which things cannot be put down one by one: the patterns that their recording has shown.
//
// Walls run straight, and hide what is behind them. No list of such rules is ever whole, so only a recorded frame is
// sure to obey them. The exception is a loose thing, such as a ball, that is seen all over the same few backdrops.

import type { Frame, Random } from "@elsewise/gym";
import { mix, mixFloat } from "../../library/hash.ts";
import type { Library } from "../../library/library.ts";
import type { Board } from "./board.ts";
import { completeSet } from "./rules.ts";

export interface Patterns {
  /** The look of each loose thing, and of the ground that it stands on. */
  loose: [number, number][];
  /** Hashes of the recorded frames without their loose things and, if there are any, of each 3×3 square in its place. */
  seen: Int32Array;
  /** For each row: whether it is the first to show its frame. */
  first: Uint8Array;
}

/** About how many cells are read to test the neighbours, and to find the loose things and their squares. */
const [TEST_CELLS, SAMPLE_CELLS] = [2 ** 15, 2 ** 19];
/** Neighbours constrain each other if this share more of the squares are new when their cells come from different frames. */
const CONSTRAINED_SHARE = 0.05;
/** A loose thing covers at most this share of the cells, and without it at most this share of the frames are distinct. */
const [LOOSE_COVER, LOOSE_DISTINCT] = [0.1, 1 / 3];
/** How many of the commonest looks are tried as the ground, and as a loose thing. */
const [GROUNDS, THINGS] = [3, 16];

/** Only for a grid that keeps showing the same few frames, or whose neighbours constrain each other. */
export function learnPatterns(library: Library, board: Board, random: Random): Patterns | undefined {
  const { starts, positions, values } = board.stored;
  const hashes = new Int32Array(library.count).map((_, row) => {
    let hash = 0;
    for (let j = starts[row]; j < starts[row + 1]; j++) hash = mixFloat(mix(hash, positions[j]), values[j]);
    return hash;
  });
  const few = completeSet(hashes, library.cases.groups) !== null;
  if (!few && !areNeighboursConstrained(library, board, random)) return undefined;

  const firstRows = new Map<number, number>();
  hashes.forEach((hash, row) => firstRows.has(hash) || firstRows.set(hash, row));
  const rows = random.shuffle([...firstRows.values()]);
  const first = new Uint8Array(library.count);
  for (const row of rows) first[row] = 1;

  const frame = library.frame(0);
  const looksAt = (row: number): Int32Array => looksOf(board, library.frame(row, frame));
  const sample = few ? [] : rows.slice(0, Math.ceil(SAMPLE_CELLS / board.cells)).map(looksAt);
  const loose = looseThingsIn(sample);
  const seen = new Set(rows.map((row) => backdropOf(looksAt(row), loose)));
  const squares = loose.length > 0 ? squaresOf(board) : [];
  for (const looks of sample) for (const square of squares) seen.add(hashOf(square, looks));
  return { loose, seen: Int32Array.from(seen), first };
}

/** Tests the looks of a frame, of which only some cells have changed. */
export function patternCheck(board: Board, patterns: Patterns): (looks: Int32Array, changed: number[]) => boolean {
  const { loose } = patterns;
  const seen = new Set(patterns.seen);
  const squaresAt = Array.from({ length: board.cells }, (): number[][] => []);
  for (const square of loose.length > 0 ? squaresOf(board) : [])
    for (const cell of square) squaresAt[cell].push(square);
  return (looks, changed) =>
    seen.has(backdropOf(looks, loose)) &&
    changed.every((cell) => squaresAt[cell].every((square) => seen.has(hashOf(square, looks))));
}

/** A hash of what a cell holds in all its layers. */
export function lookOf(board: Board, frame: Frame, cell: number): number {
  let look = 0;
  for (let layer = 0; layer < board.profiles.length; layer++) look = mixFloat(look, frame[board.position(cell, layer)]);
  return look;
}

export function looksOf(board: Board, frame: Frame): Int32Array {
  return new Int32Array(board.cells).map((_, cell) => lookOf(board, frame, cell));
}

/** Compares real 2×2 squares with made-up ones, by how often half of the episodes have shown their like anywhere. */
function areNeighboursConstrained(library: Library, board: Board, random: Random): boolean {
  if (!board.profiles.every(({ levels }) => levels)) return false;
  const { height, width } = board.grid;
  const halves: Int32Array[][] = [[], []];
  for (let i = 0; i < Math.max(16, Math.min(library.count, TEST_CELLS / board.cells)); i++) {
    const row = random.integer(library.count);
    halves[library.cases.groups[row] % 2].push(looksOf(board, library.frame(row)));
  }
  const [known, tested] = halves;
  const [corners, square] = [cellsOf(height - 1, width - 1, width), cellsOf(2, 2, width)];
  const hashesOf = (lookAt: (cell: number) => number): number[] =>
    corners.map((corner) => square.reduce((hash, cell) => mix(hash, lookAt(corner + cell)), 0));
  const seen = new Set(known.flatMap((looks) => hashesOf((cell) => looks[cell])));
  const shareNew = (squares: number[]): number => squares.filter((hash) => !seen.has(hash)).length / squares.length;
  const real = tested.flatMap((looks) => hashesOf((cell) => looks[cell]));
  const madeUp = tested.flatMap(() => hashesOf((cell) => random.pick(tested)[cell]));
  return shareNew(madeUp) - shareNew(real) >= CONSTRAINED_SHARE;
}

/** Those of the block at the top left of a grid of this width. */
function cellsOf(rows: number, columns: number, width: number): number[] {
  return Array.from({ length: rows * columns }, (_, i) => Math.floor(i / columns) * width + (i % columns));
}

/** Takes one kind of thing after another off some distinct frames, for as long as that leaves far fewer. */
function looseThingsIn(frames: Int32Array[]): Patterns["loose"] {
  const counts = new Map<number, number>();
  for (const looks of frames) for (const look of looks) counts.set(look, (counts.get(look) ?? 0) + 1);
  const commonest = [...counts].sort((a, b) => b[1] - a[1]);
  const things = commonest.filter(([, count]) => count <= LOOSE_COVER * frames.length * frames[0].length);
  const pairs = things
    .slice(0, THINGS)
    .flatMap(([thing]) => commonest.slice(0, GROUNDS).map(([ground]): [number, number] => [thing, ground]));

  const loose: Patterns["loose"] = [];
  for (let distinct = frames.length; ;) {
    const left = pairs.map((pair) => new Set(frames.map((looks) => backdropOf(looks, [...loose, pair]))).size);
    const fewest = Math.min(...left);
    if (fewest > LOOSE_DISTINCT * distinct) return loose;
    loose.push(pairs[left.indexOf(fewest)]);
    distinct = fewest;
  }
}

function backdropOf(looks: Int32Array, loose: Patterns["loose"]): number {
  let hash = 0;
  for (let look of looks) {
    for (let i = 0; i < loose.length; i++) if (look === loose[i][0]) look = loose[i][1];
    hash = mix(hash, look);
  }
  return hash;
}

/** The cells of each 3×3 square. */
function squaresOf({ grid: { height, width } }: Board): number[][] {
  const [rows, columns] = [Math.min(3, height), Math.min(3, width)];
  return cellsOf(height - rows + 1, width - columns + 1, width).map((corner) =>
    cellsOf(rows, columns, width).map((cell) => corner + cell),
  );
}

function hashOf(square: number[], looks: Int32Array): number {
  return square.reduce((hash, cell) => mix(hash, looks[cell]), mix(1, square[0]));
}
