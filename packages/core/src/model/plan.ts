// How long to train, from the kind of model and the amount of data. Never from the clock, so that runs repeat.

import type { Plan } from "../kinds/autoencoder.ts";
import { NETWORKS } from "../kinds/index.ts";
import { isSparse } from "../library/frames.ts";
import { mix } from "../library/hash.ts";
import type { Library } from "../library/library.ts";
import type { Design } from "./design.ts";

/** Little data is used up sooner. */
const MOST_EPOCHS = 100;
/** Frames that recur do so in new episodes too, so they are worth learning by heart. */
const RECURRING_EPOCHS = 250;
const FEWEST_UPDATES = 300;
/** Training holds a batch many times over, so that of frames with this many values, such as colour screens, is small. */
const [HUGE_FRAME, HUGE_FRAME_BATCH] = [2 ** 16, 8];
/** Where frames recur this often on average, only the distinct ones count, and a batch holds an eighth of them. */
const [RECURRING, BATCH_SHARE, SMALLEST_BATCH] = [4, 1 / 8, 32];

/** `effort` is the share of a full round's updates. */
export function planOf({ parts }: Design, frames: number, effort: number, distinct = frames, frameSize = 1): Plan {
  const [slowest] = Object.keys(NETWORKS).flatMap((name) => parts.filter(({ network }) => network === name));
  const { updates, batch: planned, rate } = NETWORKS[slowest.network].plan(slowest);
  const usual = frameSize >= HUGE_FRAME ? Math.min(planned, HUGE_FRAME_BATCH) : planned;
  const recurring = recur(distinct, frames);
  const batch = recurring
    ? Math.min(usual, Math.max(SMALLEST_BATCH, 8 * Math.round((BATCH_SHARE * distinct) / 8)))
    : usual;
  const full = Math.min(
    updates,
    Math.max(FEWEST_UPDATES, (recurring ? RECURRING_EPOCHS * distinct : MOST_EPOCHS * frames) / batch),
  );
  return { updates: Math.ceil(Math.max(FEWEST_UPDATES / 2, full * effort)), batch, rate };
}

/** Whether so few of the frames differ that only those count. */
export function recur(distinct: number, frames: number): boolean {
  return RECURRING * distinct <= frames;
}

/** About how many different frames the rows hold. Only those that are stored against a background are compared. */
export function distinctFrames({ cases: { frames } }: Library, rows: number[]): number {
  const { leaves } = frames;
  if (!leaves.every(isSparse)) return rows.length;
  const hashOf = (row: number): number => {
    let hash = 0;
    for (const { starts, positions, values } of leaves) {
      // An amount may be a fraction, and a hash takes whole numbers.
      for (let j = starts[row]; j < starts[row + 1]; j++) hash = mix(mix(hash, positions[j]), values[j] * 65_537);
    }
    return hash;
  };
  return new Set(rows.map(hashOf)).size;
}
