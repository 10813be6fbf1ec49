// The stored policy with which a behaviour appeared: the first from which the run's policies act as the later one does.

import { storedWitness } from "../../agent/onnx/witness.ts";
import { preferredOf } from "../../simulator/player.ts";
import type { Comparison } from "../examiner.ts";
import { type Described, outputsAt, spreadOver } from "../rules/described.ts";
import { actionAt } from "../rules/examples.ts";
import type { Preferences, Region } from "./disagreement.ts";

export interface Onset {
  /** Whose behaviour it is: 0 for the first policy of the comparison, 1 for the other. */
  side: number;
  /** The first version that has it for good, and the one before, each with the share of the steps at which it does. */
  version: number;
  share: number;
  before: { version: number; share: number };
  /** The same for every version that was asked, oldest first. */
  history: [version: number, share: number][];
}

const MOST_ASKED = 256;
/** So many versions are asked, evenly spread. Then the gap that holds the onset is halved until it is one. */
const SCANNED = 24;

/** Undefined for a region in which the run's policies do not go from one way to the other. */
export async function onsetsOf(
  comparison: Comparison,
  described: Described,
  { actions, choices, gapBetween }: Preferences,
  regions: readonly Region[],
): Promise<(Onset | undefined)[]> {
  const { reader, witness, against, signal } = comparison;
  const ends = [witness.version, against.version];
  const isBetween = (version: number): boolean =>
    ends.includes(null) || (version - Number(ends[0])) * (version - Number(ends[1])) <= 0;
  const versions = (await reader.policies()).filter(isBetween);
  // Two versions alone say nothing that the comparison does not.
  if (versions.length < (ends.includes(null) ? 2 : 3)) return [];
  const asked = regions.map(({ entries }) => spreadOver(described, entries, MOST_ASKED));

  /** By place in `versions`: for each region and each side, the share of its steps at which that version is nearer to it. */
  const known = new Map<number, number[]>();
  const ask = async (place: number): Promise<number[]> => {
    signal?.throwIfAborted();
    const stored = await storedWitness(reader.folder, reader.layout, versions[place]);
    const outputs = await outputsAt(comparison, stored, described, asked.flat()).finally(() => stored.close?.());
    const preferred = preferredOf(outputs, asked.flat().length, choices);
    let row = 0;
    const shares = asked.map((entries) => {
      const votes = entries.map((entry) => {
        const action = actionAt(preferred, choices.size, row++);
        const [own, other] = actions.map((all) => gapBetween(action, actionAt(all, choices.size, entry)));
        return Math.sign(other - own);
      });
      return [1, -1].map((vote) => votes.filter((one) => one === vote).length / votes.length);
    });
    known.set(place, shares.flat());
    return shares.flat();
  };
  const shareAt = async (place: number, region: number, side: number): Promise<number> =>
    (known.get(place) ?? (await ask(place)))[2 * region + side];

  const last = versions.length - 1;
  const scanned = [...new Set(Array.from({ length: SCANNED }, (_, i) => Math.round((i * last) / (SCANNED - 1))))];
  for (const place of scanned) await ask(place);
  const onsets: (Onset | undefined)[] = [];
  for (const region of regions.keys()) {
    const side = Number((await shareAt(last, region, 1)) > (await shareAt(last, region, 0)));
    const lacking = scanned.findLastIndex((place) => (known.get(place)?.[2 * region + side] ?? 0) <= 0.5);
    if (lacking < 0 || scanned[lacking] === last) {
      onsets.push(undefined);
      continue;
    }
    let [without, from] = [scanned[lacking], scanned[lacking + 1]];
    while (from - without > 1) {
      const middle = (from + without) >> 1;
      if ((await shareAt(middle, region, side)) > 0.5) from = middle;
      else without = middle;
    }
    onsets.push({
      ...{ side, version: versions[from], share: await shareAt(from, region, side) },
      before: { version: versions[without], share: await shareAt(without, region, side) },
      history: [...known]
        .sort(([a], [b]) => a - b)
        .map(([place, shares]) => [versions[place], shares[2 * region + side]]),
    });
  }
  return onsets;
}
