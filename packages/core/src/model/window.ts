// Which steps of a run the library takes, when it cannot or should not take them all.

import type { RunReader } from "../run/index.ts";

/** From a step up to, and not including, another. */
export type Range = [number, number];

const STRETCHES = 16;
/** Without a witness, recorded outcomes go stale. The library reaches back a quarter of the run, within these. */
const [FEWEST_RECENT, MOST_RECENT] = [4096, 32_768];

/** `total` steps in even stretches across the first `count`. */
export function spreadRanges(count: number, total: number): Range[] {
  if (total >= count) return [[0, count]];
  const length = Math.ceil(total / STRETCHES);
  return Array.from({ length: Math.floor(total / length) }, (_, i) => {
    const start = Math.floor((i * count) / STRETCHES);
    return [start, start + length];
  });
}

/** A witness can relabel any step, so half of the room goes to the variety of the run's past. */
export function wholeRunRanges(count: number, room: number): Range[] {
  if (room >= count) return [[0, count]];
  const recent = count - Math.ceil(room / 2);
  return [...spreadRanges(recent, Math.floor(room / 2)), [recent, count]];
}

/** The latest steps, back to the start of a recent policy version. */
export async function recentRange(reader: RunReader, count: number, room: number): Promise<Range> {
  const earliest = Math.max(0, count - room);
  const enough = Math.max(earliest, count - Math.max(FEWEST_RECENT, Math.min(MOST_RECENT, Math.floor(count / 4))));
  let [start, version] = [earliest, -1];
  for await (const { first, policies } of reader.read(earliest, enough + 1, { observations: false })) {
    policies.forEach((policy, i) => {
      if (policy > version) [start, version] = [first + i, policy];
    });
  }
  return [start, count];
}
