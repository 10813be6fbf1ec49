// When a failed episode was decided: as the simulator shows by rescuing it, or else as its critic's values suggest.

import type { RescueAnswer } from "@elsewise/client";
import { rescue } from "../../rescue/rescue.ts";
import { playerOf } from "../../simulator/player.ts";
import { canStart } from "../../simulator/starts.ts";
import { beliefsOf } from "../critic/beliefs.ts";
import { plausibleForecasts } from "../critic/discounts.ts";
import { rowsOf } from "../critic/forecasts.ts";
import { likeliestLine } from "../critic/units.ts";
import type { Examination } from "../examiner.ts";
import type { Failure } from "./failed.ts";

/** The critic's hopes are watched over so many steps at a time. */
const WINDOW = 5;
/** One search may take this long. A slow simulator then gives the best that it has. */
const TIMEOUT_MS = 60_000;

/** The return that counts as saving it: half the way to a sound one. */
export function enoughFor({ episode, shortfall }: Failure): number {
  return episode.return + shortfall / 2;
}

/** For each failure, the time at which its critic's hopes began their steepest fall. Undefined without a critic. */
export async function estimatedMoments(
  examination: Examination,
  failures: readonly Failure[],
): Promise<number[] | undefined> {
  const { recording, spec } = examination;
  const [forecasts] = plausibleForecasts(recording, await beliefsOf(examination), spec.gamma);
  if (!forecasts) return undefined;
  const { gamma, value } = forecasts;
  const { scale, shift } = likeliestLine(forecasts, rowsOf(forecasts, recording.episodes));
  const hopeAt = (row: number): number => scale * value[row] + shift;
  return failures.map(({ episode: { first, end, ending } }) => {
    const surprises = Array.from({ length: end - first }, (_, time) => {
      const row = first + time;
      if (row === end - 1 && ending !== "terminated") return 0;
      return (recording.rewards?.[row] ?? 0) + (row < end - 1 ? gamma * hopeAt(row + 1) : 0) - hopeAt(row) || 0;
    });
    const falls = surprises.map((_, time) => surprises.slice(time, time + WINDOW).reduce((sum, one) => sum + one));
    const steepest = falls.reduce((least, fall) => Math.min(least, fall));
    // Of the windows that hold nearly all of the fall, the last begins with it.
    return falls.findLastIndex((fall) => fall <= steepest + 0.1 * Math.abs(steepest));
  });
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
    const { number: episode, end, first } = failure.episode;
    const { start, steps } = await simulator.episodes.get(episode);
    if (steps.length < end - first || !canStart(start)) return undefined;
    // `by`, since the recorded rewards may have been clipped or rescaled, and `past` could then be met already.
    const goals = [{ outcome: "return", direction: "up" as const, by: failure.shortfall / 2 }];
    const options = { actionSpace: spec.action_space, version: witness.version, signal };
    const query = { episode, goals, seed, timeout_ms: TIMEOUT_MS };
    const answer = await rescue(simulator, playerOf(witness, layout), query, options);
    this.answers.set(failure, answer);
    this.steps += answer.tried.steps;
    return answer;
  }
}
