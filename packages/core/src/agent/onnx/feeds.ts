// From a batch of observations to what each input of an ONNX file is given.

import { type Columns, type Layout, type Leaf, leafSpaces, type NumericArray } from "@elsewise/gym";
import { refusal } from "./errors.ts";
import type { Graph } from "./graph.ts";
import type { Feed } from "./mapping.ts";
import type { Fed } from "./network.ts";

export interface Batch {
  observations: Columns;
  count: number;
  /** The legal actions. Without it, all are. */
  mask?: NumericArray;
  /** A recurrent agent's. Without them, zeros. */
  states?: Float32Array;
}

export function fedWith(graph: Graph, layout: Layout, feeds: Feed[], batch: Batch): Fed[] {
  return feeds.map((feed) => {
    const input = graph.inputs.find(({ name }) => name === feed.input);
    if (!input) throw refusal(`has no input "${feed.input}"`);
    return { input, shape: feed.shape, values: valuesOf(feed, layout, batch) };
  });
}

/** For each element of a leaf of categories: how many classes it has, and the first. Empty for any other leaf. */
export function classesOf({ space }: Layout, leaf: number): { count: number; start: number }[] {
  const [, part] = leafSpaces(space)[leaf];
  if (part.type === "Discrete") return [{ count: part.n, start: part.start ?? 0 }];
  return part.type === "MultiDiscrete" ? part.nvec.map((count, i) => ({ count, start: part.start?.[i] ?? 0 })) : [];
}

/** Arrays with the same number of rows, side by side, or only some columns of that. */
export function sideBySide(parts: NumericArray[], count: number, columns?: [number, number]): NumericArray {
  if (parts.length === 1 && !columns) return parts[0];
  const widths = parts.map(({ length }) => length / count);
  const [from, to] = columns ?? [0, widths.reduce((a, b) => a + b)];
  const joined = new Float64Array(count * (to - from));
  for (let row = 0, at = 0; row < count; row++) {
    for (let part = 0, column = 0; part < parts.length; part++) {
      for (let i = 0; i < widths[part]; i++, column++) {
        if (column >= from && column < to) joined[at++] = parts[part][row * widths[part] + i];
      }
    }
  }
  return joined;
}

function valuesOf(feed: Feed, layout: Layout, { observations, count, mask, states }: Batch): NumericArray {
  const length = feed.shape.reduce<number>((product, side) => product * (side ?? 1), count);
  if (feed.from === "state" && states) return sideBySide([states], count, feed.columns);
  if (feed.from === "zeros" || feed.from === "state") return new Float32Array(length);
  if (feed.from === "mask") return mask ?? new Float32Array(length).fill(1);
  const parts = (feed.leaves ?? []).map((leaf) => {
    const classes = feed.oneHot ? classesOf(layout, leaf) : [];
    if (classes.length > 0) return oneHot(observations[leaf], classes, count);
    const values = feed.channels ? moved(observations[leaf], layout.leaves[leaf], feed.channels) : observations[leaf];
    return feed.scaled ? new Float32Array(values).map((byte) => byte / 255) : values;
  });
  return sideBySide(parts, count, feed.columns);
}

function oneHot(values: NumericArray, classes: { count: number; start: number }[], rows: number): Uint8Array {
  const flags = new Uint8Array(rows * classes.reduce((sum, { count }) => sum + count, 0));
  for (let i = 0, at = 0; i < values.length; i++) {
    const { count, start } = classes[i % classes.length];
    if (values[i] >= start && values[i] < start + count) flags[at + values[i] - start] = 1;
    at += count;
  }
  return flags;
}

/** With the channels of each row moved to the front, or from the front to the back. */
function moved(values: NumericArray, { shape, size }: Leaf, to: "first" | "last"): NumericArray {
  const inner = to === "first" ? shape[2] : size / shape[0];
  const outer = size / inner;
  const result = values.slice();
  for (let start = 0; start < values.length; start += size) {
    for (let i = 0; i < outer; i++) {
      for (let j = 0; j < inner; j++) result[start + j * outer + i] = values[start + i * inner + j];
    }
  }
  return result;
}
