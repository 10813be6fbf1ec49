// Which recorded scenes to take things from. If a scene meets the goals, and is like the origin but for one thing, then
// the origin with that thing is likely to meet them too.

import { centresOf, costOf, distanceOf, type Paths } from "./paths.ts";
import type { Catalogue } from "./rules.ts";
import type { Scene, Track } from "./tracks.ts";

/** Takes paths of one recorded scene in place of tracks of the origin. Either of a pair may be missing. */
export interface Exchange {
  row: number;
  swaps: [track: Track | undefined, key: number | undefined][];
  /** About its odiff. */
  cost: number;
  /** How unlike the origin the rest of that scene is, less something for meeting the goals with room to spare. */
  doubt: number;
}

/** A track of the origin, or a sort that it lacks, beside its nearest path in one scene. */
interface Slot {
  track: Track | undefined;
  sort: number;
  centres: Float32Array;
  path: number;
  cost: number;
  distance: number;
}

/** As shares of the screen's side: how far off a missing thing counts as, and what twice the change asked for is worth. */
const [MISSING, SPARE] = [0.4, 0.05];
/** With more slots than this, things are exchanged only one at a time. */
const MOST_PAIRED = 5;
/** Exchanges compete only with those of the same things, and within this factor of their cost. */
const COST_BAND = Math.SQRT2;

/** The best `each` exchanges of each group that competes, best first. `slackOf` is from 0 up for a row that will do. */
export function exchangesFor(
  { paths, movers, screen, isFree }: Catalogue,
  home: Scene,
  slackOf: (row: number) => number,
  each: number,
): Exchange[][] {
  if (each === 0) return [];
  const side = Math.max(screen.leaf.grid.height, screen.leaf.grid.width);
  const nowhere = new Float32Array(2 * screen.positions.length).fill(NaN);
  const lacking = [...movers.keys()].filter((sort) => !home.some((track) => track.sort === sort));
  const slots: Slot[] = [
    ...home.filter(isFree).map((track) => ({ track, sort: track.sort, centres: centresOf(track) })),
    ...lacking.map((sort) => ({ track: undefined, sort, centres: nowhere })),
  ].map((slot) => ({ ...slot, path: -1, cost: 0, distance: 0 }));
  const choices = slots.flatMap((slot, i) => [
    [slot],
    ...(slots.length > MOST_PAIRED ? [] : slots.slice(0, i).map((other) => [other, slot])),
  ]);

  const groups = new Map<number, Exchange[]>();
  for (let scene = 0; scene < paths.rows.length; scene++) {
    const row = paths.rows[scene];
    const slack = slackOf(row);
    if (!(slack >= 0)) continue;
    let unlike = -SPARE * side * Math.min(1, slack);
    for (const slot of slots) {
      match(slot, paths, scene, MISSING * side);
      const bulk = movers.get(slot.sort) ?? { odiff: 0, height: 1, width: 1 };
      if (slot.path >= 0) slot.cost = costOf(bulk, slot.centres, paths, slot.path);
      else slot.cost = slot.track ? (bulk.odiff * nowhere.length) / 2 : 0;
      unlike += slot.distance;
    }
    choices.forEach((chosen, choice) => {
      let [cost, doubt] = [0, unlike];
      for (const slot of chosen) {
        if (slot.cost === 0) return;
        cost += slot.cost;
        doubt -= slot.distance;
      }
      const key = Math.round(Math.log(cost) / Math.log(COST_BAND)) * choices.length + choice;
      const best = groups.get(key) ?? [];
      if (best.length === each && best[each - 1].doubt <= doubt) return;
      const swaps = chosen.map(({ track, path }): Exchange["swaps"][number] => [track, paths.keys[path]]);
      groups.set(key, ranked(best, { row, swaps, cost, doubt }).slice(0, each));
    });
  }
  return [...groups.values()];
}

function match(slot: Slot, paths: Paths, scene: number, far: number): void {
  slot.path = -1;
  slot.distance = slot.track ? far : 0;
  for (let path = paths.starts[scene]; path < paths.starts[scene + 1]; path++) {
    if (paths.sorts[path] !== slot.sort) continue;
    const distance = distanceOf(slot.centres, paths, path, far);
    if (slot.path >= 0 && distance >= slot.distance) continue;
    slot.path = path;
    slot.distance = distance;
  }
}

/** Many scenes offer the very same paths, and only the best of them is kept. */
function ranked(best: Exchange[], fresh: Exchange): Exchange[] {
  const twin = best.find(({ swaps }) => swaps.every(([, key], i) => key === fresh.swaps[i][1]));
  if (twin && twin.doubt <= fresh.doubt) return best;
  return [...best.filter((other) => other !== twin), fresh].sort((a, b) => a.doubt - b.doubt);
}
