// Fits a producer's batch to its run: every column in the run's element type, and as wide as the spaces say.

import { type Batch, ElsewiseError, type RunSpec, type Steps } from "@elsewise/client";
import { actionShapeOf, ARRAYS, cast, type Columns, type DType, isFloat, layoutOf } from "@elsewise/gym";
import type { Layout, NumericArray } from "@elsewise/gym";

/** How many values a step has in each column whose width the action space fixes. */
export type Widths = Partial<Record<"actions" | keyof Steps["outputs"], number>>;

export function widthsOf({ action_space }: RunSpec): Widths {
  if (!action_space) return {};
  const { factors, ranges } = actionShapeOf(action_space);
  const choices = factors?.reduce((sum, n) => sum + n, 0);
  const [actions, dimensions] = [layoutOf(action_space).size, ranges?.length];
  return { actions, logits: choices, probs: choices, q: choices, mask: choices, mean: dimensions, std: dimensions };
}

export function checkWidths(columns: Record<string, NumericArray | undefined>, count: number, widths: Widths): void {
  for (const [name, column] of Object.entries(columns)) {
    if (!column) continue;
    const width = name === "value" || name === "value_std" ? 1 : widths[name as keyof Widths];
    if (width ? column.length === count * width : column.length > 0 && column.length % count === 0) continue;
    const needed = width ?? "equally many";
    throw new ElsewiseError(
      "bad_input",
      `${name} needs ${needed} values for each of ${count} rows, but has ${column.length}`,
    );
  }
}

export function fitBatch(batch: Batch, layout: Layout, widths: Widths): Steps {
  const { count, actions, rewards, outputs, captions, finals } = batch;
  checkWidths({ actions, ...outputs }, count, widths);
  // The store reports a wrong number of leaves.
  const leaves = (name: string, columns: Columns): Columns =>
    columns.map((column, i) => (layout.leaves[i] ? fit(name, column, layout.leaves[i].dtype) : column));
  return {
    count,
    observations: leaves("observations", batch.observations),
    actions: actions && fit("actions", actions, "float64"),
    rewards: rewards && fit("rewards", rewards, "float64"),
    terminations: fit("terminations", batch.terminations, "bool"),
    truncations: fit("truncations", batch.truncations, "bool"),
    episodes: fit("episodes", batch.episodes, "uint32"),
    times: fit("times", batch.times, "uint32"),
    policies: fit("policies", batch.policies, "uint32"),
    seeds: batch.seeds && fit("seeds", batch.seeds, "float64"),
    outputs,
    custom: Object.fromEntries(
      Object.entries(batch.custom).map(([name, values]) => [name, fit(name, values, "float64")]),
    ),
    captions,
    starts: batch.starts,
    turns: batch.turns,
    finals: finals && {
      rows: fit("final rows", finals.rows, "uint32"),
      observations: leaves("final observations", finals.observations),
    },
  };
}

function fit<D extends DType>(name: string, values: NumericArray, dtype: D): InstanceType<(typeof ARRAYS)[D]> {
  const Type = ARRAYS[dtype];
  const same = values instanceof Type;
  const isSafe = isFloat(dtype) || (same && (dtype === "bool" ? areBits(values as Uint8Array) : Type !== Float64Array));
  if (!isSafe) {
    const [low, high] = [cast(dtype, -Infinity), cast(dtype, Infinity)];
    for (let i = 0; i < values.length; i++) {
      if (values[i] >= low && values[i] <= high && Number.isInteger(values[i])) continue;
      throw new ElsewiseError("bad_input", `${name} must hold ${dtype} values, but has ${values[i]}`);
    }
  }
  return (same ? values : new Type(values)) as InstanceType<(typeof ARRAYS)[D]>;
}

/** Four bytes at a time, because boolean grids are most of what some runs send. */
function areBits(bytes: Uint8Array): boolean {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const { length } = bytes;
  let seen = 0;
  let at = 0;
  for (; at + 4 <= length; at += 4) seen |= view.getInt32(at, true);
  for (; at < length; at++) seen |= bytes[at];
  return (seen & ~0x01010101) === 0;
}
