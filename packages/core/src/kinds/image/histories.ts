// Other ends to an episode on a screen. The play takes a route through recorded scenes, or stays as it was, and the
// sliders that go their own way are steered through it.

import type { Frame } from "@elsewise/gym";
import type { SparseLeaf } from "../../library/frames.ts";
import { grouped } from "../../library/grouped.ts";
import type { Library } from "../../library/library.ts";
import type { History } from "../editor.ts";
import { montageOf, type Shot } from "./montage.ts";
import { footageOf, type Motion, motionsOf, odiffBetween, type Place, type Rail, recordedFootage } from "./motion.ts";
import { type Play, playOf, steeredSorts, wholePlace } from "./play.ts";
import { type Junctions, junctionsOf, routesFrom } from "./routes.ts";
import type { Catalogue } from "./rules.ts";
import { steer, type Waypoint } from "./steering.ts";
import type { Scene } from "./tracks.ts";

interface Recorded extends Junctions {
  motions: Motion[];
  steered: number[];
}

interface Plan {
  /** The recorded scenes that replace the episode's last, oldest first. */
  route(): number[];
  /** Where a steered sort is wanted so many steps before the present, if not where the scene shows it. */
  wanted(sort: number, lag: number): number | undefined;
  cost: number;
  /** Plans compete only with those of their label and about their cost. The most promising goes first. */
  label: string;
  promise: number;
}

/** In units of the smallest thing's odiff. An answer should be short, and show every thing plainly at every step. */
const TOLLS = { step: 0.005, obscured: 0.25, join: 0.02 };
const COST_BAND = 1.4;
/** A route is not worth asking about if its last scene missed the goals by more than this share. */
const NEAR_MISS = 0.3;
/** A steered thing is sent to so many places along its rail, and is there from so many steps ago until so many. */
const STOPS = 6;
const VISITS = [...[1, 2, 6, 16].map((first) => [first, 1]), [4, 3], [12, 5], [0, 0], [8, 0]];
/** It is also nudged, by these shares of its length. */
const NUDGES = [-0.5, -0.25, 0.25, 0.5];

const known = new WeakMap<Catalogue, Recorded>();

export function screenHistories(
  library: Library,
  index: number,
  catalogue: Catalogue,
  frames: Frame[],
  slackOf: (row: number) => number,
): History[][] {
  const recorded = recordedIn(library, catalogue);
  const { motions, steered, play } = recorded;
  const scenes = frames.map((frame) => catalogue.sceneOf(frame));
  const own = playOf(motions, steered, footageOf(catalogue, scenes));
  const { rows } = catalogue.paths;
  const plans = [...routePlans(recorded, own, (scene) => slackOf(rows[scene])), ...visitPlans(recorded, own)];

  const read = new Map<number, Scene>();
  const tracksIn = (scene: number): Scene => {
    const stored = library.cases.frames.leaves[index] as SparseLeaf;
    const tracks = read.get(scene) ?? catalogue.sceneIn(catalogue.screen.pixelsOfRow(stored, rows[scene]));
    read.set(scene, tracks);
    return tracks;
  };
  const owns = scenes.map((tracks, scene): Shot => ({ tracks, play: own, scene }));
  const painted = (plan: Plan): Frame[] | undefined => {
    const lent = plan.route().map((scene): Shot => ({ tracks: tracksIn(scene), play, scene }));
    const shots = [...owns.slice(0, owns.length - lent.length), ...lent];
    const sliders = shots.map((): Scene => []);
    for (const sort of steered) {
      const motion = motions[sort];
      const waypoints = waypointsOf(motion.rail as Rail, sort, shots, plan);
      const way = steer(motion, motion.rail as Rail, waypoints);
      if (!way) return undefined;
      way.forEach((place, i) => {
        const scene = Object.is(place, waypoints[i].shown) ? undefined : motion.rail?.scenes.get(place);
        if (scene !== undefined) sliders[i].push(...tracksIn(scene).filter((track) => track.sort === motion.sort));
      });
    }
    const first = shots.findIndex((shot, i) => shot !== owns[i] || sliders[i].length > 0);
    const shown = [...shots.keys()]
      .slice(first)
      .map((i) => montageOf(catalogue, motions, frames[i], [owns[i], shots[i]], sliders[i]));
    return first >= 0 && shown.every((frame) => frame !== undefined) ? shown : undefined;
  };

  const families = grouped(plans, ({ label, cost }) => `${label} ${Math.round(Math.log(cost) / Math.log(COST_BAND))}`);
  return [...families.values()].map((family) =>
    family.sort((a, b) => b.promise - a.promise).map((plan) => ({ cost: plan.cost, frames: () => painted(plan) })),
  );
}

