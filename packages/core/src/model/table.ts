// Named columns of several batches, joined.

import { ElsewiseError } from "@elsewise/client";
import type { NumericArray } from "@elsewise/gym";
import { grown } from "../library/frames.ts";

/** A batch that lacks a column has NaN there. */
export class Table {
  private rows = 0;
  private readonly columns = new Map<string, { values: Float64Array; width: number; filled: number }>();

  add(batch: object, count: number, rows: number[]): void {
    for (const [name, source] of Object.entries(batch) as [string, NumericArray | undefined][]) {
      if (!source) continue;
      const column = this.columns.get(name) ?? { values: new Float64Array(0), width: source.length / count, filled: 0 };
      this.columns.set(name, column);
      const { width } = column;
      if (source.length !== width * count) {
        throw new ElsewiseError(
          "bad_input",
          `${name} has ${width} columns in some steps and ${source.length / count} in others`,
        );
      }
      let at = this.rows * width;
      const values = (column.values = grown(column.values, at + rows.length * width).fill(NaN, column.filled, at));
      for (const row of rows) for (let j = row * width; j < (row + 1) * width; j++) values[at++] = source[j];
      column.filled = at;
    }
    this.rows += rows.length;
  }

  build(): Record<string, Float64Array> {
    const whole = [...this.columns].map(([name, { values, width, filled }]) => {
      const length = this.rows * width;
      return [name, grown(values, length).subarray(0, length).fill(NaN, filled)];
    });
    return Object.fromEntries(whole);
  }
}
