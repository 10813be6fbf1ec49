// The run's episodes, as a simulator needs them: how each was started, and what was done in it.

import { ElsewiseError } from "@elsewise/client";
import { type Columns, type Frame, frameAt } from "@elsewise/gym";
import pLimit from "p-limit";
import type { RunReader } from "../run/reader.ts";
import { type Turn, turnOf } from "../run/team.ts";
import { type Start, startOf, withFirstScreen } from "./starts.ts";

export type { Start };

/** Its lists are by time. They stop where the recording of the episode does, or has a gap. */
export interface Episode {
  number: number;
  /** Absent if the run does not say how the episode was started. */
  start?: Start;
  /** The run's number for each step. */
  steps: number[];
  /** Flat actions, one after another. */
  actions: Float64Array;
  rewards: Float64Array;
  /** How its last step ended it, if it did. */
  ending?: "terminated" | "truncated";
  /** The version of the policy that took its last step. */
  policy: number;
  /** Whether the agent was told which actions were legal. */
  masked: boolean;
  /** The recorded observations from one time up to another. */
  frames(from: number, to: number): AsyncGenerator<Frame>;
  /** The same as they are stored, which copies nothing. */
  rows(from: number, to: number): AsyncGenerator<Row>;
  /** In a team's run. The function that it makes answers one worker's questions about the other agents' moves. */
  others?: () => (asking: unknown) => Promise<Float64Array>;
}

interface Row {
  observations: Columns;
  row: number;
}

interface Span {
  /** The run's numbers for its first and last step. */
  first: number;
  last: number;
  length: number;
  ended: boolean;
  truncated: boolean;
  return: number;
}

/** Adds the other agents to an episode that began with that turn. */
type Seating = (episode: Episode, turn: Turn) => Promise<Episode>;

const CACHED_EPISODES = 256;

export class Episodes {
  readonly reader: RunReader;
  /** Each episode, among the steps that have been scanned. */
  private readonly spans = new Map<number, Span>();
  private readonly cache = new Map<number, Episode>();
  private readonly oneAtATime = pLimit(1);
  private readonly seating?: Seating;
  private scanned = 0;

  constructor(reader: RunReader, seating?: Seating) {
    [this.reader, this.seating] = [reader, seating];
  }

  forget(number: number): void {
    this.cache.delete(number);
  }

  async get(number: number): Promise<Episode> {
    return this.cache.get(number) ?? this.oneAtATime(() => this.cache.get(number) ?? this.load(number));
  }

  /** The episode of a step, and the step's time in it. */
  async locate(step: number): Promise<{ episode: Episode; time: number }> {
    for (const episode of this.cache.values()) {
      const time = episode.steps[0] <= step && step <= (episode.steps.at(-1) ?? -1) ? episode.steps.indexOf(step) : -1;
      if (time >= 0) return { episode, time };
    }
    const { episodes, times } = await this.reader.step(step);
    const episode = await this.get(episodes[0]);
    if (episode.steps[times[0]] === step) return { episode, time: times[0] };
    throw new ElsewiseError(
      "bad_input",
      `step ${step} cannot be played again: the run lacks earlier steps or actions of its episode, ${episode.number}`,
    );
  }

  /** The recorded return of each episode that has ended, where that is known. */
  async returns(): Promise<number[]> {
    await this.oneAtATime(() => this.scanThrough(Infinity));
    return [...this.spans.values()]
      .filter((span) => span.ended && !Number.isNaN(span.return))
      .map((span) => span.return);
  }

  /**
   * The length at which the run's episodes were cut off, if several were and none is longer. An id does not say which
   * `max_episode_steps` it was made with, so a simulator may go on past it. A team's agents each have their own lengths.
   */
  async timeLimit(): Promise<number> {
    if (this.seating) return Infinity;
    await this.oneAtATime(() => this.scanThrough(Infinity));
    const spans = [...this.spans.values()];
    const longest = spans.reduce((most, { length }) => Math.max(most, length), 0);
    const cut = spans.filter(({ truncated }) => truncated);
    return cut.length > 1 && cut.every(({ length }) => length === longest) ? longest : Infinity;
  }

  private async load(number: number): Promise<Episode> {
    if (!this.spans.get(number)?.ended) await this.scanThrough(number);
    const span = this.spans.get(number);
    if (!span) {
      const range = this.spans.size > 0 ? `episodes 0 to ${this.spans.size - 1}` : "no episodes";
      throw new ElsewiseError("bad_input", `episode ${number} is out of range: the run has ${range}`);
    }
    const [steps, actions, rewards]: number[][] = [[], [], []];
    const facts: Pick<Episode, "start" | "ending" | "policy" | "masked"> = { policy: 0, masked: false };
    let turn: Turn | undefined;
    for await (const batch of this.reader.read(span.first, span.last + 1, { observations: false })) {
      const width = (batch.actions?.length ?? 0) / batch.count;
      for (let row = 0; row < batch.count; row++) {
        if (batch.episodes[row] !== number || batch.times[row] !== steps.length || !batch.actions) continue;
        steps.push(batch.first + row);
        actions.push(...batch.actions.subarray(row * width, (row + 1) * width));
        rewards.push(batch.rewards?.[row] ?? NaN);
        facts.start ??= startOf(batch, row);
        turn ??= turnOf(batch, row);
        facts.policy = batch.policies[row];
        facts.masked ||= batch.outputs.mask !== undefined;
        if (batch.truncations[row]) facts.ending = "truncated";
        if (batch.terminations[row]) facts.ending = "terminated";
      }
    }
    facts.start &&= await withFirstScreen(facts.start, () => this.reader.step(steps[0]));
    const alone: Episode = {
      ...{ number, steps, actions: Float64Array.from(actions), rewards: Float64Array.from(rewards), ...facts },
      frames: (from, to) => this.frames(steps.slice(from, to)),
      rows: (from, to) => this.rows(steps.slice(from, to)),
    };
    const episode = turn && this.seating ? await this.seating(alone, turn) : alone;
    if (span.ended) this.cache.set(number, episode);
    if (this.cache.size > CACHED_EPISODES) this.cache.delete([...this.cache.keys()][0]);
    return episode;
  }

  /** Reads on until that episode has ended, or the run does. */
  private async scanThrough(number: number): Promise<void> {
    await this.reader.refresh();
    for await (const batch of this.reader.read(this.scanned, undefined, { observations: false })) {
      for (let row = 0; row < batch.count; row++) {
        const span = this.spans.get(batch.episodes[row]) ?? {
          first: batch.first + row,
          last: 0,
          length: 0,
          ended: false,
          truncated: false,
          return: 0,
        };
        span.last = batch.first + row;
        span.length = batch.times[row] + 1;
        span.truncated = batch.truncations[row] > 0;
        span.return += batch.rewards?.[row] ?? NaN;
        span.ended = batch.terminations[row] + batch.truncations[row] > 0;
        this.spans.set(batch.episodes[row], span);
      }
      this.scanned = batch.first + batch.count;
      if (this.spans.get(number)?.ended) return;
    }
  }

  private async *frames(steps: number[]): AsyncGenerator<Frame> {
    for await (const { observations, row } of this.rows(steps)) yield frameAt(this.reader.layout, observations, row);
  }

  private async *rows(steps: number[]): AsyncGenerator<Row> {
    let next = 0;
    for await (const { first, count, observations } of this.reader.read(steps[0] ?? 0, (steps.at(-1) ?? -1) + 1)) {
      while (steps[next] < first + count) yield { observations, row: steps[next++] - first };
    }
  }
}
