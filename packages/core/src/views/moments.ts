// Whole steps for the page to draw: a window of one episode.

import type { Moments } from "@elsewise/client";
import { columnsOf, type Frame, frameAt } from "@elsewise/gym";
import type { RunIndex } from "./run-index.ts";

/** A window holds about this many elements of observations, and at most this many steps. */
const WINDOW = { elements: 2 ** 18, steps: 128 };

export async function momentsAt(index: RunIndex, step: number): Promise<Moments> {
  const { reader, layout, episodes } = index;
  const [id] = (await reader.step(step)).episodes;
  await index.update(step + 1);
  const episode = episodes.get(id);
  const size = Math.max(12, Math.min(WINDOW.steps, Math.floor(WINDOW.elements / layout.size)));

  // Other episodes' steps may lie between this one's, so the search backwards widens until it has found enough.
  const steps: number[] = [];
  const [behind, ahead] = [Math.floor(size / 3), size - Math.floor(size / 3)];
  const find = async (from: number, to: number, most = Infinity): Promise<number[]> => {
    const found: number[] = [];
    for await (const batch of reader.read(from, to, { observations: false })) {
      for (let i = 0; i < batch.count; i++) {
        if (batch.episodes[i] === id && found.push(batch.first + i) === most) return found;
      }
    }
    return found;
  };
  for (let to = step, reach = 64 * size; steps.length < behind && to > episode.first; to -= reach, reach *= 2) {
    steps.unshift(...(await find(Math.max(episode.first, to - reach), to)).slice(steps.length - behind));
  }
  steps.push(...(await find(step, episode.last + 1, ahead)));

  const rows = [];
  for (const one of steps) rows.push(await index.derived.step(one));
  return {
    episode,
    neighbours: episodes.neighbours(id),
    steps,
    times: rows.map((row) => row.times[0]),
    policies: rows.map((row) => row.policies[0]),
    derived_by: rows.map((row) => row.derivedBy?.get(0) ?? null),
    rewards: rows.map((row) => row.rewards?.[0] ?? NaN),
    actions: rows.map((row) => [...(row.actions ?? [])]),
    outcomes: rows.map((row) =>
      Object.fromEntries(index.outcomesIn(row).map(({ name, values }) => [name, index.rescale(name, values[0])])),
    ),
    captions: rows.map((row) => row.captions?.[0] ?? null),
    observations: columnsOf(
      layout,
      rows.map((row) => frameAt(layout, row.observations, 0)),
    ),
  };
}

export async function frameOf({ reader, layout }: RunIndex, step: number): Promise<Frame> {
  return frameAt(layout, (await reader.step(step)).observations, 0);
}
