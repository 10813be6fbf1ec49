// What an agent with memory remembers at the steps of a run. It is found by running that very agent over the episode.

import type { Outputs } from "@elsewise/client";
import { type Frame, frameAt } from "@elsewise/gym";
import { maskIn } from "../library/scores.ts";
import { episodeBefore } from "../run/episode.ts";
import type { RunReader, StoredSteps } from "../run/reader.ts";
import { copyRow, type Memory, replay, type Sequence, stacked, stateIn } from "./memory.ts";
import { KeptStates } from "./states.ts";

const PAGE_STEPS = 1024;

const recollections = new WeakMap<Memory, Map<string, Recollection>>();

/** The same for the same agent and run. */
export function recollectionOf(memory: Memory, reader: RunReader): Recollection {
  const byFolder = recollections.get(memory) ?? new Map<string, Recollection>();
  const recollection = byFolder.get(reader.folder) ?? new Recollection(memory, reader);
  recollections.set(memory, byFolder.set(reader.folder, recollection));
  recollection.reader = reader.count > recollection.reader.count ? reader : recollection.reader;
  return recollection;
}

export class Recollection {
  reader: RunReader;
  private readonly kept: KeptStates;
  private page?: StoredSteps;

  constructor(memory: Memory, reader: RunReader) {
    this.reader = reader;
    this.kept = new KeptStates(memory, reader.layout);
  }

  /** The state in which the agent meets a step's observation, or the one `back` steps earlier in its episode. */
  async before(step: number, back = 0): Promise<Float32Array> {
    const { first, episodes, times } = await this.pageOf(step);
    const read = async (count: number): Promise<Frame[]> => {
      const frames = await episodeBefore(this.reader, step, count + back);
      return frames.slice(0, Math.max(0, frames.length - back));
    };
    return this.kept.before(episodes[step - first], Math.max(0, times[step - first] - back), read);
  }

  /** Steps × size. The latest come first, because an episode's replay passes its earlier steps on the way. */
  async statesAt(steps: number[]): Promise<Float32Array> {
    const states: Float32Array[] = [];
    for (const i of [...steps.keys()].sort((a, b) => steps[b] - steps[a])) states[i] = await this.before(steps[i]);
    return stacked(states);
  }

  /** The agent's outputs for recorded steps, with their observations. */
  async outputsFor(batch: StoredSteps): Promise<Outputs> {
    const { first, count, episodes, times, observations } = batch;
    const { layout } = this.reader;
    const { memory } = this.kept;
    const byEpisode = new Map<number, number[]>();
    episodes.forEach((episode, row) => byEpisode.get(episode)?.push(row) ?? byEpisode.set(episode, [row]));
    const rows = [...byEpisode.values()];
    const sequences: Sequence[] = [];
    for (const own of rows) {
      const state = await this.before(first + own[0]);
      sequences.push({ state, length: own.length, frameAt: (index) => frameAt(layout, observations, own[index]) });
    }

    const mask = maskIn(batch.outputs);
    const width = (mask?.length ?? 0) / count;
    const maskOf = (row: number): number[] => [...(mask?.subarray(row * width, (row + 1) * width) ?? [])];
    const outputs: Outputs = {};
    await replay(
      memory,
      layout,
      sequences,
      (stepped, index, active) =>
        active.forEach((sequence, i) => {
          const row = rows[sequence][index];
          copyRow(stepped.outputs, [i, active.length], outputs, [row, count]);
          this.kept.keep(episodes[row], times[row] + 1, stateIn(stepped, memory, i));
        }),
      (index, active) => mask && Uint8Array.from(active.flatMap((sequence) => maskOf(rows[sequence][index]))),
    );
    return outputs;
  }

  /** Some steps around this one, without their observations. */
  private async pageOf(step: number): Promise<StoredSteps> {
    const holds = ({ first, count }: StoredSteps): boolean => step >= first && step < first + count;
    if (this.page && holds(this.page)) return this.page;
    const start = step - (step % PAGE_STEPS);
    for await (const page of this.reader.read(start, start + PAGE_STEPS, { observations: false })) {
      if (holds(page)) return (this.page = page);
    }
    return this.reader.step(step);
  }
}
