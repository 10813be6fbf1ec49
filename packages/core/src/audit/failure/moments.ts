// When a failed episode was decided: as the simulator shows by rescuing it, or else as its critic's values suggest.

import type { RescueAnswer } from "@elsewise/client";
import { rescue } from "../../rescue/rescue.ts";
import { playerOf } from "../../simulator/player.ts";
import { beliefsOf } from "../critic/beliefs.ts";
import { plausibleForecasts } from "../critic/discounts.ts";
import { rowsOf } from "../critic/forecasts.ts";
import { likeliestLine } from "../critic/units.ts";
import type { Examination } from "../examiner.ts";
import type { Failure } from "./failed.ts";
import { canReplay } from "./replays.ts";

/** Temporal-difference errors are summed over so many steps at a time. */
const WINDOW = 5;
/** A fall is at least this share of the episode's steepest, and tells nothing if more than the other share of steps have one. */
const FALL = { depth: 0.5, steps: 0.2 };
/** One search may take this long. A slow simulator then gives the best that it has. */
const TIMEOUT_MS = 60_000;

/** For each failure, the time at which things first went far worse than its critic expected, if one stands out. */
export async function estimatedMoments(
  examination: Examination,
  failures: readonly Failure[],
): Promise<(number | undefined)[]> {
  const { recording, spec } = examination;
  const [forecasts] = plausibleForecasts(recording, await beliefsOf(examination), spec.gamma);
  if (!forecasts) return [];
  const { gamma, value } = forecasts;
  const { scale, shift } = likeliestLine(forecasts, rowsOf(forecasts, recording.episodes));
  const valueAt = (row: number): number => scale * value[row] + shift;
  return failures.map(({ episode: { first, end, ending } }) => {
    const errors = Array.from({ length: end - first }, (_, time) => {
      const row = first + time;
      if (row === end - 1 && ending !== "terminated") return 0;
      return (recording.rewards?.[row] ?? 0) + (row < end - 1 ? gamma * valueAt(row + 1) : 0) - valueAt(row) || 0;
    });
    return firstFall(errors);
  });
}

function firstFall(errors: readonly number[]): number | undefined {
  const sums = errors.map((_, time) => errors.slice(time, time + WINDOW).reduce((sum, one) => sum + one));
  const deep = FALL.depth * sums.reduce((least, sum) => Math.min(least, sum));
  const falls = [...sums.keys()].filter((time) => sums[time] <= deep);
  if (deep >= 0 || falls.length > WINDOW + FALL.steps * errors.length) return undefined;
  const window = errors.slice(falls[0], falls[0] + WINDOW);
  return falls[0] + window.indexOf(Math.min(...window));
}

/** Each failure is searched once. */
export class Rescues {
  readonly answers = new Map<Failure, RescueAnswer>();
  /** How many steps the searches have played. */
  steps = 0;
  private readonly examination: Examination;

  constructor(examination: Examination) {
    this.examination = examination;
  }

  /** Undefined without a simulator and an agent, or if the run lacks the episode's start. */
  async of(failure: Failure): Promise<RescueAnswer | undefined> {
    const { simulator, witness, layout, spec, seed, signal } = this.examination;
    if (!simulator || !witness || this.answers.has(failure)) return this.answers.get(failure);
    if (!(await canReplay(simulator, failure))) return undefined;
    // `by`, since the recorded rewards may have been clipped or rescaled, and `past` could then be met already.
    const goals = [{ outcome: "return", direction: "up" as const, by: failure.shortfall / 2 }];
    const options = { actionSpace: spec.action_space, version: witness.version, signal };
    const query = { episode: failure.episode.number, goals, seed, timeout_ms: TIMEOUT_MS };
    const answer = await rescue(simulator, playerOf(witness, layout), query, options);
    this.answers.set(failure, answer);
    this.steps += answer.tried.steps;
    return answer;
  }
}
