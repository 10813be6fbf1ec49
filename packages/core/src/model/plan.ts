// How long to train, from the kind of model and the amount of data. Never from the clock, so that runs repeat.

import type { Plan } from "../kinds/autoencoder.ts";
import { NETWORKS } from "../kinds/index.ts";
import { isSparse } from "../library/frames.ts";
import { mix } from "../library/hash.ts";
import type { Library } from "../library/library.ts";
import type { Design } from "./design.ts";

/** Little data is used up sooner. */
const MOST_EPOCHS = 100;
const FEWEST_UPDATES = 300;
/** Training holds a batch many times over, so that of frames with this many values, such as colour screens, is small. */
const [HUGE_FRAME, HUGE_FRAME_BATCH] = [2 ** 16, 8];
/** Where frames recur this often on average, only the distinct ones count, and a batch holds an eighth of them. */
const [RECURRING, BATCH_SHARE, SMALLEST_BATCH] = [4, 1 / 8, 32];

/** `effort` is the share of a full round's updates. */
export function planOf({ parts }: Design, frames: number, effort: number, distinct = frames, frameSize = 1): Plan {
  const [slowest] = Object.keys(NETWORKS).filter((name) => parts.some(({ network }) => network === name));
  const { updates, batch: planned, rate } = NETWORKS[slowest].plan;
  const usual = frameSize >= HUGE_FRAME ? Math.min(planned, HUGE_FRAME_BATCH) : planned;
  const recurring = RECURRING * distinct <= frames;
  const batch = recurring
    ? Math.min(usual, Math.max(SMALLEST_BATCH, 8 * Math.round((BATCH_SHARE * distinct) / 8)))
    : usual;
  const full = Math.min(updates, Math.max(FEWEST_UPDATES, (MOST_EPOCHS * (recurring ? distinct : frames)) / batch));
  return { updates: Math.ceil(Math.max(FEWEST_UPDATES / 2, full * effort)), batch, rate };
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
