// The moments most worth a look: an outcome's extremes, spread over episodes.

import { bestFirst, Leaders, type Ranked } from "./leaders.ts";

type Column = ArrayLike<number>;

export interface Highlight {
  /** The step's position in the recording. */
  step: number;
  episode: number;
  value: number;
  side: "high" | "low";
  /** It lies beyond the quartiles by more than 1.5 times the distance between them. */
  outlier: boolean;
}

/** Where some consecutive steps of a recording lie. */
export interface Places {
  /** The position of the first. */
  first: number;
  episodes: Column;
  /** Each one's time in its episode. */
  times: Column;
}

/** Its score is the value, negated on the low side. */
type Candidate = Ranked & { episode: number; time: number };

/** The steps of one moment. An episode gives several highlights only this far apart, and only if episodes run out. */
const CLIP = 41;
/** The quartiles are exact up to this many steps, and from then on those of a sample of this many. */
const SAMPLE = 2 ** 17;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** Up to `count` on each side of the median, the highest first and then the lowest first. */
export function highlightsOf(values: Column, episodes: Column, count = 10): Highlight[] {
  const lengths = new Map<number, number>();
  const times = Uint32Array.from(episodes, (episode) => {
    const time = lengths.get(episode) ?? 0;
    lengths.set(episode, time + 1);
    return time;
  });
  const highlighter = new Highlighter(count);
  highlighter.add(values, { first: 0, episodes, times });
  return highlighter.highlights();
}

/** Finds the same a batch at a time, in memory that does not grow with the recording. */
export class Highlighter {
  readonly #sides: Side[];
  readonly #sample = new Float64Array(SAMPLE);
  #seen = 0;

  constructor(count: number) {
    this.#sides = [new Side("high", count), new Side("low", count)];
  }

  add(values: Column, places: Places): void {
    for (const side of this.#sides) side.add(values, places);
    for (let row = 0; row < values.length; row++) {
      if (!Number.isFinite(values[row])) continue;
      // Reservoir sampling. Multiples of the golden ratio stand in for random numbers, and keep time with no episode.
      const seen = this.#seen++;
      const turns = seen * GOLDEN_RATIO;
      const slot = seen < SAMPLE ? seen : Math.floor((turns - Math.floor(turns)) * (seen + 1));
      if (slot < SAMPLE) this.#sample[slot] = values[row];
    }
  }

  /** None for an outcome that never varies. */
  highlights(): Highlight[] {
    const [high, low] = this.#sides;
    if (!(high.extreme() > low.extreme())) return [];
    const sorted = this.#sample.slice(0, this.#seen).sort();
    const [lower, median, upper] = [0.25, 0.5, 0.75].map((share) => sorted[Math.round(share * (sorted.length - 1))]);
    const reach = 1.5 * (upper - lower);
    return [...high.highlights(median, upper + reach), ...low.highlights(median, lower - reach)];
  }
}

class Side {
  readonly #side: Highlight["side"];
  readonly #sign: number;
  readonly #count: number;
  readonly #episodes: Leaders<Candidate>;
  readonly #clips: Leaders<Candidate>;

  constructor(side: Highlight["side"], count: number) {
    this.#side = side;
    this.#sign = side === "high" ? 1 : -1;
    this.#count = count;
    this.#episodes = new Leaders(count);
    // Each highlight rules out its own clip and at most the two beside it.
    this.#clips = new Leaders(3 * count);
  }

  add(values: Column, { first, episodes, times }: Places): void {
    for (let row = 0; row < values.length; row++) {
      const score = this.#sign * values[row];
      if (!Number.isFinite(score) || score <= Math.min(this.#episodes.floor, this.#clips.floor)) continue;
      const [episode, time] = [episodes[row], times[row]];
      const candidate = { score, step: first + row, episode, time };
      this.#episodes.offer(episode, candidate);
      if (score > this.#clips.floor) this.#clips.offer(`${episode} ${Math.floor(time / CLIP)}`, candidate);
    }
  }

  extreme(): number {
    return this.#sign * (this.#episodes.ranked().at(0)?.score ?? NaN);
  }

  highlights(median: number, fence: number): Highlight[] {
    const sign = this.#sign;
    // An outcome that mostly rests at one end, such as an action at its bound, has its median there.
    const rests = this.extreme() === median;
    const isExtreme = ({ score }: Candidate): boolean => score > sign * median || (rests && score === sign * median);
    const chosen = this.#episodes.ranked().filter(isExtreme);
    for (const clip of this.#clips.ranked().filter(isExtreme)) {
      if (chosen.length >= this.#count) break;
      const isNear = ({ episode, time }: Candidate): boolean =>
        episode === clip.episode && Math.abs(time - clip.time) < CLIP;
      if (!chosen.some(isNear)) chosen.push(clip);
    }
    return chosen.sort(bestFirst).map(({ step, episode, score }) => {
      return { step, episode, value: sign * score, side: this.#side, outlier: score > sign * fence };
    });
  }
}
