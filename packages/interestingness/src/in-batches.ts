// The further outcomes of a recording that comes a batch at a time.

import { furtherOutcomesOf, type Recording } from "./further.ts";
import type { Outcome } from "./outputs.ts";

type Column = ArrayLike<number>;

export interface Batch extends Recording {
  times: Column;
  /** The whole recording's. */
  widths: NonNullable<Recording["widths"]>;
  terminations: Column;
  truncations: Column;
}

type Row = Record<"episode" | "time" | "value" | "reward", number>;

/** Goal conduciveness looks this many steps back. */
const LOOK_BACK = 4;
/** Of more unfinished episodes than this, those that were heard of longest ago are forgotten. */
const MOST_UNFINISHED = 2 ** 14;

export class FurtherOutcomes {
  /** The last rows of each unfinished episode, oldest first. */
  #carried: Row[] = [];

  /** What `furtherOutcomesOf` would give these rows in the whole recording. */
  next(batch: Batch): Outcome[] {
    const { episodes, times, value, rewards, atoms, value_std, ensemble } = batch;
    if (!value) return furtherOutcomesOf(batch);
    const carried = this.#carried;
    const extended = (column: Column, key?: keyof Row): Float64Array => {
      const start = (carried.length * column.length) / episodes.length;
      const whole = new Float64Array(start + column.length).fill(NaN, 0, start);
      if (key) whole.set(carried.map((row) => row[key]));
      whole.set(column, start);
      return whole;
    };
    const outcomes = furtherOutcomesOf({
      ...batch,
      episodes: extended(episodes, "episode"),
      times: extended(times, "time"),
      value: extended(value, "value"),
      rewards: rewards && extended(rewards, "reward"),
      atoms: atoms && extended(atoms),
      value_std: value_std && extended(value_std),
      ensemble: ensemble && extended(ensemble),
    });
    this.#carried = lastRows(carried, batch, value);
    return outcomes.map((outcome) => ({ ...outcome, values: outcome.values.subarray(carried.length) }));
  }
}

function lastRows(
  carried: Row[],
  { episodes, times, rewards, terminations, truncations }: Batch,
  value: Column,
): Row[] {
  const rows: Row[] = [];
  const wanted = new Map<number, number>();
  const take = (episode: number): boolean => {
    const left = wanted.get(episode) ?? LOOK_BACK;
    if (left === 0 || rows.length === LOOK_BACK * MOST_UNFINISHED) return false;
    wanted.set(episode, left - 1);
    return true;
  };
  for (let i = episodes.length - 1; i >= 0; i--) {
    const episode = episodes[i];
    if (terminations[i] || truncations[i]) wanted.set(episode, 0);
    else if (take(episode)) rows.push({ episode, time: times[i], value: value[i], reward: rewards?.[i] ?? NaN });
  }
  for (let i = carried.length - 1; i >= 0; i--) if (take(carried[i].episode)) rows.push(carried[i]);
  return rows.reverse();
}
