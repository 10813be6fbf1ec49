// Some recorded observations, and what an agent makes of them. For an agent with memory they are clips of episodes.

import type { Outputs, RunSpec } from "@elsewise/client";
import { actionShapeOf, type Columns, frameAt, type Layout, type Random } from "@elsewise/gym";
import { type Outcome, outcomesOf } from "@elsewise/interestingness";
import { copyRow, replay, type Sequence } from "../agent/memory.ts";
import { recollectionOf } from "../agent/recollection.ts";
import type { Witness } from "../agent/witness.ts";
import { maskIn } from "../library/scores.ts";
import { episodeBefore } from "../run/episode.ts";
import type { RunReader } from "../run/reader.ts";
import { observationsAt, type Recording } from "./recording.ts";

/** Successive rows of one episode, from `first` up to `end`. */
export interface Clip {
  first: number;
  end: number;
}

export interface Sample {
  count: number;
  observations: Columns;
  masks?: Uint8Array;
  clips: Clip[];
  /** Where its rows come from. Without this, an agent with memory meets each clip as the start of an episode. */
  origin?: { reader: RunReader; steps: number[] };
}

/** An agent, and the spaces that it acts in. */
export interface Subject {
  witness: Witness;
  layout: Layout;
  spec: RunSpec;
}

/** With fewer, a clip has too few others to take an input from. */
const FEWEST_CLIPS = 8;

/** `clips` are of the recording's rows. */
export async function sampleOf(reader: RunReader, recording: Recording, clips: readonly Clip[]): Promise<Sample> {
  const rows = rowsIn(clips);
  const steps = rows.map((row) => recording.steps[row]);
  const masks = maskIn(recording.outputs);
  const observations = await observationsAt(reader, steps);
  return {
    ...{ count: rows.length, observations, clips: packed(clips), origin: { reader, steps } },
    masks: masks && Uint8Array.from(taken(masks, recording.count, clips), (legal) => Number(legal !== 0)),
  };
}

/** About `rows` of the recording's rows, in a random order: single steps, or whole episodes as far as they fit. */
export function randomClips({ count, episodes }: Recording, rows: number, remembers: boolean, random: Random): Clip[] {
  if (!remembers) {
    const chosen = random.shuffle([...Array(count).keys()]).slice(0, rows);
    return chosen.map((row) => ({ first: row, end: row + 1 }));
  }
  const length = Math.ceil(rows / FEWEST_CLIPS);
  const all = episodes.flatMap(({ first, end }) =>
    Array.from({ length: Math.ceil((end - first) / length) }, (_, i) => ({
      first: first + i * length,
      end: Math.min(end, first + (i + 1) * length),
    })),
  );
  let left = rows;
  return random.shuffle(all).filter(({ first, end }) => (left -= end - first) + end - first > 0);
}

/** Only those of its clips, as a copy. */
export function partOf({ count, observations, masks, origin }: Sample, clips: readonly Clip[]): Sample {
  const rows = rowsIn(clips);
  return {
    count: rows.length,
    observations: observations.map((column) => taken(column, count, clips)),
    masks: masks && taken(masks, count, clips),
    clips: packed(clips),
    origin: origin && { reader: origin.reader, steps: rows.map((row) => origin.steps[row]) },
  };
}

export function rowsIn(clips: readonly Clip[]): number[] {
  return clips.flatMap(({ first, end }) => Array.from({ length: end - first }, (_, i) => first + i));
}

export async function outputsFor({ witness, layout }: Subject, sample: Sample): Promise<Outputs> {
  const { count, observations, masks, clips, origin } = sample;
  const { memory } = witness;
  if (!memory) {
    const episodeOf = async (row: number): Promise<Float64Array[]> =>
      origin ? episodeBefore(origin.reader, origin.steps[row]) : [];
    return { ...(await witness.ask(observations, count, { masks, episodeOf })), ...(masks && { mask: masks }) };
  }
  const sequences: Sequence[] = [];
  for (const { first, end } of clips) {
    const remembered = origin && (await recollectionOf(memory, origin.reader).before(origin.steps[first]));
    const state = remembered ?? new Float32Array(memory.size);
    sequences.push({ state, length: end - first, frameAt: (index) => frameAt(layout, observations, first + index) });
  }
  const rowsAt = (index: number, active: number[]): Clip[] =>
    active.map((clip) => ({ first: clips[clip].first + index, end: clips[clip].first + index + 1 }));
  const outputs: Outputs = {};
  await replay(
    memory,
    layout,
    sequences,
    (stepped, index, active) =>
      rowsAt(index, active).forEach(({ first }, i) =>
        copyRow(stepped.outputs, [i, active.length], outputs, [first, count]),
      ),
    (index, active) => masks && taken(masks, count, rowsAt(index, active)),
  );
  return { ...outputs, ...(masks && { mask: masks }) };
}

/** Riskiness is on one scale from call to call, which is not the run's own. */
export function outcomesIn({ action_space: space }: RunSpec, outputs: Outputs, count: number): Outcome[] {
  return outcomesOf(outputs, count, { ...(space && actionShapeOf(space)), qRange: 1 });
}

export async function outcomesFor(subject: Subject, sample: Sample): Promise<Outcome[]> {
  return outcomesIn(subject.spec, await outputsFor(subject, sample), sample.count);
}

/** The same lengths, one after another. */
export function packed(clips: readonly Clip[]): Clip[] {
  let at = 0;
  return clips.map(({ first, end }) => ({ first: at, end: (at += end - first) }));
}

/** The clips' rows of a table that has `count` rows. */
function taken<T extends Columns[number]>(table: T, count: number, clips: readonly Clip[]): T {
  const width = table.length / count;
  const places = packed(clips);
  const part = new (table.constructor as new (length: number) => T)((places.at(-1)?.end ?? 0) * width);
  clips.forEach(({ first, end }, i) => part.set(table.subarray(first * width, end * width), places[i].first * width));
  return part;
}