export function recordedIn(library: Library, catalogue: Catalogue): Recorded {
  let recorded = known.get(catalogue);
  if (!recorded) {
    const footage = recordedFootage(library, catalogue);
    const motions = motionsOf(catalogue, footage);
    const steered = steeredSorts(motions, footage);
    recorded = { motions, steered, ...junctionsOf(playOf(motions, steered, footage)) };
    known.set(catalogue, recorded);
  }
  return recorded;
}

/** Each route ends with the steered things where its last scene has them or, if nothing pins them, where they are. */
function* routePlans(recorded: Recorded, own: Play, slackOf: (scene: number) => number): Generator<Plan> {
  const { motions, steered, play } = recorded;
  const unit = unitOf(motions);
  const tolls = { step: unit * TOLLS.step, obscured: unit * TOLLS.obscured, join: unit * TOLLS.join };
  const routes = routesFrom(recorded, own, tolls);
  const now = motions.map((_, sort) => wholePlace(own, sort, own.previous.length - 1));
  for (const [scene, toll] of routes.costs.entries()) {
    const promise = toll < Infinity ? slackOf(scene) : -Infinity;
    if (!(promise >= -NEAR_MISS)) continue;
    const costs = motions.map((motion, sort) => odiffBetween(motion, now[sort], wholePlace(play, sort, scene)));
    const cost = costs.reduce((a, b) => a + b, toll);
    const route = (): number[] => routes.to(scene);
    yield { route, wanted: () => undefined, cost, label: "lent", promise };

    const free = steered.filter((sort) => !play.pinned[sort][scene] && costs[sort] > 0);
    if (free.length === 0) continue;
    const placeOf = (sort: number): number => now[sort][motions[sort].rail?.axis ?? 0];
    yield {
      route,
      wanted: (sort, lag) => (lag === 0 && free.includes(sort) ? placeOf(sort) : undefined),
      cost: free.reduce((left, sort) => left - costs[sort], cost),
      label: "kept",
      promise,
    };
  }
}

/** The play stays as it was, while one steered thing goes somewhere else for a time. */
function* visitPlans({ motions, steered }: Recorded, own: Play): Generator<Plan> {
  const present = own.previous.length - 1;
  const unit = unitOf(motions);
  for (const sort of steered) {
    const motion = motions[sort];
    const { axis, scenes } = motion.rail as Rail;
    const now = wholePlace(own, sort, present);
    const [low, high] = [Math.min(...scenes.keys()), Math.max(...scenes.keys())];
    const stops = Array.from({ length: STOPS }, (_, i) => low + ((i + 0.5) * (high - low)) / STOPS);
    const nudged = NUDGES.map((share) => now[axis] + share * [motion.height, motion.width][axis]);
    for (const [first, last] of VISITS) {
      const obscured = own.obscurity.subarray(Math.max(0, present - first)).reduce((a, b) => a + b, 0);
      for (const stop of last === 0 ? [...stops, ...nudged] : stops) {
        const moved = last === 0 ? odiffBetween(motion, now, now.with(axis, stop) as Place) : 0;
        const placeAt = (lag: number): number | undefined => (lag < last ? now[axis] : lag <= first ? stop : undefined);
        yield {
          route: () => [],
          wanted: (other, lag) => (other === sort ? placeAt(lag) : undefined),
          cost: moved + unit * (TOLLS.step * (first + 1) + TOLLS.obscured * obscured),
          label: `${sort} from ${first} to ${last}`,
          promise: Math.abs(stop - now[axis]),
        };
      }
    }
  }
}

function waypointsOf({ axis }: Rail, sort: number, shots: Shot[], plan: Plan): Waypoint[] {
  return shots.map(({ play, scene }, i) => {
    const lag = shots.length - 1 - i;
    const [shown, came] = [scene, play.previous[scene]].map((at) => wholePlace(play, sort, at)[axis]);
    const wanted = plan.wanted(sort, lag) ?? shown;
    return { shown, came, wanted, pinned: play.pinned[sort][scene] === 1 };
  });
}

function unitOf(motions: Motion[]): number {
  return Math.min(...motions.map(({ odiff }) => odiff));
}
