// The states that one agent has had in some episodes, kept so that a question does not cost its whole episode again.

import type { Frame, Layout } from "@elsewise/gym";
import { type Memory, replay, sequenceOf, stateIn } from "./memory.ts";

/** Past this, every other state is dropped, and is found again from the one before it. */
const MOST_BYTES = 2 ** 26;
/** What an array and its entry in a map add to each state, roughly. */
const OVERHEAD_BYTES = 200;

export class KeptStates {
  readonly memory: Memory;
  private readonly layout: Layout;
  /** By episode, and then by time: the state before that time's observation. */
  private readonly episodes = new Map<number, Map<number, Float32Array>>();
  /** Replays of one episode take turns, so that each starts where the last has got to. */
  private readonly turns = new Map<number, Promise<unknown>>();
  private count = 0;
  private stride = 1;

  constructor(memory: Memory, layout: Layout) {
    [this.memory, this.layout] = [memory, layout];
  }

  /** `read` gives the episode's last `count` observations before that time, or as many of them as there are. */
  async before(episode: number, time: number, read: (count: number) => Promise<Frame[]>): Promise<Float32Array> {
    const known = this.at(episode, time);
    if (known) return known;
    const found = Promise.resolve(this.turns.get(episode)).then(() => this.catchUp(episode, time, read));
    const turn: Promise<unknown> = found
      .catch(() => undefined)
      .then(() => this.turns.get(episode) === turn && this.turns.delete(episode));
    this.turns.set(episode, turn);
    return found;
  }

  keep(episode: number, time: number, state: Float32Array): void {
    if (time % this.stride !== 0 || this.at(episode, time)) return;
    this.episodes.set(episode, (this.episodes.get(episode) ?? new Map()).set(time, state));
    if (++this.count * (state.byteLength + OVERHEAD_BYTES) > MOST_BYTES) this.thin();
  }

  private at(episode: number, time: number): Float32Array | undefined {
    return time === 0 ? new Float32Array(this.memory.size) : this.episodes.get(episode)?.get(time);
  }

  private async catchUp(
    episode: number,
    time: number,
    read: (count: number) => Promise<Frame[]>,
  ): Promise<Float32Array> {
    let from = time;
    while (!this.at(episode, from)) from--;
    const start = this.at(episode, from) as Float32Array;
    const frames = from < time ? await read(time - from) : [];
    const [state] = await replay(this.memory, this.layout, [sequenceOf(start, frames)], (stepped, index) =>
      this.keep(episode, time - frames.length + index + 1, stateIn(stepped, this.memory, 0)),
    );
    return state;
  }

  private thin(): void {
    this.stride *= 2;
    for (const [episode, states] of this.episodes) {
      for (const time of states.keys()) if (time % this.stride !== 0 && states.delete(time)) this.count--;
      if (states.size === 0) this.episodes.delete(episode);
    }
  }
}
