// A plan says where the agent is overruled, and how. It acts for itself at every other step.

import type { Random } from "@elsewise/gym";

/** A discrete action, or an offset that is added to the agent's continuous one. */
export type Change = Float64Array;

export interface Plan {
  /** The time at which it takes over from the recording. */
  time: number;
  /** By time. */
  changes: ReadonlyMap<number, Change>;
}

/** What can be done in one kind of action space. */
export interface Moves {
  /** Whether changes are offsets. */
  offsets: boolean;
  /** The first plans to try from a time, the likeliest first. */
  openings(time: number, most: number, random: Random): Plan[];
  /** A change to hold for some steps. */
  draw(random: Random): Change;
  /** A change near this one. */
  vary(change: Change, random: Random): Change;
  /** How many plans are tried from one time: as a rule, and from the one just after the latest rescue. */
  effort: { scan: number; last: number };
}

/** The same change at `length` steps in a row. */
export function held(time: number, length: number, change: Change): Plan {
  return { time, changes: new Map(Array.from({ length }, (_, i) => [time + i, change])) };
}

export function timesOf({ changes }: Plan): number[] {
  return [...changes.keys()].sort((a, b) => a - b);
}

export function shifted({ time, changes }: Plan, by: number): Plan {
  return { time: time + by, changes: new Map([...changes].map(([at, change]) => [at + by, change])) };
}

/** Without the changes that do not pass. It takes over at the same time. */
export function keeping(plan: Plan, passes: (time: number) => boolean): Plan {
  return { time: plan.time, changes: new Map([...plan.changes].filter(([time]) => passes(time))) };
}

/** With the other's changes too. Where that makes more than `most`, some of its own go. */
export function merged(plan: Plan, other: Plan, most: number, random: Random): Plan {
  const own = random.shuffle(timesOf(plan).filter((time) => !other.changes.has(time)));
  const kept = new Set(own.slice(0, Math.max(0, most - other.changes.size)));
  const changes = new Map([...keeping(plan, (time) => kept.has(time)).changes, ...other.changes]);
  return { time: Math.min(plan.time, other.time), changes };
}

/** One random alteration of a plan whose rollout ended at `end`. It begins no earlier. */
export function mutated(plan: Plan, end: number, most: number, moves: Moves, random: Random): Plan {
  const times = timesOf(plan);
  if (times.length > 0 && random.uniform() < 0.5) {
    const first = random.integer(times.length);
    const varied = moves.vary(plan.changes.get(times[first]) as Change, random);
    const stretch = times.slice(first, first + 1 + random.integer(times.length));
    return { time: plan.time, changes: new Map([...plan.changes, ...stretch.map((at) => [at, varied] as const)]) };
  }
  // What is done soon after the start has the longest to take effect.
  const at = plan.time + Math.floor((end - plan.time) * random.uniform() ** 2);
  const length = 1 + Math.floor(most * random.uniform() ** 2);
  return merged(plan, held(at, length, moves.draw(random)), most, random);
}
