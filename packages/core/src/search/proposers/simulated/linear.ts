// The best move under a linear picture of the simulator and the agent:
//
//   minimise ‖residual + Σ move[i]·columns[i]‖₁ + max(0, shortfall − slopes·move),  with low ≤ move ≤ high.
//
// It is solved by Pock and Chambolle's primal-dual method with diagonal step sizes.

export interface LinearProblem {
  residual: Float64Array;
  columns: Float64Array[];
  shortfall: number;
  slopes: number[];
  low: number[];
  high: number[];
}

const ITERATIONS = 50;
/** Moves are small beside the dual values, which span −1 to 1, so they take shorter steps and those longer. */
const BALANCE = 4;

export function bestMove({ residual, columns, shortfall, slopes, low, high }: LinearProblem): Float64Array {
  const rows = residual.length;
  const rowSizes = new Float64Array(rows);
  const steps = columns.map((column, i) => {
    let size = Math.abs(slopes[i]);
    for (let j = 0; j < rows; j++) {
      size += Math.abs(column[j]);
      rowSizes[j] += Math.abs(column[j]);
    }
    return size > 0 ? 1 / (BALANCE * size) : 0;
  });
  const goalSize = slopes.reduce((sum, slope) => sum + Math.abs(slope), 0);

  const move = new Float64Array(columns.length);
  const signs = new Float64Array(rows);
  /** The residual and the shortfall at twice the newest move less the one before. */
  const ahead = residual.slice();
  let [shortAhead, pressure] = [shortfall, 0];
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    for (let j = 0; j < rows; j++) {
      if (rowSizes[j] > 0) signs[j] = clamp(signs[j] + (BALANCE * ahead[j]) / rowSizes[j], -1, 1);
    }
    if (goalSize > 0) pressure = clamp(pressure + (BALANCE * shortAhead) / goalSize, 0, 1);
    ahead.set(residual);
    shortAhead = shortfall;
    for (let i = 0; i < columns.length; i++) {
      const column = columns[i];
      let gradient = -pressure * slopes[i];
      for (let j = 0; j < rows; j++) gradient += signs[j] * column[j];
      const next = clamp(move[i] - steps[i] * gradient, low[i], high[i]);
      const beyond = 2 * next - move[i];
      move[i] = next;
      for (let j = 0; j < rows; j++) ahead[j] += beyond * column[j];
      shortAhead -= beyond * slopes[i];
    }
  }
  return move;
}

function clamp(value: number, low: number, high: number): number {
  return Math.min(high, Math.max(low, value));
}
