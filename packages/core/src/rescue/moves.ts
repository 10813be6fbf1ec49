// How an agent can be overruled: with another discrete action, or with an offset to its continuous one.

import type { Random } from "@elsewise/gym";
import type { Choices } from "../simulator/actions.ts";
import { type Change, held, type Moves } from "./plan.ts";

/** Of more actions than this, a sample is held. */
const MOST_OPENINGS = 8;

export function movesOf(choices: Choices, recorded: Float64Array): Moves {
  return choices.factors
    ? discreteMoves(choices.factors, choices.starts)
    : continuousMoves(scalesOf(choices, recorded));
}

function discreteMoves(factors: number[], starts: number[]): Moves {
  const count = factors.reduce((product, size) => product * size, 1);
  const draw = (random: Random): Change => Float64Array.from(factors, (size, i) => starts[i] + random.integer(size));
  const nth = (n: number): Change =>
    Float64Array.from(factors, (size, i) => {
      const choice = n % size;
      n = Math.floor(n / size);
      return starts[i] + choice;
    });
  const some = Math.min(count, factors.length === 1 ? Infinity : MOST_OPENINGS);
  return {
    offsets: false,
    draw,
    vary(change, random) {
      const i = random.integer(factors.length);
      return change.with(i, starts[i] + random.integer(factors[i]));
    },
    openings(time, most, random) {
      const actions = Array.from({ length: some }, (_, n) => (some === count ? nth(n) : draw(random)));
      const lengths = new Set([most, 1, Math.ceil(most / 3)]);
      return [...lengths].flatMap((length) => actions.map((action) => held(time, length, action)));
    },
    effort: { scan: 2 * some, last: 4 * some + 3 },
  };
}

function continuousMoves(scales: number[]): Moves {
  const noise = (size: number, random: Random): Change =>
    Float64Array.from(scales, (scale) => size * scale * random.normal());
  // From a nudge to an offset that takes the action to its bounds.
  const draw = (random: Random): Change => noise(0.2 * 10 ** random.uniform(), random);
  return {
    offsets: true,
    draw,
    vary: (change, random) => noise(0.3, random).map((offset, i) => change[i] + offset),
    openings: (time, most, random) =>
      [most, 1, 3, most, 2, 5, most, 3].map((length) => held(time, Math.min(most, length), draw(random))),
    effort: { scan: 10, last: 28 },
  };
}

/** Half of each dimension's range or, where it has no bounds, the largest value that the episode gave it. */
function scalesOf({ size, low, high }: Choices & { factors?: undefined }, recorded: Float64Array): number[] {
  return Array.from({ length: size }, (_, i) => {
    if (Number.isFinite(high[i] - low[i])) return (high[i] - low[i]) / 2;
    return (
      recorded.reduce((largest, value, at) => (at % size === i ? Math.max(largest, Math.abs(value)) : largest), 0) || 1
    );
  });
}
