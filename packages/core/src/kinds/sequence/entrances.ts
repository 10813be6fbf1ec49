// How things come into a grid and leave it. Each cell's own change may be usual while the step as a whole is not, as
// when a door turns into a pit as it moves.

import type { Frame } from "@elsewise/gym";
import { mix, mixFloat } from "../../library/hash.ts";
import type { Library } from "../../library/library.ts";
import { featuresOf } from "../../library/profile.ts";

/** A value of a layer that more cells have after a step than before, or fewer. */
interface Turnover {
  thing: number;
  gained: boolean;
  /** The positions that have come to hold it, or have ceased to. */
  positions: number[];
}

interface Learned {
  /** By position: the number of its layer, or -1 outside grids and in layers of amounts. */
  layers: Int32Array;
  /** Hashes of where each thing has come or gone, and of which has come just as another went. */
  seen: Set<number>;
}

/** Steps are sampled to keep to this many values. */
const MOST_VALUES = 2 ** 24;

const known = new WeakMap<Library, Learned>();

/** Whether all that comes or goes from `a` to `b` has done so there and together, in the recording or in the `actual` step. */
export function comesAndGoesAsUsual(library: Library, [a, b]: Frame[], actual: Frame[]): boolean {
  const { layers, seen } = known.get(library) ?? learn(library);
  const own = new Set(eventsOf(turnoversIn(layers, actual[0], actual[1])).flat());
  return eventsOf(turnoversIn(layers, a, b)).every((ways) => ways.some((event) => seen.has(event) || own.has(event)));
}

function learn(library: Library): Learned {
  const { layout, cases, count } = library;
  const layers = new Int32Array(layout.size).fill(-1);
  layout.leaves.forEach((leaf, i) => {
    if (!leaf.grid) return;
    featuresOf(layout, leaf).forEach((feature, j) => {
      if (leaf.features[feature].categorical || cases.profile[i][feature].levels)
        layers[leaf.offset + j] = leaf.offset + feature;
    });
  });
  const seen = new Set<number>();
  const stride = layers.some((layer) => layer >= 0) ? Math.ceil((count * layout.size) / MOST_VALUES) : Infinity;
  const [before, after] = [library.frame(0), library.frame(0)];
  for (let row = 0; row < count; row += stride) {
    const previous = cases.previous?.[row] ?? -1;
    if (previous < 0) continue;
    const turnovers = turnoversIn(layers, library.frame(previous, before), library.frame(row, after));
    for (const event of eventsOf(turnovers).flat()) seen.add(event);
  }
  known.set(library, { layers, seen });
  return { layers, seen };
}

function turnoversIn(layers: Int32Array, a: Frame, b: Frame): Turnover[] {
  const moves = new Map<number, [come: number[], gone: number[]]>();
  layers.forEach((layer, position) => {
    if (layer < 0 || a[position] === b[position]) return;
    [b, a].forEach((frame, side) => {
      const thing = mixFloat(mix(1, layer), frame[position]);
      const sides = moves.get(thing) ?? [[], []];
      sides[side].push(position);
      moves.set(thing, sides);
    });
  });
  return [...moves].flatMap(([thing, [come, gone]]) => {
    const gained = come.length > gone.length;
    return come.length === gone.length ? [] : { thing, gained, positions: gained ? come : gone };
  });
}

/** Each as the ways in which it may have happened. Of the places that a thing has newly taken, any may be its entrance. */
function eventsOf(turnovers: Turnover[]): number[][] {
  const places = turnovers.map(({ thing, gained, positions }) =>
    positions.map((at) => mix(mix(thing, Number(gained)), at)),
  );
  const [gains, losses] = [true, false].map((side) => turnovers.filter(({ gained }) => gained === side));
  return [...places, ...gains.flatMap((gain) => losses.map((loss) => [mix(mix(gain.thing, 2), loss.thing)]))];
}
