// Reads a run into a library, with outcomes that describe one policy as far as that can be had.

import { ElsewiseError, type Outputs, type Steps } from "@elsewise/client";
import { ARRAYS, type Columns, isFloat, type Layout, type NumericArray } from "@elsewise/gym";
import { outcomesOf } from "@elsewise/interestingness";
import type { RunReader } from "../run/index.ts";
import { choicesIn } from "../library/acted.ts";
import { FramesBuilder } from "../library/frames.ts";
import { maskIn } from "../library/scores.ts";
import { outcomeSchemaOf, outcomeRowsOf } from "../library/outcomes.ts";
import { KINDS, kindsOf, libraryOf } from "../kinds/index.ts";
import type { Library } from "../library/library.ts";
import { amountsIn, outliersIn, withoutRows } from "../library/outliers.ts";
import { profileOf } from "../library/profile.ts";
import { outputsBy } from "./relabel.ts";
import { Table } from "./table.ts";
import type { KnownOutcomes } from "./upgrade.ts";
import { type Range, recentRange, spreadRanges, wholeRunRanges } from "./window.ts";
import type { Witness } from "../agent/witness.ts";

export interface LoadOptions {
  /** The most frames to take, and about the most memory that they may fill. */
  frames: number;
  bytes: number;
  /** Relabels the steps that another policy version recorded. */
  witness?: Witness;
  /** Keeps the recorded outputs wherever the witness bears a sample of them out. That will do if it judges each answer. */
  spotCheck?: boolean;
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

const DEFAULT_BUDGET = 2 ** 30;
/** The library is held several times over: while it is built, in the file's bytes, and by searches with their indexes. */
const LIBRARY_SHARE = 0.25;
const SAMPLE_FRAMES = 256;
/** What outcomes, step numbers and the index add to each frame, roughly. */
const OVERHEAD_BYTES = 200;
/** With fewer episodes than this, stretches of the recording stand in for them. */
const FEWEST_EPISODES = 20;
const STRETCHES = 100;

/** The library's part of a memory budget. */
export function libraryBytes(memoryBudget = DEFAULT_BUDGET): number {
  return LIBRARY_SHARE * memoryBudget;
}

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
    for await (const batch of reader.read(...range, { reuse: true })) {
      options.signal?.throwIfAborted();
      const { outputs: told, calls = 0 } = witness
        ? await outputsBy(witness, reader, batch, options.spotCheck)
        : { outputs: batch.outputs };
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
      witnessCalls += calls;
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
