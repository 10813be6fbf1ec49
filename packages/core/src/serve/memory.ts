// Shares out the memory budget, and watches that it holds.

import type { Children } from "./children/child.ts";

export const MEMORY = { usual: 1e9, least: 8e8 };

/** What the five processes need before they hold any data. */
const FIXED_BYTES = 6.8e8;
/** The socket process's queues keep it below this, so any more belongs to a program that embeds the server. */
const MOST_OWN_BYTES = 2.5e8;
const WATCH_MS = 1000;
/** The rest is for what grows between two looks. */
const FULL_SHARE = 0.92;

/** For one run's model. The trainer, the search and the views each keep two runs open. */
export function modelShare(budget: number): number {
  return (budget - FIXED_BYTES) / 2;
}

/** About two commits: one on its way to the disk, and one that gathers. More only makes work for the collector. */
export function intakeShare(budget: number): number {
  return budget / 50;
}

/**
 * Only the views keep anything that grows with a run: a row for each episode. They can work it all out again, so their
 * process gives way. Returns a function that ends the watch.
 */
export function watchMemory(budget: number, children: Children, warn: (message: string) => void): () => void {
  let warned = false;
  const look = (): void => {
    const own = Math.min(MOST_OWN_BYTES, process.memoryUsage.rss());
    const used = Object.values(children).reduce((sum, { resident }) => sum + resident, own);
    if (used < FULL_SHARE * budget) return;
    children.views.retire();
    if (warned || used < budget) return;
    warned = true;
    warn(`the server is using ${Math.round(used / 1e6)} MB, and its budget is ${budget / 1e6} MB: raise --memory`);
  };
  const timer = setInterval(look, WATCH_MS).unref();
  return () => clearInterval(timer);
}
