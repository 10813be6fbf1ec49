// The recorded steps on which rules are found and tested, each with its features.

import type { Outputs } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import type { Witness } from "../../agent/witness.ts";
import type { Examination } from "../examiner.ts";
import { type Clip, outputsFor, partOf, type Sample, sampleOf } from "../sample.ts";
import { type Features, featuresOf, type Table } from "./features.ts";

/** Its lists have an entry for each of its steps, in the recording's order. */
export interface Described {
  sample: Sample;
  /** Rows of the recording, and their steps in the run. */
  rows: number[];
  steps: number[];
  /** Places in the recording's list of episodes. */
  episodes: number[];
  /** Whole episodes or, where those are few, stretches of the recording. */
  groups: number[];
  areEpisodes: boolean;
  features: Features;
  table: Table;
}

const MOST_ROWS = 20_000;
const MOST_VALUES = 2 ** 25;
const FEWEST_GROUPS = 16;

/** Evenly spread over the recording. */
export async function describedOf({ reader, layout, recording, seed }: Examination): Promise<Described> {
  const random = createRandom(seed, 31);
  const count = Math.min(recording.count, MOST_ROWS, Math.ceil(MOST_VALUES / layout.size));
  const edge = (i: number): number => Math.floor((i * recording.count) / count);
  const rows = Array.from({ length: count }, (_, i) => edge(i) + random.integer(edge(i + 1) - edge(i)));
  let episode = 0;
  const episodes = rows.map((row) => {
    while (row >= recording.episodes[episode].end) episode++;
    return episode;
  });
  const stretches = rows.map((_, i) => Math.floor((i * FEWEST_GROUPS) / count));
  const areEpisodes = recording.episodes.length >= FEWEST_GROUPS;
  const groups = areEpisodes ? episodes : stretches;
  const sample = await sampleOf(reader, recording, rows.map(clipOf));
  const features = featuresOf(layout, sample.observations, count);
  const steps = rows.map((row) => recording.steps[row]);
  const table = features.read(sample.observations, count);
  return { sample, rows, steps, episodes, groups, areEpisodes, features, table };
}

/** Every other episode or group plays no part in finding a rule, so that it can confirm it. */
export function isHeldOut(group: number): boolean {
  return group % 2 === 1;
}

/** What a policy makes of these entries, or of all. */
export function outputsAt(
  { layout, spec }: Examination,
  witness: Witness,
  { sample }: Described,
  entries?: readonly number[],
): Promise<Outputs> {
  return outputsFor({ witness, layout, spec }, entries ? partOf(sample, entries.map(clipOf)) : sample);
}

/** Up to `most` of the entries in the order given, each from another episode while there is one. */
export function spreadOver({ episodes }: Described, entries: readonly number[], most: number): number[] {
  const seen = new Map<number, number>();
  const turns = entries.map((entry) => {
    const turn = seen.get(episodes[entry]) ?? 0;
    seen.set(episodes[entry], turn + 1);
    return { entry, turn };
  });
  return turns
    .sort((a, b) => a.turn - b.turn)
    .slice(0, most)
    .map(({ entry }) => entry);
}

/** For each of the groups, the sum of `valueOf` over its entries among those given. */
export function sumsByGroup(
  { groups }: Described,
  wanted: (group: number) => boolean,
  entries: readonly number[],
  valueOf: (entry: number) => number,
): number[] {
  const sums = new Map(groups.filter(wanted).map((group) => [group, 0]));
  for (const entry of entries) {
    const sum = sums.get(groups[entry]);
    if (sum !== undefined) sums.set(groups[entry], sum + valueOf(entry));
  }
  return [...sums.values()];
}

function clipOf(row: number): Clip {
  return { first: row, end: row + 1 };
}
