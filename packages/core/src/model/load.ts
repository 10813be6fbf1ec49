// Reads a run into a library, with outcomes that describe one policy as far as that can be had.

import { ElsewiseError, type Outputs, type Steps } from "@elsewise/client";
import { ARRAYS, type Columns, type Frame, isFloat, type Layout, type NumericArray } from "@elsewise/gym";
import { outcomesOf } from "@elsewise/interestingness";
import { rowsWithoutOutputs } from "../run/unlabelled.ts";
import { recollectionOf } from "../agent/recollection.ts";
import { episodeBefore } from "../run/episode.ts";
import type { RunReader, StoredSteps } from "../run/index.ts";
import { choicesIn } from "../library/acted.ts";
import { FramesBuilder, grown } from "../library/frames.ts";
import { maskIn } from "../library/scores.ts";
import { outcomeSchemaOf, outcomeRowsOf } from "../library/outcomes.ts";
import { KINDS, kindsOf, libraryOf } from "../kinds/index.ts";
import type { Library } from "../library/library.ts";
import { amountsIn, outliersIn, withoutRows } from "../library/outliers.ts";
import { profileOf } from "../library/profile.ts";
import type { KnownOutcomes } from "./upgrade.ts";
import { type Range, recentRange, spreadRanges, wholeRunRanges } from "./window.ts";
import type { Witness } from "../agent/witness.ts";

export interface LoadOptions {
  /** The most frames to take, and about the most memory that they may fill. */
  frames: number;
  bytes: number;
  /** Relabels the steps that another policy version recorded. */
  witness?: Witness;
  /** In place of a witness: only these steps are taken, with these outcomes. */
  known?: KnownOutcomes;
  signal?: AbortSignal;
}

export interface Loaded {
  library: Library;
  /** Steps left out because they hold NaN or infinity. */
  skipped: number;
  witnessCalls: number;
}

const SAMPLE_FRAMES = 256;
/** What outcomes, step numbers and the index add to each frame, roughly. */
const OVERHEAD_BYTES = 200;
/** The witness is asked about this many observation values at a time. */
const ASK_VALUES = 2 ** 19;
/** With fewer episodes than this, stretches of the recording stand in for them. */
const FEWEST_EPISODES = 20;
const STRETCHES = 100;

export async function loadLibrary(reader: RunReader, options: LoadOptions): Promise<Loaded> {
  const { layout, spec, count } = reader;
  const { witness, known } = options;
  const sample = await sampleOf(reader, count);
  const kinds = kindsOf(layout, sample);
  const backgrounds = layout.leaves.map((leaf, i) => KINDS[kinds[i]].backgroundOf?.(leaf, sample[i]));
  const builder = new FramesBuilder(layout, sample, backgrounds);
  const room = Math.max(
    1,
    Math.min(options.frames, Math.floor(options.bytes / (builder.bytesPerFrame + OVERHEAD_BYTES))),
  );
  const ranges = await rangesOf(reader, room, options);
  const knownRows = known && new Map(Array.from(known.steps, (step, row) => [step, row]));

  const [outputs, custom, ids] = [new Table(), new Table(), new Table()];
  let [skipped, witnessCalls] = [0, 0];
  for (const range of ranges) {
    for await (const batch of reader.read(...range)) {
      options.signal?.throwIfAborted();
      const stale =
        witness &&
        (rowsWithoutOutputs(batch).length > 0 || batch.policies.some((version) => version !== witness.version));
      const told = stale ? await relabel(witness, reader, batch) : batch.outputs;
      const given = { ...told, mask: maskIn({ ...told, mask: told.mask ?? maskIn(batch.outputs) }) };
      const finite = finiteRows(layout, batch, given);
      const rows = knownRows ? finite.filter((row) => knownRows.has(batch.first + row)) : finite;
      builder.add(batch.observations, rows);
      outputs.add(given, batch.count, rows);
      custom.add(batch.custom, batch.count, rows);
      const steps = new Float64Array(batch.count).map((_, i) => batch.first + i);
      const chosen = choicesIn(spec, batch);
      const choices = chosen.length > 0 ? chosen : undefined;
      const { times, episodes, policies } = batch;
      ids.add({ steps, times, episodes, policies, choices }, batch.count, rows);
      skipped += batch.count - finite.length;
      if (stale) witnessCalls += batch.count;
    }
  }

  const frames = builder.build();
  if (frames.count === 0) {
    throw new ElsewiseError(
      "not_ready",
      `there is nothing to learn from: ${skipped} of ${count} steps hold NaN or infinity`,
    );
  }
  const [given, own, { steps, times, episodes, policies, choices = [] }] = [
    outputs.build(),
    custom.build(),
    ids.build(),
  ];
  const acted = { policies: Uint32Array.from(policies), choices: Float32Array.from(choices) };
  if (witness) policies.fill(witness.version ?? 0);
  const profile = profileOf(layout, frames);
  const outliers = outliersIn(layout, frames, profile, amountsIn(spec, given, own));
  const usual = (columns: Record<string, Float64Array>): typeof columns => withoutRows(columns, frames.count, outliers);
  const schema = known?.schema ?? outcomeSchemaOf(spec, usual(given), usual(own), usual({ policies }).policies);
  if (schema.outcomes.length === 0) {
    throw new ElsewiseError(
      "bad_input",
      "the run has no outcomes to learn: record the agent's outputs, or give an agent to label it",
    );
  }
  const library = libraryOf(layout, {
    frames,
    kinds,
    steps,
    groups: groupsOf(episodes),
    previous: previousRows(episodes, times),
    ...((witness?.memory || spec.policy_kind === "recurrent") && { remembers: true }),
    y:
      known && knownRows
        ? rowsAt(
            known,
            steps.map((step) => knownRows.get(step) ?? 0),
          )
        : outcomeRowsOf(schema, given, own, frames.count),
    schema,
    acted,
    profile: outliers.length > 0 ? profileOf(layout, frames, outliers) : profile,
    outliers,
    ...(given.mask && { masks: Uint8Array.from(given.mask, (legal) => Number(legal !== 0)) }),
    ...(witness?.version !== null && !known && { policies: Uint32Array.from(policies) }),
  });
  return { library, skipped, witnessCalls };
}

