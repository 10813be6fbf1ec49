// The moments most worth a look: an outcome's extremes, spread over episodes.

export interface Highlight {
  /** The step's position in the recording. */
  step: number;
  episode: number;
  value: number;
  side: "high" | "low";
  /** It lies beyond the quartiles by more than 1.5 times the distance between them. */
  outlier: boolean;
}

/** The steps of one moment. An episode gives several highlights only this far apart, and only if episodes run out. */
const CLIP = 41;

/** Up to `count` on each side of the median, the highest first and then the lowest first. */
export function highlightsOf(values: ArrayLike<number>, episodes: ArrayLike<number>, count = 10): Highlight[] {
  const sorted = Float64Array.from(values).filter(Number.isFinite).sort();
  const [lower, median, upper] = [0.25, 0.5, 0.75].map((share) => sorted[Math.round(share * (sorted.length - 1))]);

  // Each episode's steps, cut into clips, so that only one step of each clip needs ranking.
  const times = new Uint32Array(values.length);
  const clips: { high: number; low: number }[] = [];
  const open = new Map<number, { time: number; clip?: (typeof clips)[number] }>();
  for (let step = 0; step < values.length; step++) {
    const episode = open.get(episodes[step]) ?? { time: 0 };
    if (episode.time === 0) open.set(episodes[step], episode);
    if ((times[step] = episode.time++) % CLIP === 0) episode.clip = undefined;
    if (!Number.isFinite(values[step])) continue;
    if (!episode.clip) clips.push((episode.clip = { high: step, low: step }));
    if (values[step] > values[episode.clip.high]) episode.clip.high = step;
    if (values[step] < values[episode.clip.low]) episode.clip.low = step;
  }

  return (["high", "low"] as const).flatMap((side) => {
    const sign = side === "high" ? 1 : -1;
    const extremeFirst = (a: number, b: number): number => sign * (values[b] - values[a]) || a - b;
    const ranked = clips.map((clip) => clip[side]).filter((step) => sign * (values[step] - median) > 0);
    ranked.sort(extremeFirst);
    const chosen = new Map<number, number[]>();
    let total = 0;
    for (const apart of [Infinity, CLIP]) {
      for (const step of ranked) {
        if (total >= count) break;
        const others = chosen.get(episodes[step]) ?? [];
        if (others.some((other) => Math.abs(times[other] - times[step]) < apart)) continue;
        chosen.set(episodes[step], [...others, step]);
        total++;
      }
    }
    const fence = (side === "high" ? upper : lower) + sign * 1.5 * (upper - lower);
    return [...chosen.values()]
      .flat()
      .sort(extremeFirst)
      .map((step) => {
        const value = values[step];
        return { step, episode: episodes[step], value, side, outlier: sign * (value - fence) > 0 };
      });
  });
}
