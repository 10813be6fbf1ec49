// How long to train, from the kind of model and the amount of data. Never from the clock, so that runs repeat.

import type { Design } from "./design.ts";
import type { Plan } from "./fit.ts";

const FULL: Record<Design["parts"][number]["kind"], Plan> = {
  vector: { updates: 3000, batch: 256, rate: 0.012 },
  cells: { updates: 2000, batch: 256, rate: 0.008 },
  patches: { updates: 2000, batch: 32, rate: 0.005 },
};
/** Little data is used up sooner. */
const MOST_EPOCHS = 100;
const FEWEST_UPDATES = 300;

/** `effort` is the share of a full round's updates. */
export function planOf({ parts }: Design, frames: number, effort: number): Plan {
  const { updates, batch, rate } =
    FULL[(["patches", "cells"] as const).find((kind) => parts.some((part) => part.kind === kind)) ?? "vector"];
  const full = Math.min(updates, Math.max(FEWEST_UPDATES, (MOST_EPOCHS * frames) / batch));
  return { updates: Math.ceil(Math.max(FEWEST_UPDATES / 2, full * effort)), batch, rate };
}
