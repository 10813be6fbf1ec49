// How long to train, from the kind of model and the amount of data. Never from the clock, so that runs repeat.

import type { Plan } from "../kinds/autoencoder.ts";
import { NETWORKS } from "../kinds/index.ts";
import type { Design } from "./design.ts";

/** Little data is used up sooner. */
const MOST_EPOCHS = 100;
const FEWEST_UPDATES = 300;

/** `effort` is the share of a full round's updates. */
export function planOf({ parts }: Design, frames: number, effort: number): Plan {
  const [slowest] = Object.keys(NETWORKS).filter((name) => parts.some(({ network }) => network === name));
  const { updates, batch, rate } = NETWORKS[slowest].plan;
  const full = Math.min(updates, Math.max(FEWEST_UPDATES, (MOST_EPOCHS * frames) / batch));
  return { updates: Math.ceil(Math.max(FEWEST_UPDATES / 2, full * effort)), batch, rate };
}
