// An agent's memory: a state that starts each episode as zeros, and that each observation moves on.

import type { Memory, Outputs, Stepped } from "@elsewise/client";
import { columnsOf, type Frame, type Layout } from "@elsewise/gym";

export type { Memory, Stepped };

/** Observations that an agent sees one after another, from some state. */
export interface Sequence {
  state: Float32Array;
  length: number;
  frameAt(index: number): Frame;
}

/** One call's results, and which sequence each of its rows belongs to. */
export type OnStep = (stepped: Stepped, index: number, sequences: number[]) => void;

/** The state after each sequence. They advance side by side, so that there is one call for each step of the longest. */
export async function replay(
  memory: Memory,
  layout: Layout,
  sequences: Sequence[],
  onStep?: OnStep,
  masksAt?: (index: number, sequences: number[]) => Uint8Array | undefined,
): Promise<Float32Array[]> {
  const states = sequences.map(({ state }) => state);
  let active = [...sequences.keys()];
  for (let index = 0; ; index++) {
    active = active.filter((i) => index < sequences[i].length);
    if (active.length === 0) return states;
    const frames = active.map((i) => sequences[i].frameAt(index));
    const before = stacked(active.map((i) => states[i]));
    const stepped = await memory.step(columnsOf(layout, frames), active.length, before, masksAt?.(index, active));
    active.forEach((i, row) => (states[i] = stateIn(stepped, memory, row)));
    onStep?.(stepped, index, active);
  }
}

export function sequenceOf(state: Float32Array, frames: readonly Frame[]): Sequence {
  return { state, length: frames.length, frameAt: (index) => frames[index] };
}

export function stateIn({ states }: Stepped, { size }: Memory, row: number): Float32Array {
  return states.slice(row * size, (row + 1) * size);
}

export function stacked(states: Float32Array[]): Float32Array {
  const size = states[0]?.length ?? 0;
  const all = new Float32Array(states.length * size);
  states.forEach((state, row) => all.set(state, row * size));
  return all;
}

/** Writes row `from` of `count` rows of outputs as row `to` of `total`. */
export function copyRow(outputs: Outputs, [from, count]: number[], into: Outputs, [to, total]: number[]): void {
  for (const [name, values] of Object.entries(outputs) as [keyof Outputs, Outputs["value"]][]) {
    if (!values) continue;
    const width = values.length / count;
    (into[name] ??= new Float64Array(total * width)).set(values.subarray(from * width, (from + 1) * width), to * width);
  }
}
