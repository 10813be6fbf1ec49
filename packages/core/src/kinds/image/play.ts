// The state of play in each scene of a screen: where the things are that the agent does not steer, and where they are
// going. Two scenes in one state can have each other's futures.

import { grouped } from "../../library/grouped.ts";
import { mix } from "../../library/hash.ts";
import { type Footage, isSeen, type Motion, type Place, placeIn, reachOf } from "./motion.ts";

export interface Play extends Footage {
  /** The places, with a thing that is only hidden where it was last seen. */
  whole: Float32Array[];
  /** By scene: a hash of the state, or `UNKNOWN` where something is hidden or may be meeting a steered thing. */
  states: Int32Array;
  /** By scene: how many things could not be followed into it, because they are hidden, cut off, or jump. */
  obscurity: Uint8Array;
  /** By sort, and then by scene: something is at this slider's rail, so it matters just where the slider is. */
  pinned: Uint8Array[];
}

export const UNKNOWN = 0;

/** A thing that is out of sight for no longer than this has only run together with another, or is cut off by the edge. */
const HIDDEN_STEPS = 6;

/**
 * The sliders that go their own way, as the agent's bat does. Any other, such as an opponent that follows the ball, is
 * mostly within a step of the same place whenever the rest is in the same state.
 */
export function steeredSorts(motions: Motion[], footage: Footage): number[] {
  const sliders = [...motions.keys()].filter((sort) => motions[sort].rail);
  const { states } = playOf(motions, sliders, footage);
  const known = [...states.keys()].filter((scene) => states[scene] !== UNKNOWN);
  const twins = [...grouped(known, (scene) => states[scene]).values()].flatMap((scenes) =>
    scenes.slice(1).map((scene, i) => [scenes[i], scene]),
  );
  return sliders.filter((sort) => {
    const { rail, speed } = motions[sort];
    const axis = rail?.axis ?? 0;
    const places = footage.places[sort];
    const gaps = twins.map(([a, b]) => Math.abs(places[2 * a + axis] - places[2 * b + axis])).filter(Number.isFinite);
    return 2 * gaps.filter((gap) => gap <= speed[axis] / 2).length <= gaps.length;
  });
}

export function playOf(motions: Motion[], steered: number[], footage: Footage): Play {
  const { previous } = footage;
  const absences = motions.map((_, sort) => absencesOf(footage, sort));
  const whole = motions.map((motion, sort) => withHidden(footage, sort, motion, absences[sort]));
  const wholly = { ...footage, places: whole };
  const loose = [...motions.keys()].filter((sort) => !motions[sort].rail);

  const pinned = motions.map((slider) =>
    Uint8Array.from(previous, (_, scene) => {
      const { rail } = slider;
      const isAtRail = (sort: number): boolean =>
        rail !== undefined &&
        Math.abs(whole[sort][2 * scene + 1 - rail.axis] - rail.across) <= reachOf(slider, motions[sort], 1 - rail.axis);
      return Number(loose.some(isAtRail));
    }),
  );

  const isObscure = (sort: number, scene: number): boolean => {
    const [now, before] = [scene, previous[scene]].map((at) => placeIn(footage, sort, at));
    if (now.some((value, axis) => Math.abs(value - before[axis]) > motions[sort].speed[axis] + 1)) return true;
    if (motions[sort].rail) return false;
    return isSeen(now) ? footage.obscured[sort][scene] === 1 : !Number.isNaN(whole[sort][2 * scene]);
  };
  const obscurity = Uint8Array.from(previous, (_, scene) => motions.filter((_, sort) => isObscure(sort, scene)).length);

  const partOf = (sort: number, scene: number): number[] => {
    const { rail, speed } = motions[sort];
    const [now, before] = [scene, previous[scene]].map((at) => placeIn(footage, sort, at));
    if (rail) return [isSeen(now) ? Math.round(now[rail.axis] / Math.max(1, speed[rail.axis])) : -1];
    if (isSeen(now)) return [...now, now[0] - before[0], now[1] - before[1]].map((value) => Math.round(2 * value));
    // What brings a thing back cannot be seen, so it must have left the same way, and as long ago.
    const { since, last } = absences[sort];
    const step = (axis: number): number =>
      Math.sign(footage.places[sort][2 * last[scene] + axis] - footage.places[sort][2 * previous[last[scene]] + axis]);
    return [isSeen(placeIn(wholly, sort, scene)) ? NaN : since[scene], step(0) || 0, step(1) || 0];
  };
  const states = Int32Array.from(previous, (_, scene) => {
    if (obscurity[scene] > 0 || steered.some((sort) => pinned[sort][scene])) return UNKNOWN;
    const parts = motions.flatMap((_, sort) => (steered.includes(sort) ? [] : partOf(sort, scene)));
    return parts.every(Number.isFinite) ? parts.reduce(mix, 1) : UNKNOWN;
  });
  return { ...footage, whole, states, obscurity, pinned };
}

/** A hidden thing is where it was last seen. */
export function wholePlace({ whole }: Play, sort: number, scene: number): Place {
  return [whole[sort][2 * scene], whole[sort][2 * scene + 1]];
}

/** By scene: the last scene that showed the thing, how many steps ago that was, and in how many it shows again. */
interface Absences {
  last: Int32Array;
  since: Float32Array;
  until: Float32Array;
}

function absencesOf({ previous, places }: Footage, sort: number): Absences {
  const count = previous.length;
  const isShown = (scene: number): boolean => !Number.isNaN(places[sort][2 * scene]);
  const last = new Int32Array(count);
  const since = new Float32Array(count);
  const until = new Float32Array(count).fill(1);
  previous.forEach((before, scene) => {
    last[scene] = isShown(scene) ? scene : (last[before] ?? -1);
    since[scene] = isShown(scene) ? 0 : (since[before] ?? Infinity) + 1;
  });
  for (let scene = count - 1; scene >= 0; scene--) {
    if (isShown(scene)) until[scene] = 0;
    if (previous[scene] >= 0) until[previous[scene]] = until[scene] + 1;
  }
  return { last, since, until };
}

function withHidden(
  { places }: Footage,
  sort: number,
  { rail }: Motion,
  { last, since, until }: Absences,
): Float32Array {
  const whole = places[sort].slice();
  last.forEach((shown, scene) => {
    const isHidden = rail !== undefined || since[scene] + until[scene] - 1 <= HIDDEN_STEPS;
    if (shown >= 0 && isHidden) whole.set(places[sort].subarray(2 * shown, 2 * shown + 2), 2 * scene);
  });
  return whole;
}
