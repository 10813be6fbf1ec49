// What a screen shows where nothing stands. All the frames of a stack share it.

import { ARRAYS, type NumericArray, regionsOf } from "@elsewise/gym";
import { grouped } from "../../library/grouped.ts";
import { framesIn } from "../sequence/stack.ts";
import type { SpatialLeaf } from "../spatial/cells.ts";

/** A pixel that has one value this often is sure of it. */
const STEADY_SHARE = 0.98;
/** A thing that mostly rests in one place covers at most this share of the screen. */
const RESTING_AREA = 0.02;

/** Each pixel's commonest value, with things that only rest there taken out. */
export function stillBackgroundOf(leaf: SpatialLeaf, sample: NumericArray): NumericArray {
  const { grid, size } = leaf;
  const frames = framesIn(leaf).map((layers) => layers.map((layer) => grid.layerOffsets[layer]));
  const newest = frames[frames.length - 1];
  const rows = sample.length / size;
  /** A pixel of the sample is known by where its row and cell begin. */
  const same = (a: number, b: number): boolean => newest.every((offset) => sample[a + offset] === sample[b + offset]);
  const timesAt = (cell: number, pixel: number): number => {
    let times = 0;
    for (let at = cell * grid.cellStride; at < sample.length; at += size) if (same(at, pixel)) times++;
    return times;
  };

  const usual = Array.from({ length: grid.height * grid.width }, (_, cell) => {
    // Boyer–Moore: the only value that can hold a majority.
    let [leader, lead] = [0, 0];
    for (let at = cell * grid.cellStride; at < sample.length; at += size) {
      if (lead === 0) leader = at;
      lead += same(at, leader) ? 1 : -1;
    }
    return leader;
  });
  const restless = [...usual.keys()].filter((cell) => timesAt(cell, usual[cell]) < STEADY_SHARE * rows);
  const ground = commonest(usual, (pixel) => String(newest.map((offset) => sample[pixel + offset])));
  const covered = restless.filter((cell) => !same(usual[cell], ground) && timesAt(cell, ground) > 0);
  for (const region of regionsOf(grid, covered, "corners")) {
    if (region.length <= RESTING_AREA * usual.length) for (const cell of region) usual[cell] = ground;
  }

  const background = new ARRAYS[leaf.dtype](size);
  for (const offsets of frames) {
    offsets.forEach((offset, channel) =>
      usual.forEach((pixel, cell) => (background[offset + cell * grid.cellStride] = sample[pixel + newest[channel]])),
    );
  }
  return background;
}

function commonest(pixels: number[], valueOf: (pixel: number) => string): number {
  return [...grouped(pixels, valueOf).values()].reduce((a, b) => (b.length > a.length ? b : a))[0];
}
