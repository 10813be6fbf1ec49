// What a writer must know to carry on after a crash. Every segment holds the ledger as of its last step, so that
// steps and the record of having stored them reach the disk together.

import type { Steps } from "@elsewise/client";
import type { Field } from "./arrow.ts";

/** Where a batch comes from. A producer's sequence numbers rise; one that does not marks a resend. */
export interface Origin {
  producer: string;
  sequence: number;
  /** How many steps the producer has had to drop so far, in all. */
  dropped?: number;
  /** The agent whose own versions the batch names. */
  agent?: string;
}

/** `dropped` steps of one producer are missing somewhere before `step`. */
export interface Gap {
  step: number;
  producer: string;
  dropped: number;
}

interface Producer {
  sequence: number;
  dropped: number;
  /** The run's number for each of the producer's episodes that has not ended. */
  open: Map<number, number>;
}

export interface Ledger {
  /** Rises with every write. */
  revision: number;
  fields: Field[];
  episodes: number;
  dropped: number;
  /** The highest policy version in the steps, or −1. Runs of the first release lack it. */
  policy?: number;
  /** The latest ones. */
  gaps: Gap[];
  /** The most recently heard from comes last. */
  producers: Map<string, Producer>;
}

// The ledger is written again and again, so nothing in it may grow with the run.
const MOST_GAPS = 100;
const MOST_PRODUCERS = 4096;
const MOST_OPEN_EPISODES = 65_536;

export function emptyLedger(): Ledger {
  return { revision: 0, fields: [], episodes: 0, dropped: 0, policy: -1, gaps: [], producers: new Map() };
}

export function ledgerToText(ledger: Ledger): string {
  const producers = [...ledger.producers].map(([name, producer]) => ({ name, ...producer, open: [...producer.open] }));
  return JSON.stringify({ ...ledger, producers });
}

export function ledgerFromText(text: string): Ledger {
  const ledger = JSON.parse(text);
  const producers = new Map<string, Producer>();
  for (const { name, open, ...rest } of ledger.producers) producers.set(name, { ...rest, open: new Map(open) });
  return { ...ledger, producers };
}

/** Notes a batch that starts at step `first`. Returns its run-wide episode numbers, or nothing for a resend. */
export function enter(ledger: Ledger, steps: Steps, first: number, origin?: Origin): Uint32Array | undefined {
  const name = origin?.producer ?? "";
  const producer = ledger.producers.get(name) ?? { sequence: -1, dropped: 0, open: new Map<number, number>() };
  const dropped = Math.max(0, (origin?.dropped ?? 0) - producer.dropped);
  if (steps.count === 0 ? dropped === 0 : origin && origin.sequence <= producer.sequence) return undefined;
  producer.sequence = Math.max(producer.sequence, origin?.sequence ?? -1);
  ledger.producers.delete(name);
  trim(ledger.producers.set(name, producer), MOST_PRODUCERS);
  if (dropped > 0) {
    producer.dropped += dropped;
    ledger.dropped += dropped;
    ledger.gaps = [...ledger.gaps.slice(1 - MOST_GAPS), { step: first, producer: name, dropped }];
  }

  const { count, episodes, policies, terminations, truncations } = steps;
  const { open } = producer;
  const numbers = new Uint32Array(count);
  let local = -1;
  let number = 0;
  for (let row = 0; row < count; row++) {
    if (episodes[row] !== local) {
      local = episodes[row];
      number = open.get(local) ?? ledger.episodes++;
      if (number === ledger.episodes - 1) open.set(local, number);
    }
    numbers[row] = number;
    if (policies[row] > (ledger.policy ?? Infinity)) ledger.policy = policies[row];
    if (terminations[row] | truncations[row]) {
      open.delete(local);
      local = -1;
    }
  }
  trim(open, MOST_OPEN_EPISODES);
  return numbers;
}

function trim<K>(map: Map<K, unknown>, size: number): void {
  if (map.size <= size) return;
  for (const oldest of [...map.keys()].slice(0, map.size - size)) map.delete(oldest);
}
