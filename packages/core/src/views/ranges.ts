// The range of each feature, which scales its bar, slider or map. A sample of the run is enough for that.

import { cellIndex, frameAt } from "@elsewise/gym";
import type { Ranges } from "@elsewise/gym/picture";
import type { RunReader } from "../run/index.ts";

const SAMPLES = 8;
/** Elements of observations in each sample. */
const BUDGET = 2 ** 16;

export class FeatureRanges {
  readonly #reader: RunReader;
  readonly #ranges: Ranges;
  #sampled = 0;
  #sampling = Promise.resolve();

  constructor(reader: RunReader) {
    this.#reader = reader;
    this.#ranges = reader.layout.leaves.map(({ features }) => features.map(() => [Infinity, -Infinity]));
  }

  /** Samples again only once the run has grown by a quarter, so that pictures keep their scale. */
  async upTo(count: number): Promise<Ranges> {
    if (count > 1.25 * this.#sampled) this.#sampling = this.#sample(this.#sampled, (this.#sampled = count));
    await this.#sampling;
    return this.#ranges.map((leaf) => leaf.map(([low, high]) => (low <= high ? [low, high] : [0, 1])));
  }

  async #sample(from: number, to: number): Promise<void> {
    const { layout } = this.#reader;
    const gap = Math.ceil((to - from) / SAMPLES);
    const length = Math.min(gap, Math.max(4, Math.floor(BUDGET / layout.size)));
    const frame = new Float64Array(layout.size);
    for (let start = from; start < to; start += gap) {
      for await (const { observations, count } of this.#reader.read(start, start + length)) {
        for (let row = 0; row < count; row++) this.#widen(frameAt(layout, observations, row, frame));
      }
    }
  }

  #widen(frame: Float64Array): void {
    this.#reader.layout.leaves.forEach((leaf, part) => {
      const { grid } = leaf;
      const cells = grid ? grid.width * grid.height : 1;
      this.#ranges[part].forEach((range, feature) => {
        for (let cell = 0; cell < cells; cell++) {
          const value = frame[grid ? cellIndex(leaf, grid, cell, feature) : leaf.offset + feature];
          if (value < range[0] && value > -Infinity) range[0] = value;
          if (value > range[1] && value < Infinity) range[1] = value;
        }
      });
    });
  }
}
