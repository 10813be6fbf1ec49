// Exact distances from one frame to every row of a sparse grid, through an inverted index.
//
// With background g: d(q, r) = d(q, g) + d(g, r) + a correction at each position where both differ from g.
// So only the rows that share such a position with the query are touched.

import type { Frame, NumericArray } from "@elsewise/gym";
import type { SparseLeaf } from "./frames.ts";
import { apart, type Metric } from "./odiff.ts";

export class Postings {
  private readonly background: NumericArray;
  private readonly metric: Metric;
  /** Each row's distance from the background. */
  private readonly norms: Float64Array;
  /** Position `p` differs in `rows[starts[p]]` up to `rows[starts[p + 1]]`, which hold `values` there. */
  private readonly starts: Uint32Array;
  private readonly rows: Uint32Array;
  private readonly values: NumericArray;

  /** `metric`, and the frames given to `addDistances`, cover this leaf alone. */
  constructor({ background, positions, starts, values }: SparseLeaf, metric: Metric) {
    this.background = background;
    this.metric = metric;
    this.norms = new Float64Array(starts.length - 1);
    this.starts = new Uint32Array(background.length + 1);
    this.rows = new Uint32Array(values.length);
    this.values = values.slice();
    for (let j = 0; j < positions.length; j++) this.starts[positions[j] + 1]++;
    for (let p = 0; p < background.length; p++) this.starts[p + 1] += this.starts[p];
    const free = this.starts.slice();
    for (let row = 0; row < this.norms.length; row++) {
      for (let j = starts[row]; j < starts[row + 1]; j++) {
        const p = positions[j];
        this.norms[row] += apart(metric[p], values[j], background[p]);
        this.rows[free[p]] = row;
        this.values[free[p]++] = values[j];
      }
    }
  }

  addDistances(frame: Frame, distances: Float64Array): void {
    const { background, metric, norms, starts, rows, values } = this;
    let own = 0;
    for (let p = 0; p < background.length; p++) {
      if (frame[p] === background[p]) continue;
      const [weight, here, empty] = [metric[p], frame[p], background[p]];
      const alone = apart(weight, here, empty);
      own += alone;
      for (let j = starts[p], end = starts[p + 1]; j < end; j++) {
        distances[rows[j]] += apart(weight, here, values[j]) - apart(weight, empty, values[j]) - alone;
      }
    }
    for (let row = 0; row < norms.length; row++) distances[row] += own + norms[row];
  }
}
