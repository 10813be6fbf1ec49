// Goal conduciveness and incongruity: the outcomes that depend on the steps before.

type Column = ArrayLike<number>;

/** The leading weight of the fourth-order backward difference: how far it may exceed the last step's own change. */
const OVERSHOOT = 25 / 12;

/** For each row, the row of the step before it in its episode, or −1. Episodes may be interleaved or have gaps. */
export function previousRows(episodes: Column, times?: Column): Int32Array {
  const previous = new Int32Array(episodes.length);
  const latest = new Map<number, number>();
  for (let row = 0; row < episodes.length; row++) {
    const last = latest.get(episodes[row]) ?? -1;
    previous[row] = times && last >= 0 && times[row] !== times[last] + 1 ? -1 : last;
    latest.set(episodes[row], row);
  }
  return previous;
}

/**
 * sin(arctan d), where d is the slope of the value in hundredths of its range a step. NaN at an episode's start.
 * `range` defaults to that of the values.
 */
export function goalConduciveness(values: Column, previous: Column, range = widthOf(values)): Float64Array {
  const back = (row: number): number => (row < 0 ? -1 : previous[row]);
  return Float64Array.from(previous, (a, row) => {
    const last = values[row] - values[a];
    if (!Number.isFinite(last)) return NaN;
    const b = back(a);
    const c = back(b);
    const smooth = (25 * values[row] - 48 * values[a] + 36 * values[b] - 16 * values[c] + 3 * values[back(c)]) / 12;
    // The stencil rings for three steps after a jump. Held near the last step's change, it keeps that one's sign.
    const ratio = Number.isFinite(smooth / last) ? Math.min(OVERSHOOT, Math.max(1 / OVERSHOOT, smooth / last)) : 1;
    return range > 0 ? Math.sin(Math.atan((100 * ratio * last) / range)) : 0;
  });
}

/**
 * The temporal-difference error on arrival at each row, over `scale`, clipped to [−1, 1]. NaN at an episode's start.
 * `scale` defaults to the range of the rewards; for constant ones to their size, and to 1 when all are zero.
 */
export function incongruity(
  values: Column,
  rewards: Column,
  previous: Column,
  gamma: number,
  scale = widthOf(rewards) || Math.abs(boundsOf(rewards)[1]) || 1,
): Float64Array {
  return Float64Array.from(previous, (last, row) => {
    const error = rewards[last] + gamma * values[row] - values[last];
    return Number.isFinite(error) ? Math.max(-1, Math.min(1, error / scale)) : NaN;
  });
}

/** The range of the finite values, and 0 when there are none. */
export function widthOf(values: Column): number {
  const [low, high] = boundsOf(values);
  return high > low ? high - low : 0;
}

/** The least and the greatest of the finite values. */
export function boundsOf(values: Column): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (!Number.isFinite(values[i])) continue;
    low = Math.min(low, values[i]);
    high = Math.max(high, values[i]);
  }
  return [low, high];
}
