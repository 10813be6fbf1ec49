// A witness's outputs for recorded steps.

import type { Outputs } from "@elsewise/client";
import { ARRAYS, type Frame, type NumericArray } from "@elsewise/gym";
import { nearlyEqual } from "../agent/difference.ts";
import { recollectionOf } from "../agent/recollection.ts";
import type { Witness } from "../agent/witness.ts";
import { maskIn } from "../library/scores.ts";
import { episodeBefore } from "../run/episode.ts";
import type { RunReader, StoredSteps } from "../run/index.ts";
import { rowsWithoutOutputs } from "../run/unlabelled.ts";
import { Table } from "./table.ts";

/** The witness is asked about this many observation values at a time. */
const ASK_VALUES = 2 ** 19;
/** A spot check takes one step in so many. */
const SAMPLE_EVERY = 64;

/** `calls` is the number of observations that the witness was asked about. */
export async function outputsBy(
  witness: Witness,
  reader: RunReader,
  batch: StoredSteps,
  spotCheck = false,
): Promise<{ outputs: Outputs; calls: number }> {
  const { count, outputs: recorded, policies } = batch;
  const isLabelled = rowsWithoutOutputs(batch).length === 0;
  if (isLabelled && policies.every((version) => version === witness.version)) return { outputs: recorded, calls: 0 };
  if (witness.memory) return { outputs: await recollectionOf(witness.memory, reader).outputsFor(batch), calls: count };

  const all = [...Array(count).keys()];
  const isSampled = (row: number): boolean =>
    row % SAMPLE_EVERY === 0 || row === count - 1 || policies[row] !== policies[row - 1];
  const sample = isLabelled && spotCheck ? all.filter(isSampled) : [];
  const told = Object.entries(await askAbout(witness, reader, batch, sample)) as [keyof Outputs, NumericArray][];
  const agrees = ([name, values]: (typeof told)[number]): boolean => {
    const column = recorded[name];
    return nearlyEqual(values, column && rowsOf(column, count, sample, Float64Array));
  };
  return told.length > 0 && told.every(agrees)
    ? { outputs: Object.fromEntries(told.map(([name]) => [name, recorded[name]])), calls: sample.length }
    : { outputs: await askAbout(witness, reader, batch, all), calls: sample.length + count };
}

async function askAbout(witness: Witness, reader: RunReader, batch: StoredSteps, rows: number[]): Promise<Outputs> {
  const { layout } = reader;
  const { first, observations, count, outputs } = batch;
  const mask = maskIn(outputs);
  const table = new Table();
  const chunk = Math.ceil(ASK_VALUES / layout.size);
  for (let start = 0; start < rows.length; start += chunk) {
    const part = rows.slice(start, start + chunk);
    const columns = layout.leaves.map(({ dtype }, i) =>
      rowsOf<NumericArray>(observations[i], count, part, ARRAYS[dtype]),
    );
    const masks = mask && rowsOf(mask, count, part, Uint8Array);
    const episodeOf = (i: number): Promise<Frame[]> => episodeBefore(reader, first + part[i]);
    table.add(await witness.ask(columns, part.length, { masks, episodeOf }), part.length, [...part.keys()]);
  }
  return table.build();
}

/** Some rows of a column that has `count`. */
function rowsOf<T extends NumericArray>(
  column: NumericArray,
  count: number,
  rows: number[],
  Type: new (length: number) => T,
): T {
  const width = column.length / count;
  const chosen = new Type(rows.length * width);
  rows.forEach((row, i) => chosen.set(column.subarray(row * width, (row + 1) * width), i * width));
  return chosen;
}
