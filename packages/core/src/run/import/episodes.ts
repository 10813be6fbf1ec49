// Episodes, from whichever of end flags, start flags and episode numbers a recording has.

import type { Steps } from "@elsewise/client";
import type { Arrays, Loaded } from "./arrays.ts";
import { refuse } from "./source.ts";

type Episodes = Pick<Steps, "terminations" | "truncations" | "episodes" | "times" | "policies">;

export function episodesOf({ rows, environments, cuts, columns, place }: Arrays): Episodes {
  const flags = (column?: Loaded): Uint8Array => {
    const flags = new Uint8Array(rows);
    column?.values.forEach((value, row) => {
      if (value && value !== 1) refuse(`${column.name} in ${place(row)} must be true or false, but is ${value}`);
      flags[row] = value;
    });
    return flags;
  };
  const [terminations, truncations] = [flags(columns.terminations), flags(columns.truncations)];
  const [dones, starts] = [flags(columns.dones), flags(columns.episode_starts)];
  const [episodes, times] = [new Uint32Array(rows), new Uint32Array(rows)];
  const labels = columns.episodes?.values;
  const owners = [columns.environments, columns.agents].flatMap((column) => column?.values ?? []);
  for (const row of labels ? [] : cuts) if (!terminations[row] && !dones[row]) truncations[row] = 1;
  // The latest row of each environment and agent or, where the file numbers them, of each episode.
  const latest = new Map<number | string, number>();
  let count = 0;
  for (let row = 0; row < rows; row++) {
    // Stable-Baselines3 sets `dones` for either kind of end.
    if (dones[row] && !truncations[row] && !terminations[row])
      (columns.terminations ? truncations : terminations)[row] = 1;
    let key: number | string = (labels ? labels[row] * environments : 0) + (row % environments);
    for (const owner of owners) key = `${key} ${owner[row]}`;
    const previous = latest.get(key);
    latest.set(key, row);
    // The file does not say that such an episode reached a terminal state.
    if (previous !== undefined && starts[row] && !terminations[previous]) truncations[previous] = 1;
    if (previous === undefined || terminations[previous] || truncations[previous]) episodes[row] = count++;
    else [episodes[row], times[row]] = [episodes[previous], times[previous] + 1];
  }
  for (const row of labels ? latest.values() : [])
    if (row < rows - environments && !terminations[row]) truncations[row] = 1;

  const policies = new Uint32Array(rows);
  columns.policies?.values.forEach((version, row) => {
    if (version >>> 0 !== version) refuse(`the policy version in ${place(row)} must be a whole number, not ${version}`);
    policies[row] = version;
  });
  return { terminations, truncations, episodes, times, policies };
}
