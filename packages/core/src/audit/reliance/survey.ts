// The inputs of a run's observations, and what each does to an agent's outcomes.

import { createRandom, frameAt, type Layout } from "@elsewise/gym";
import { KINDS, kindsOf } from "../../kinds/index.ts";
import type { Input } from "../../kinds/inputs.ts";
import type { Examination } from "../examiner.ts";
import { randomClips, type Sample, sampleOf } from "../sample.ts";
import type { Effects, Sensitivity } from "./effects.ts";

/** Large frames get fewer rows: in the sample, to tell their inputs by, and for all the inputs together. */
const SAMPLE = { most: 4096, least: 512, values: 2 ** 23 };
const NAMING = { most: 4096, least: 32, values: 2 ** 20 };
const ASKED = { most: 2048, least: 48, values: 2 ** 25 };

export function rowsFor({ most, least, values }: typeof SAMPLE, size: number): number {
  return Math.max(least, Math.min(most, Math.floor(values / size)));
}

export function drawSample({ reader, recording, layout, seed }: Examination, remembers: boolean): Promise<Sample> {
  const clips = randomClips(recording, rowsFor(SAMPLE, layout.size), remembers, createRandom(seed, 31));
  return sampleOf(reader, recording, clips);
}

export function inputsOf(layout: Layout, { count, observations }: Sample): Input[] {
  const rows = Math.min(count, rowsFor(NAMING, layout.size));
  const frames = Array.from({ length: rows }, (_, i) => frameAt(layout, observations, Math.floor((i * count) / rows)));
  const kinds = kindsOf(layout, observations);
  return layout.leaves.flatMap((leaf, i) => KINDS[kinds[i]].inputs(leaf, i, frames));
}

/** How many rows to ask about for each of so many inputs. */
export function rowsEach({ size }: Layout, inputs: number): number {
  return rowsFor(ASKED, size * inputs);
}

export async function effectsOfEach(
  sensitivity: Sensitivity,
  inputs: readonly Input[],
  { signal, progress }: Partial<Pick<Examination, "signal" | "progress">> = {},
): Promise<Effects[]> {
  const effects: Effects[] = [];
  for (const input of inputs) {
    signal?.throwIfAborted();
    effects.push(await sensitivity.effectsOf([input], rowsEach(sensitivity.subject.layout, inputs.length)));
    progress?.(effects.length / inputs.length);
  }
  return effects;
}
