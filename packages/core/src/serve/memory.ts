// Shares out the memory budget, and watches that it holds.

import type { Children } from "./children/child.ts";

export const MEMORY = { usual: 1e9, least: 8e8 };

/** What the five processes need before they hold any data. */
const FIXED_BYTES = 6.8e8;
/** The socket process's queues keep it below this, so any more belongs to a program that embeds the server. */
const MOST_OWN_BYTES = 2.5e8;
/** A child that has just started will soon need this much. */
const LEAST_CHILD_BYTES = 1e8;
/** A view may load a model, and cannot tell of its growth while it computes. */
const WORKING_VIEWS_BYTES = 2.8e8;
const WATCH_MS = 250;
/** A child that is called more often than this would only be started again. */
const IDLE_MS = 1000;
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
 * Near the budget, processes that can work everything out again give way: idle ones, the cheapest first, and then the
 * views, which keep a row for each episode. `complain` hears each time that the budget is passed all the same.
 * Returns a function that ends the watch.
 */
export function watchMemory(budget: number, children: Children, complain: (message: string) => void): () => void {
  const { views, feed, search } = children;
  const all = Object.values(children);
  const expectedOf = (child: (typeof all)[number]): number => {
    const least = child === views && child.idleMs === 0 ? WORKING_VIEWS_BYTES : LEAST_CHILD_BYTES;
    return child.pid ? Math.max(least, child.resident) : 0;
  };
  const look = (): void => {
    const own = Math.min(MOST_OWN_BYTES, process.memoryUsage.rss());
    const used = all.reduce((sum, { resident }) => sum + resident, own);
    const isFull = (): boolean => all.reduce((sum, child) => sum + expectedOf(child), own) >= FULL_SHARE * budget;
    for (const child of [views, feed, search]) if (child.idleMs > IDLE_MS && isFull()) child.retire();
    if (isFull()) views.retire();
    if (used < budget) return;
    const amounts = `the server is using ${Math.round(used / 1e6)} MB, and its budget is ${budget / 1e6} MB`;
    complain(`${amounts}: raise --memory of "elsewise serve"`);
  };
  const timer = setInterval(look, WATCH_MS).unref();
  return () => clearInterval(timer);
}
