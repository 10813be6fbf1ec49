// Which episodes failed. No environment says so, so it is read from how each ended and what it earned.

import { spreadOf } from "../../library/outcomes.ts";
import { medianOf } from "../intervals.ts";
import type { RecordedEpisode, Recording } from "../recording.ts";

export interface Failure {
  episode: RecordedEpisode;
  /**
   * `penalty`: it ended with one. `cut short`: it ended, with no bonus, while each step was earning. `timeout`: it ran
   * out of time, where others finish with more. `low`: its return lies far below the others'.
   */
  way: "penalty" | "cut short" | "timeout" | "low";
  /** How much more a sound episode gets or, if none is sound, what the ending alone cost. */
  shortfall: number;
}

/** A last reward is a penalty or a bonus if it is this many times the size of the episode's others. */
const OUTSTANDING = 5;
/** Steps are earning if this share of them are. */
const STEADY_SHARE = 0.9;
/** An episode that is cut short, where all are, has lost at least the rewards of so many steps. */
const LOST_STEPS = 100;
/** An episode is nearly as long as another from this share of its length. */
const NEARLY = 0.95;
/** A shortfall counts from this share of a sound return. */
const MATERIAL = 0.25;
/** A return is far below the others at so many deviations. */
const FAR = 4;

export function failuresIn(recording: Recording): Failure[] {
  const { rewards } = recording;
  const ended = recording.episodes.filter((episode) => episode.ending && Number.isFinite(episode.return));
  if (!rewards || ended.length === 0) return [];
  const limit = hiddenLimit(ended);

  const byEnding = ended.flatMap((episode): Failure[] => {
    const { first, end, ending } = episode;
    if (ending !== "terminated") return [];
    const [last, others] = [rewards[end - 1], rewards.subarray(first, end - 1)];
    const usual = others.reduce((sum, reward) => sum + Math.abs(reward), 0) / Math.max(1, others.length);
    if (last < -OUTSTANDING * usual) return [{ episode, way: "penalty", shortfall: -last }];
    const isEarning = others.length > 0 && others.filter((reward) => reward > 0).length >= STEADY_SHARE * others.length;
    if (!isEarning || last > OUTSTANDING * usual || end - first === limit) return [];
    return [{ episode, way: "cut short", shortfall: usual * Math.min(LOST_STEPS, end - first) }];
  });
  const endedBadly = byEnding.filter(({ way }) => way === "penalty" || paysToLast(ended));
  const failed = new Set(endedBadly.map(({ episode }) => episode));
  const rest = ended.filter((episode) => !failed.has(episode));
  const byReturn = shortOfOthers(rest);
  for (const { episode } of byReturn) failed.add(episode);

  const sound = medianOf(rest.filter((episode) => !failed.has(episode)).map((episode) => episode.return));
  return [...endedBadly, ...byReturn]
    .map((failure) => (Number.isNaN(sound) ? failure : { ...failure, shortfall: sound - failure.episode.return }))
    .filter(({ shortfall }) => shortfall > 0)
    .sort((a, b) => a.episode.number - b.episode.number);
}

/** Some environments report their time limit as a termination. Lengths then pile up at it, and not just below it. */
function hiddenLimit(episodes: readonly RecordedEpisode[]): number {
  const lengths = episodes.map(({ first, end }) => end - first);
  const longest = lengths.reduce((a, b) => Math.max(a, b));
  const at = lengths.filter((length) => length === longest).length;
  const below = lengths.filter((length) => length < longest && length >= Math.floor(NEARLY * longest)).length;
  return at > Math.max(1, below) ? longest : Infinity;
}

/** Whether the longer episodes earn more. In a race that pays for progress they do not, and its end is no failure. */
function paysToLast(episodes: readonly RecordedEpisode[]): boolean {
  const byLength = episodes.toSorted((a, b) => a.end - a.first - (b.end - b.first));
  const count = Math.ceil(byLength.length / 10);
  const [short, long] = [byLength.slice(0, count), byLength.slice(-count)].map((some) => ({
    length: medianOf(some.map(({ first, end }) => end - first)),
    return: medianOf(some.map((episode) => episode.return)),
  }));
  return long.return / short.return - 1 >= (long.length / short.length - 1) / 2;
}

function shortOfOthers(episodes: readonly RecordedEpisode[]): Failure[] {
  const returns = episodes.map((episode) => episode.return).sort((a, b) => a - b);
  const finished = medianOf(episodes.filter(({ ending }) => ending === "terminated").map((one) => one.return));
  const upper = returns.slice(lowerCount(returns));
  const middle = medianOf(upper);
  // The median absolute deviation, scaled to be a normal distribution's deviation.
  const deviation = 1.4826 * medianOf(upper.map((one) => Math.abs(one - middle)));
  const isShort = (own: number, of: number): boolean => of - own > MATERIAL * Math.max(Math.abs(of), Math.abs(own));
  return episodes.flatMap((episode): Failure[] => {
    const { ending, return: own } = episode;
    if (ending === "truncated" && isShort(own, finished))
      return [{ episode, way: "timeout", shortfall: finished - own }];
    const isLow = upper.length >= 3 && isShort(own, middle) && middle - own > FAR * deviation;
    return isLow ? [{ episode, way: "low", shortfall: middle - own }] : [];
  });
}

/** If the rising returns fall into two groups that lie far apart, how many are in the lower. Most of them may be. */
function lowerCount(returns: readonly number[]): number {
  const total = returns.reduce((sum, one) => sum + one, 0);
  let [best, bestScore, below] = [0, 0, 0];
  for (let count = 1; count < returns.length; count++) {
    below += returns[count - 1];
    const gap = (total - below) / (returns.length - count) - below / count;
    const score = count * (returns.length - count) * gap ** 2;
    if (score > bestScore) [best, bestScore] = [count, score];
  }
  const deviations = [returns.slice(0, best), returns.slice(best)].map(
    (some) => spreadOf(Float64Array.from(some))?.deviation ?? 0,
  );
  return returns[best] - returns[best - 1] > (FAR / 2) * Math.max(...deviations) ? best : 0;
}