async function rangesOf(reader: RunReader, room: number, { witness, known }: LoadOptions): Promise<Range[]> {
  if (known) return [[known.steps[0], known.steps[known.steps.length - 1] + 1]];
  return witness ? wholeRunRanges(reader.count, room) : [await recentRange(reader, reader.count, room)];
}

function rowsAt({ y, schema: { width } }: KnownOutcomes, rows: Float64Array): Float64Array {
  return Float64Array.from(
    { length: rows.length * width },
    (_, i) => y[rows[Math.floor(i / width)] * width + (i % width)],
  );
}

/** Named columns of several batches, joined. A batch that lacks a column has NaN there. */
class Table {
  private rows = 0;
  private readonly columns = new Map<string, { values: Float64Array; width: number; filled: number }>();

  add(batch: object, count: number, rows: number[]): void {
    for (const [name, source] of Object.entries(batch) as [string, NumericArray | undefined][]) {
      if (!source) continue;
      const column = this.columns.get(name) ?? { values: new Float64Array(0), width: source.length / count, filled: 0 };
      this.columns.set(name, column);
      const { width } = column;
      if (source.length !== width * count) {
        throw new ElsewiseError(
          "bad_input",
          `${name} has ${width} columns in some steps and ${source.length / count} in others`,
        );
      }
      let at = this.rows * width;
      const values = (column.values = grown(column.values, at + rows.length * width).fill(NaN, column.filled, at));
      for (const row of rows) for (let j = row * width; j < (row + 1) * width; j++) values[at++] = source[j];
      column.filled = at;
    }
    this.rows += rows.length;
  }

  build(): Record<string, Float64Array> {
    const whole = [...this.columns].map(([name, { values, width, filled }]) => {
      const length = this.rows * width;
      return [name, grown(values, length).subarray(0, length).fill(NaN, filled)];
    });
    return Object.fromEntries(whole);
  }
}

async function sampleOf(reader: RunReader, count: number): Promise<Columns> {
  const pieces: Columns[] = [];
  const needed = reader.layout.leaves.some(({ grid }) => grid);
  for (const range of needed ? spreadRanges(count, SAMPLE_FRAMES) : []) {
    for await (const { observations } of reader.read(...range)) pieces.push(observations);
  }
  return reader.layout.leaves.map(({ dtype }, leaf) => {
    const column = new ARRAYS[dtype](pieces.reduce((sum, piece) => sum + piece[leaf].length, 0));
    pieces.reduce((at, piece) => (column.set(piece[leaf], at), at + piece[leaf].length), 0);
    return column;
  });
}

async function relabel(witness: Witness, reader: RunReader, batch: StoredSteps): Promise<Outputs> {
  if (witness.memory) return recollectionOf(witness.memory, reader).outputsFor(batch);
  const { layout } = reader;
  const { first, observations, count, outputs } = batch;
  const mask = maskIn(outputs);
  const width = (mask?.length ?? 0) / count;
  const table = new Table();
  const chunk = Math.ceil(ASK_VALUES / layout.size);
  for (let start = 0; start < count; start += chunk) {
    const rows = Math.min(chunk, count - start);
    const columns = layout.leaves.map(({ size }, i) => observations[i].subarray(start * size, (start + rows) * size));
    const masks = mask && Uint8Array.from(mask.subarray(start * width, (start + rows) * width));
    const episodeOf = (row: number): Promise<Frame[]> => episodeBefore(reader, first + start + row);
    table.add(await witness.ask(columns, rows, { masks, episodeOf }), rows, [...Array(rows).keys()]);
  }
  return table.build();
}

function finiteRows(layout: Layout, { observations, count }: Steps, outputs: Outputs): number[] {
  const bad = new Uint8Array(count);
  const check = (values: NumericArray): void => {
    const width = values.length / count;
    for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) bad[Math.floor(i / width)] = 1;
  };
  layout.leaves.forEach(({ dtype }, i) => isFloat(dtype) && check(observations[i]));
  for (const { values } of outcomesOf(outputs, count)) check(values);
  return [...bad.keys()].filter((row) => !bad[row]);
}

/** Environments that run side by side interleave their episodes. */
function previousRows(episodes: Float64Array, times: Float64Array): Int32Array {
  const latest = new Map<number, number>();
  return Int32Array.from(episodes, (episode, row) => {
    const before = latest.get(episode) ?? -1;
    latest.set(episode, row);
    return times[before] === times[row] - 1 ? before : -1;
  });
}

function groupsOf(episodes: Float64Array): Uint32Array {
  const enough = new Set(episodes).size >= FEWEST_EPISODES;
  return new Uint32Array(episodes).map((episode, row) => (enough ? episode : (row * STRETCHES) / episodes.length));
}
