// The recorded rows that a new agent is asked about before it is trusted.

import type { Outputs } from "@elsewise/client";
import { ARRAYS, type Columns, type NumericArray } from "@elsewise/gym";
import { maskIn } from "../library/scores.ts";
import { episodeBefore } from "../run/episode.ts";
import type { RunReader, StoredSteps } from "../run/reader.ts";
import { recollectionOf } from "./recollection.ts";
import type { Witness, WitnessCall } from "./witness.ts";

export interface Recorded {
  count: number;
  observations: Columns;
  /** Only those that every row has. */
  outputs: Outputs;
  actions?: NumericArray;
  /** The legal actions, from the recorded mask or from masked logits. */
  mask?: NumericArray;
  /** The newest policy version among them. */
  version: number;
  /** Each row's step in this run. */
  steps: number[];
  reader: RunReader;
}

/** The rows are spread over a window, because neighbouring steps are nearly the same. Large frames get fewer. */
const WINDOW = { most: 1024, least: 64, values: 2 ** 21 };
const SAMPLE = { most: 256, least: 32, values: 2 ** 18 };

/** A sample of the newest rows or, given a policy version, of the last that it or an earlier one recorded. */
export async function recordedRows(reader: RunReader, version = Infinity): Promise<Recorded | undefined> {
  const rowsFor = ({ most, least, values }: typeof WINDOW): number =>
    Math.max(least, Math.min(most, Math.floor(values / reader.layout.size)));
  const end = await endOf(reader, version);
  const rows: Row[] = [];
  for await (const steps of reader.read(Math.max(0, end - rowsFor(WINDOW)), end)) {
    for (let row = 0; row < steps.count; row++) rows.push({ steps, row });
  }
  const own = orAll(rows, ({ steps, row }) => steps.policies[row] === version);
  const told = orAll(own, hasOutputs);
  // Sampled actions say far less than outputs do, so it takes more of them.
  const most = told.some(hasOutputs) ? SAMPLE.most : WINDOW.most;
  const stride = Math.max(1, told.length / rowsFor({ ...SAMPLE, most }));
  const sample = Array.from(
    { length: Math.round(told.length / stride) },
    (_, i) => told[Math.floor(i * stride)],
  ).filter((row) => row.steps.observations.every((column) => valuesAt(row, column).every(Number.isFinite)));
  if (sample.length === 0) return undefined;

  const gathered = (columnOf: (steps: StoredSteps) => NumericArray | undefined, Type: ArrayType): NumericArray => {
    const parts = sample.map((row) => valuesAt(row, columnOf(row.steps) ?? new Type(0)));
    const joined = new Type(parts.reduce((sum, { length }) => sum + length, 0));
    parts.reduce((at, part) => (joined.set(part, at), at + part.length), 0);
    return joined;
  };
  const names = Object.keys(sample[0].steps.outputs).filter((name) => sample.every((row) => has(row, name)));
  const outputs: Outputs = Object.fromEntries(
    names.map((name) => [name, gathered((steps) => steps.outputs[name as keyof Outputs], Float64Array)]),
  );
  const acted = sample.every((row) => row.steps.actions && !valuesAt(row, row.steps.actions).some(Number.isNaN));
  return {
    count: sample.length,
    observations: reader.layout.leaves.map(({ dtype }, i) => gathered((steps) => steps.observations[i], ARRAYS[dtype])),
    outputs,
    actions: acted ? gathered((steps) => steps.actions, Float64Array) : undefined,
    mask: maskIn(outputs),
    version: Math.max(...sample.map(({ steps, row }) => steps.policies[row])),
    steps: sample.map(({ steps, row }) => steps.first + row),
    reader,
  };
}

export async function askAbout(witness: Witness, recorded: Recorded): Promise<Outputs> {
  const { observations, count, mask, steps, reader } = recorded;
  return witness.ask(observations, count, {
    masks: mask && Uint8Array.from(mask),
    ...(await pastOf(witness, reader, steps)),
  });
}

/** What a witness is to know of the episodes before these steps. */
export async function pastOf({ memory }: Witness, reader: RunReader, steps: number[]): Promise<WitnessCall> {
  return {
    episodeOf: (row) => episodeBefore(reader, steps[row]),
    states: memory && (await recollectionOf(memory, reader).statesAt(steps)),
  };
}

type ArrayType = new (length: number) => NumericArray;

interface Row {
  steps: StoredSteps;
  row: number;
}

function valuesAt({ steps, row }: Row, column: NumericArray): NumericArray {
  const width = column.length / steps.count;
  return column.subarray(row * width, (row + 1) * width);
}

function has(row: Row, name: string): boolean {
  const column = row.steps.outputs[name as keyof Outputs];
  return column !== undefined && !valuesAt(row, column).some(Number.isNaN);
}

function hasOutputs(row: Row): boolean {
  return Object.keys(row.steps.outputs).some((name) => name !== "mask" && has(row, name));
}

function orAll(rows: Row[], passes: (row: Row) => boolean): Row[] {
  const passed = rows.filter(passes);
  return passed.length > 0 ? passed : rows;
}

/** The step after the last one of that version or an earlier one. Versions rise through a run, so it is bisected. */
async function endOf(reader: RunReader, version: number): Promise<number> {
  const isLater = async (step: number): Promise<boolean> => {
    for await (const { policies } of reader.read(step, step + 1, { observations: false })) return policies[0] > version;
    return false;
  };
  let [low, high] = [0, reader.count];
  if (version === Infinity || !(await isLater(high - 1))) return high;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (await isLater(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
