// The few numbers by which a rewind steers: for each stretch of the last steps, an offset to each action element.

import { bounded, type Choices } from "../../../simulator/actions.ts";
import { type Path, type Place, recordedPath } from "../../../simulator/path.ts";
import type { Paths, Reached } from "./paths.ts";
import type { Controls } from "./picture.ts";

type Continuous = Choices & { factors?: undefined };

/** Each control costs a rollout, so an action with many elements goes less far back. */
const MOST_CONTROLS = 56;
/** In halves of an element's range. */
const PROBE = 0.15;

/** The stretches last 1, 1, 2, 4… steps, going back from the anchor. */
export function actionControls(paths: Paths, { episode, time }: Place, choices: Continuous): Controls<Reached> {
  const deepest = paths.trials.settings.rewindDepth;
  const { size } = choices;
  const stretches = Math.max(1, Math.floor(MOST_CONTROLS / size));
  const recorded = recordedPath(episode, time - Math.min(deepest, 2 ** (stretches - 1)), Math.max(1, time));
  const actions = recorded.actions.map((action) => bounded(action, choices));
  const stretchOf = (index: number): number => Math.ceil(Math.log2(actions.length - index));
  const [floor, ceiling] = limitsOf(choices, episode.actions);

  const count = actions.length === 0 ? 0 : (stretchOf(0) + 1) * size;
  const room = (limit: Float64Array): number[] =>
    Array.from({ length: count }, (_, control) => {
      const i = control % size;
      const own = actions.filter((_, index) => stretchOf(index) === Math.floor(control / size));
      const mean = own.reduce((sum, action) => sum + limit[i] - action[i], 0) / own.length;
      return (2 * mean) / (ceiling[i] - floor[i]) || 0;
    });
  const [low, high] = [room(floor), room(ceiling)];

  // Each step of a stretch goes the same share of its way to the bound, so none is ever cut off there.
  const moved = (offsets: ArrayLike<number>, index: number): Float64Array =>
    actions[index].map((value, i) => {
      const control = stretchOf(index) * size + i;
      const [most, limit] = offsets[control] > 0 ? [high[control], ceiling[i]] : [low[control], floor[i]];
      return most === 0 ? value : value + (offsets[control] / most) * (limit - value);
    });
  const pathOf = (offsets: Float64Array): Path => {
    const steered = actions.map((_, index) => bounded(moved(offsets, index), choices));
    // A recorded action may lie outside the bounds. Up to the first change, it stays as it was.
    const first = steered.findIndex((action, index) => action.some((value, i) => value !== actions[index][i]));
    const kept = first < 0 ? actions.length : first;
    return { episode, time: recorded.time + kept, actions: steered.slice(kept) };
  };
  return { low, high, probe: PROBE, show: (list) => paths.ends(list.map(pathOf)), isSpent: () => paths.isSpent() };
}

/** Where an element has no bound, twice the largest size that the episode gave it stands in. */
function limitsOf({ size, low, high }: Continuous, recorded: Float64Array): [Float64Array, Float64Array] {
  const largest = new Float64Array(size);
  recorded.forEach((value, at) => (largest[at % size] = Math.max(largest[at % size], Math.abs(value))));
  const closed = (bounds: Float64Array): Float64Array =>
    bounds.map((bound, i) => (Number.isFinite(bound) ? bound : Math.sign(bound) * (2 * largest[i] || 1)));
  return [closed(low), closed(high)];
}
