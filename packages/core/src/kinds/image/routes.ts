// Every recorded scene that an episode could have come to by now. A route follows the episode, then one recorded
// stretch after another, and passes between them only where both are in one state of play. This is a shortest path
// through time, so all the routes are found together.

import { type Play, UNKNOWN } from "./play.ts";

/** What a route pays: for each step, for each thing that cannot be followed in one, and for passing to another stretch. */
export interface Tolls {
  step: number;
  obscured: number;
  join: number;
}

export interface Routes {
  /** By recorded scene: the least that a route costs which shows it at present. Infinite if there is none. */
  costs: Float32Array;
  /** That route's recorded scenes, oldest first. They replace the episode's last. */
  to(scene: number): number[];
}

/** The recorded play, with its states numbered from 0. */
export interface Junctions {
  play: Play;
  numbers: Map<number, number>;
  /** By scene: the number of its state, or -1. */
  numbered: Int32Array;
}

/** In place of the scene before: the route has just left the episode. */
const DEPARTURE = -1;

export function junctionsOf(play: Play): Junctions {
  const numbers = new Map([...new Set(play.states)].filter((state) => state !== UNKNOWN).map((state, i) => [state, i]));
  return { play, numbers, numbered: Int32Array.from(play.states, (state) => numbers.get(state) ?? -1) };
}

export function routesFrom({ play, numbers, numbered }: Junctions, own: Play, tolls: Tolls): Routes {
  const { previous, obscurity } = play;
  const count = previous.length;
  const [cheapest, via] = [new Float32Array(numbers.size), new Int32Array(numbers.size)];
  const sources: Int32Array[] = [];
  let costs = new Float32Array(count).fill(Infinity);
  for (const state of own.states.subarray(0, -1)) {
    cheapest.fill(Infinity);
    for (let scene = 0; scene < count; scene++) {
      const number = numbered[scene];
      if (number < 0 || costs[scene] >= cheapest[number]) continue;
      cheapest[number] = costs[scene];
      via[number] = scene;
    }
    const home = numbers.get(state);
    if (home !== undefined) [cheapest[home], via[home]] = [0, DEPARTURE];

    const [next, source] = [new Float32Array(count).fill(Infinity), new Int32Array(count)];
    for (let scene = 0; scene < count; scene++) {
      const before = previous[scene];
      if (before < 0) continue;
      const joined = numbered[before] < 0 ? Infinity : cheapest[numbered[before]] + tolls.join;
      source[scene] = joined < costs[before] ? via[numbered[before]] : before;
      next[scene] = Math.min(joined, costs[before]) + tolls.step + tolls.obscured * obscurity[scene];
    }
    costs = next;
    sources.push(source);
  }
  return {
    costs,
    to(last) {
      const scenes: number[] = [];
      for (let scene = last; scene !== DEPARTURE; scene = sources[sources.length - scenes.length][scene])
        scenes.push(scene);
      return scenes.reverse();
    },
  };
}
