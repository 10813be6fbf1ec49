// What the agent believed at each step of the recording: its value, and its confidence.

import type { Outcome } from "@elsewise/interestingness";
import type { Examination } from "../examiner.ts";
import type { Recording } from "../recording.ts";
import { type Clip, outcomesFor, outcomesIn, sampleOf } from "../sample.ts";

/** Each has a value for every row, or NaN. */
export interface Beliefs {
  value?: Float64Array;
  confidence?: Float64Array;
  /** For an agent whose value is its best Q: the rows in which it explored, after which that is no longer a forecast. */
  explored?: Uint8Array;
}

/** So many values of the observations are held at once. */
const BATCH_VALUES = 2 ** 23;

const known = new WeakMap<Recording, Promise<Beliefs>>();

/** As they were recorded. If they were not, the agent is asked, about the episodes that it played itself. */
export function beliefsOf(examination: Examination): Promise<Beliefs> {
  const beliefs = known.get(examination.recording) ?? find(examination);
  known.set(examination.recording, beliefs);
  return beliefs;
}

async function find(examination: Examination): Promise<Beliefs> {
  const { recording, spec } = examination;
  const { outputs, count, actions } = recording;
  const recorded = outcomesIn(spec, outputs, count);
  const hasBeliefs = recorded.some(({ name }) => name === "value" || name === "confidence");
  const outcomes = hasBeliefs ? recorded : await asked(examination);
  const column = (wanted: string): Float64Array | undefined =>
    outcomes.find(({ name, values }) => name === wanted && values.some(Number.isFinite))?.values;
  const preferred = outputs.q && !outputs.value && !outputs.mean ? column("action") : undefined;
  const explored = preferred && actions && Uint8Array.from(preferred, (action, row) => Number(action !== actions[row]));
  return { value: column("value"), confidence: column("confidence"), explored };
}

async function asked({ reader, recording, witness, layout, spec, signal }: Examination): Promise<Outcome[]> {
  if (!witness || witness.otherPolicy) return [];
  const length = Math.ceil(BATCH_VALUES / layout.size);
  const batches: Clip[][] = [[]];
  let room = length;
  for (const episode of recording.episodes.filter(({ policy }) => policy === (witness.version ?? policy))) {
    for (let first = episode.first; first < episode.end; first += length) {
      const end = Math.min(episode.end, first + length);
      if (end - first > room) {
        batches.push([]);
        room = length;
      }
      batches[batches.length - 1].push({ first, end });
      room -= end - first;
    }
  }
  const outcomes = new Map<string, Outcome>();
  for (const clips of batches.filter((batch) => batch.length > 0)) {
    signal?.throwIfAborted();
    const sample = await sampleOf(reader, recording, clips);
    for (const outcome of await outcomesFor({ witness, layout, spec }, sample)) {
      const whole = outcomes.get(outcome.name) ?? { ...outcome, values: new Float64Array(recording.count).fill(NaN) };
      sample.clips.forEach(({ first, end }, i) =>
        whole.values.set(outcome.values.subarray(first, end), clips[i].first),
      );
      outcomes.set(outcome.name, whole);
    }
  }
  return [...outcomes.values()];
}
