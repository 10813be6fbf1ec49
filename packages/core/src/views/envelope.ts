// Series reduced to a fixed number of buckets, each of which keeps its extremes and its mean.

import type { Series } from "@elsewise/client";

const [LOW, HIGH, SUM, COUNT, FIELDS] = [0, 1, 2, 3, 4];

export class Envelope {
  /** Bucket `i` holds the positions from `i * width`. The width doubles whenever a position lies past the last. */
  width = 1;
  readonly #capacity: number;
  readonly #series = new Map<string, Float64Array>();

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Adds values at consecutive positions. Those that are not finite are left out. */
  add(name: string, position: number, values: ArrayLike<number>): void {
    for (; position + values.length > this.width * this.#capacity; this.width *= 2) {
      for (const [other, buckets] of this.#series) this.#series.set(other, merged(buckets, 0, this.#capacity, 2));
    }
    const buckets = this.#bucketsOf(name);
    for (let i = 0, bucket = Math.floor(position / this.width); i < values.length; bucket++) {
      const end = Math.min(values.length, (bucket + 1) * this.width - position);
      let low = Infinity;
      let high = -Infinity;
      let sum = 0;
      let count = 0;
      for (; i < end; i++) {
        const value = values[i];
        if (!Number.isFinite(value)) continue;
        if (value < low) low = value;
        if (value > high) high = value;
        sum += value;
        count++;
      }
      if (count > 0) absorb(buckets, bucket, low, high, sum, count);
    }
  }

  /** `count` points from the bucket `first`, each made of `group` buckets. */
  series(first: number, count: number, group = 1): Series[] {
    return [...this.#series].map(([name, buckets]) => {
      const points = merged(buckets, first, count, group);
      const column = (read: (at: number) => number): Float64Array =>
        Float64Array.from({ length: count }, (_, i) => (points[i * FIELDS + COUNT] > 0 ? read(i * FIELDS) : NaN));
      return {
        name,
        low: column((at) => points[at + LOW]),
        mean: column((at) => points[at + SUM] / points[at + COUNT]),
        high: column((at) => points[at + HIGH]),
      };
    });
  }

  #bucketsOf(name: string): Float64Array {
    const buckets = this.#series.get(name) ?? new Float64Array(this.#capacity * FIELDS);
    this.#series.set(name, buckets);
    return buckets;
  }
}

function merged(source: Float64Array, first: number, count: number, group: number): Float64Array {
  const target = new Float64Array(count * FIELDS);
  for (let i = 0, at = first * FIELDS; i < count * group && at < source.length; i++, at += FIELDS) {
    const filled = source[at + COUNT];
    if (filled > 0)
      absorb(target, Math.floor(i / group), source[at + LOW], source[at + HIGH], source[at + SUM], filled);
  }
  return target;
}

function absorb(buckets: Float64Array, bucket: number, low: number, high: number, sum: number, count: number): void {
  const at = bucket * FIELDS;
  const empty = buckets[at + COUNT] === 0;
  if (empty || low < buckets[at + LOW]) buckets[at + LOW] = low;
  if (empty || high > buckets[at + HIGH]) buckets[at + HIGH] = high;
  buckets[at + SUM] += sum;
  buckets[at + COUNT] += count;
}
