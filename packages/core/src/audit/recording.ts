// The episodes that an audit examines, one after another. Their observations stay on disk until they are asked for.

import type { Outputs, Steps } from "@elsewise/client";
import { ARRAYS, type Columns } from "@elsewise/gym";
import { copyRow } from "../agent/memory.ts";
import type { RunReader } from "../run/reader.ts";

export interface RecordedEpisode {
  number: number;
  /** Its rows are from `first` up to `end`. */
  first: number;
  end: number;
  /** NaN if the run has no rewards. */
  return: number;
  /** Absent if the recording stops before the episode does. */
  ending?: "terminated" | "truncated";
  /** The version of the policy that took its last step. */
  policy: number;
}

/** Each column has `count` rows. A row holds NaN where its step lacks what others have. */
export interface Recording extends Pick<Steps, "count" | "actions" | "rewards" | "outputs" | "custom"> {
  episodes: RecordedEpisode[];
  /** Each row's step in the run. They rise within an episode, and episodes may interleave. */
  steps: Float64Array;
}

type Span = Omit<RecordedEpisode, "first" | "end"> & { from: number; to: number; length: number };

/** One version in training plays few episodes, so its neighbours' are added until there is this much. */
const ENOUGH = { episodes: 40, steps: 10_000 };
const MOST_STEPS = 100_000;

/** The newest episodes of that policy version, by default the latest, and of the nearest others if they are too few. */
export async function recordingOf(reader: RunReader, version?: number | null): Promise<Recording> {
  const spans = chosen(await spansOf(reader), version ?? undefined).sort((a, b) => a.number - b.number);
  let count = 0;
  const episodes = spans.map(({ number, length, return: sum, ending, policy }) => {
    count += length;
    return { number, first: count - length, end: count, return: sum, ending, policy };
  });
  const byNumber = new Map(episodes.map((episode) => [episode.number, episode]));
  const recording: Recording = { count, episodes, steps: new Float64Array(count), outputs: {}, custom: {} };
  const from = spans.reduce((least, span) => Math.min(least, span.from), reader.count);
  const to = spans.reduce((most, span) => Math.max(most, span.to), 0);
  const column = (width: number): Float64Array => new Float64Array(count * width).fill(NaN);
  for await (const batch of reader.read(from, to, { observations: false })) {
    const width = (batch.actions?.length ?? 0) / batch.count;
    for (const [name, values] of Object.entries(batch.outputs) as [keyof Outputs, Outputs["value"]][])
      if (values) recording.outputs[name] ??= column(values.length / batch.count);
    for (let i = 0; i < batch.count; i++) {
      const episode = byNumber.get(batch.episodes[i]);
      const row = (episode?.first ?? 0) + batch.times[i];
      if (!episode || row >= episode.end) continue;
      recording.steps[row] = batch.first + i;
      if (batch.rewards) (recording.rewards ??= column(1))[row] = batch.rewards[i];
      if (batch.actions)
        (recording.actions ??= column(width)).set(batch.actions.subarray(i * width, (i + 1) * width), row * width);
      for (const [name, values] of Object.entries(batch.custom))
        (recording.custom[name] ??= column(1))[row] = values[i];
      copyRow(batch.outputs, [i, batch.count], recording.outputs, [row, count]);
    }
  }
  return recording;
}

/** The observations at those steps of the run, in the order given. */
export async function observationsAt(reader: RunReader, steps: ArrayLike<number>): Promise<Columns> {
  const { leaves } = reader.layout;
  const columns = leaves.map(({ dtype, size }) => new ARRAYS[dtype](steps.length * size));
  const order = Array.from(steps, (_, row) => row).sort((a, b) => steps[a] - steps[b]);
  if (order.length === 0) return columns;
  let next = 0;
  for await (const { first, count, observations } of reader.read(steps[order[0]], steps[order[order.length - 1]] + 1)) {
    for (; next < order.length && steps[order[next]] < first + count; next++) {
      const i = steps[order[next]] - first;
      leaves.forEach(({ size }, leaf) =>
        columns[leaf].set(observations[leaf].subarray(i * size, (i + 1) * size), order[next] * size),
      );
    }
  }
  return columns;
}

/** Each episode from its start up to its end, or to the first gap in its recording. */
async function spansOf(reader: RunReader): Promise<Span[]> {
  const spans = new Map<number, Span>();
  for await (const batch of reader.read(0, reader.count, { observations: false })) {
    for (let i = 0; i < batch.count; i++) {
      const [number, step] = [batch.episodes[i], batch.first + i];
      if (batch.times[i] === 0) spans.set(number, { number, from: step, to: step, length: 0, return: 0, policy: 0 });
      const span = spans.get(number);
      if (span?.length !== batch.times[i] || span.length >= MOST_STEPS) continue;
      span.length++;
      span.to = step + 1;
      span.return += batch.rewards?.[i] ?? NaN;
      span.policy = batch.policies[i];
      if (batch.truncations[i]) span.ending = "truncated";
      if (batch.terminations[i]) span.ending = "terminated";
    }
  }
  return [...spans.values()];
}

function chosen(spans: Span[], version = spans.reduce((most, { policy }) => Math.max(most, policy), 0)): Span[] {
  const away = ({ policy }: Span): number => Math.abs(policy - version);
  const taken: Span[] = [];
  let steps = 0;
  for (const span of spans.sort((a, b) => away(a) - away(b) || b.number - a.number)) {
    const enough = taken.length >= ENOUGH.episodes && steps >= ENOUGH.steps;
    if (steps >= MOST_STEPS || (enough && away(span) > 0)) break;
    taken.push(span);
    steps += span.length;
  }
  return taken;
}
