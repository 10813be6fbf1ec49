// A few sums that stand for a wide vector, in which a k-d tree over all the elements would rule out next to nothing.
//
// |Σ ±(aᵢ − bᵢ)| ≤ Σ |aᵢ − bᵢ|, so the distance between two sketches never exceeds that between their vectors. It comes
// closest when each sum is of elements that rise and fall together.

import { centred, dot } from "./polynomials.ts";

export const SKETCH_SIZE = 48;

export interface Sketch {
  /** For each element, the sum that it is part of, and with which sign. */
  sums: Uint8Array;
  signs: Int8Array;
}

/** `columns` has a sample of each element. Each sum starts from the element that those before it describe worst. */
export function sketchOf(columns: Float64Array[]): Sketch {
  const own = columns.map((column) => centred(column, column.length));
  const sizes = own.map((column) => Math.sqrt(dot(column, column)));
  const sketch = { sums: new Uint8Array(own.length), signs: new Int8Array(own.length) };
  const likeness = new Float64Array(own.length);
  for (let sum = 0; sum < SKETCH_SIZE; sum++) {
    const lost = sizes.map((size, i) => size * (1 - likeness[i]));
    const first = lost.reduce((worst, value, i) => (value > lost[worst] ? i : worst), 0);
    own.forEach((column, i) => {
      const correlation = dot(column, own[first]) / (sizes[i] * sizes[first]);
      if (!(Math.abs(correlation) > likeness[i])) return;
      likeness[i] = Math.abs(correlation);
      sketch.sums[i] = sum;
      sketch.signs[i] = Math.sign(correlation);
    });
  }
  return sketch;
}
