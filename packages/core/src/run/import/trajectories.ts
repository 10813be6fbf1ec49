// Episodes that follow one another in flat arrays, where each may have one more observation than it has steps.

import type { Arrangement, Sorted } from "./sorted.ts";
import { ENDS } from "./roles.ts";
import { readWhole, refuse, type Source } from "./source.ts";

export async function oneAxis({ roles }: Sorted, observations: Source): Promise<Arrangement> {
  const lead = roles.get("actions") ?? observations;
  const steps = lead.shape[0];
  const extra = observations.shape[0] - steps;
  const stated = await statedLengths(roles, steps, extra);
  if (!steps || !(extra > 0)) return { lead: observations, axes: 1, environments: 1, lengths: stated };

  const { lengths, isOpen } = stated ? { lengths: stated, isOpen: false } : await markedLengths(roles, steps);
  // An episode that was still under way may lack its last observation.
  if (extra === lengths.length || (isOpen && extra === lengths.length - 1)) {
    return {
      lead,
      axes: 1,
      environments: 1,
      observed: rowsOf(lengths, (i) => lengths[i] + 1),
      hasFinals: true,
      lengths: stated,
    };
  }
  // A loop that resets by itself keeps no final observations, only the one that it would have gone on from.
  if (extra === 1) return { lead, axes: 1, environments: 1, observed: rowsOf([steps], () => steps), lengths: stated };
  const counts = `${lead.name} has ${steps} rows, but ${observations.name} has ${steps + extra}`;
  return refuse(
    `${counts}, which is not one more for each episode: there ${lengths.length > 1 ? "are" : "is"} ${lengths.length}`,
  );
}

/** The rows of the steps, where episode i has `lengths[i]` steps and takes up `room(i)` rows. */
export function rowsOf(lengths: number[], room: (episode: number) => number): Uint32Array {
  const rows = new Uint32Array(lengths.reduce((sum, length) => sum + length, 0));
  let [step, start] = [0, 0];
  lengths.forEach((length, episode) => {
    for (let time = 0; time < length; time++) rows[step++] = start + time;
    start += room(episode);
  });
  return rows;
}

export function isLength(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

async function statedLengths(roles: Sorted["roles"], steps: number, extra: number): Promise<number[] | undefined> {
  const [given, splits] = [roles.get("lengths"), roles.get("splits")];
  let lengths = given && Array.from(await readWhole(given));
  // "indices" could mean anything, so it counts only where the observations bear it out.
  if (!lengths && splits?.shape.length === 1 && splits.shape[0] + 1 === extra) {
    lengths = differences([...(await readWhole(splits)), steps]);
  }
  return lengths?.every(isLength) && lengths.reduce((sum, length) => sum + length, 0) === steps ? lengths : undefined;
}

/** By end flags, start flags and episode numbers. The last episode is open if no flag ends it. */
async function markedLengths(roles: Sorted["roles"], steps: number): Promise<{ lengths: number[]; isOpen: boolean }> {
  const isLast = new Uint8Array(steps);
  for (const role of [...ENDS, "episode_starts", "episodes"] as const) {
    const source = roles.get(role);
    if (source?.shape[0] !== steps) continue;
    const values = await readWhole(source);
    for (let row = 0; row < steps; row++) {
      if (role === "episodes") isLast[row] |= Number(row + 1 < steps && values[row + 1] !== values[row]);
      else isLast[row] |= Number(values[role === "episode_starts" ? row + 1 : row] === 1);
    }
  }
  const ends: number[] = [];
  isLast.forEach((last, row) => (last || row === steps - 1) && ends.push(row + 1));
  return { lengths: differences(ends), isOpen: !isLast[steps - 1] };
}

function differences(ends: number[]): number[] {
  return ends.map((end, i) => end - (ends[i - 1] ?? 0));
}
