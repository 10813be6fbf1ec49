// Other ends to an episode on a screen. Some things leave their own course for that of a recorded step that meets the
// goals, where the two courses run together, and never while they may be meeting a thing that keeps to the other.
// A lag is a number of steps before the present.

import type { Frame } from "@elsewise/gym";
import { grouped } from "../../library/grouped.ts";
import type { Library } from "../../library/library.ts";
import type { History } from "../editor.ts";
import { rowsBack } from "../sequence/steps.ts";
import { isSeen, mayMeet, type Motion, motionsOf, type Place, placeIn } from "./motion.ts";
import { type Courses, isHidden, lengthOf, type Plan, plansFor, type Side, sideOf } from "./plans.ts";
import type { Catalogue } from "./rules.ts";
import type { Scene, Track } from "./tracks.ts";

interface Planned {
  rows: number[];
  plan: Plan;
  cost: number;
  /** How unlike the neighbour's the other things are now. */
  doubt: number;
}

/** The most recorded steps that lend their past. */
const MOST_NEIGHBOURS = 800;
/** What each changed step adds to the cost, as a share of the smallest thing's odiff. */
const STEP_SHARE = 0.02;
/** The same for a step in which a thing cannot be seen plainly, since nobody could follow it there. */
const OBSCURED = 8;
/** Plans compete only with those that switch the same things, and within this factor of their cost. */
const COST_BAND = 1.6;
/** Nor do those of up to so many steps compete with longer ones. */
const SHORT_STEPS = 16;
/** A course that has only just been joined leaves little mark on the agent. In pixels of doubt, at one step. */
const HASTE = 20;

export function screenHistories(
  library: Library,
  index: number,
  catalogue: Catalogue,
  frames: Frame[],
  wanted: number[],
): History[][] {
  const motions = motionsOf(library, catalogue);
  const latestFirst = frames.toReversed();
  const scenes = latestFirst.map((frame) => catalogue.sceneOf(frame));
  const own = sideOf(
    motions,
    motions.map(({ sort }) => scenes.map((scene) => placeOf(scene, sort))),
  );
  const ownObscured = motions.map(({ sort }) =>
    scenes.map((scene) => scene.some((track) => track.sort === sort && !catalogue.encounters.has(track.key))),
  );
  const far = library.layout.leaves[index].grid?.width ?? 0;
  const gap = (a: Place, b: Place): number =>
    isSeen(a) && isSeen(b) ? Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) : far * Number(isSeen(a) !== isSeen(b));
  const smallest = Math.min(...motions.map(({ odiff }) => odiff));

  const stride = Math.ceil(wanted.length / MOST_NEIGHBOURS);
  const planned = wanted
    .filter((_, i) => i % stride === 0)
    .flatMap((row): Planned[] => {
      const rows = rowsBack(library, row, frames.length);
      const neighbour = sideOf(motions, coursesIn(motions, rows));
      return [...plansFor(motions, own, neighbour, rows)].map((plan) => {
        const length = lengthOf(plan);
        let [cost, doubt] = [STEP_SHARE * smallest * length, HASTE / length];
        motions.forEach((motion, s) => {
          const [[row], [was]] = [plan[s], own.seen[s]];
          const place = row === undefined ? was : placeIn(motion, row);
          cost += costOf(motion, was, place);
          for (let lag = 0; !motion.track && lag < length; lag++) {
            const lent = plan[s][lag];
            const isObscured = lent === undefined ? ownObscured[s][lag] : motion.obscured[lent];
            if (isObscured || isHidden(lent === undefined ? own : neighbour, s, lag)) cost += OBSCURED * smallest;
          }
          doubt += gap(place, neighbour.seen[s][0]);
        });
        return { rows, plan, cost, doubt };
      });
    });

  const families = grouped(planned, ({ plan, cost }) => {
    const changed = plan.map((way) => (way[0] === undefined ? Number(way.length > 0) : 2));
    return `${Math.round(Math.log(cost) / Math.log(COST_BAND))} ${changed} ${lengthOf(plan) > SHORT_STEPS}`;
  });
  const painted = ({ rows, plan }: Planned): Frame[] | undefined => {
    const neighbour = sideOf(motions, coursesIn(motions, rows));
    const shown: Frame[] = [];
    for (let lag = lengthOf(plan) - 1; lag >= 0; lag--) {
      const lent = plan.map(({ [lag]: row }) =>
        row === undefined ? undefined : catalogue.sceneOf(library.frame(row)),
      );
      const taken = (sceneOf: (s: number) => Scene | undefined, { whole }: Side): Scene =>
        motions.flatMap((motion, s) => (lent[s] ? piecesOf(catalogue, sceneOf(s) ?? [], motion, whole[s][lag]) : []));
      const frame = repainted(
        catalogue,
        latestFirst[lag],
        taken(() => scenes[lag], own),
        taken((s) => lent[s], neighbour),
      );
      // Each thing must look as it did in the frame that it came from.
      const made = catalogue.sceneOf(frame);
      const isKept = ({ sort }: Motion, s: number): boolean =>
        String(placeOf(made, sort)) === String(placeOf(lent[s] ?? scenes[lag], sort));
      if (!motions.every(isKept)) return undefined;
      shown.push(frame);
    }
    return shown;
  };
  return [...families.values()].map((family) =>
    family.sort((a, b) => a.doubt - b.doubt).map((one) => ({ cost: one.cost, frames: () => painted(one) })),
  );
}

function placeOf(scene: Scene, sort: number): Place {
  const things = scene.flatMap((track) => (track.sort === sort && track.things[0]) || []);
  return things.length === 1
    ? [Math.fround(things[0].y), Math.fround(things[0].x)]
    : things.length > 1
      ? [Infinity, Infinity]
      : [NaN, NaN];
}

/** About the odiff between a thing at two places. */
function costOf({ odiff, height, width }: Motion, a: Place, b: Place): number {
  if (!isSeen(a) || !isSeen(b)) return odiff * Number(isSeen(a) !== isSeen(b));
  const overlap = Math.max(0, 1 - Math.abs(a[0] - b[0]) / height) * Math.max(0, 1 - Math.abs(a[1] - b[1]) / width);
  return 2 * odiff * (1 - overlap);
}

function coursesIn(motions: Motion[], rows: number[]): Courses {
  return motions.map((motion) => rows.map((row) => placeIn(motion, row)));
}

/** The thing of a sort or, if it is hidden, whatever has no sort of its own near that place. */
function piecesOf({ isFree }: Catalogue, scene: Scene, motion: Motion, place: Place | undefined): Scene {
  const own = scene.filter(({ sort }) => sort === motion.sort);
  const isNear = ({ things: [thing] }: Track): boolean =>
    thing !== undefined &&
    place !== undefined &&
    mayMeet(motion, place, { ...motion, height: thing.bottom - thing.top + 1, width: thing.right - thing.left + 1 }, [
      thing.y,
      thing.x,
    ]);
  return own.length > 0 ? own : scene.filter((track) => !isFree(track) && isNear(track));
}

function repainted({ screen }: Catalogue, frame: Frame, gone: Scene, come: Scene): Frame {
  const result = frame.slice();
  const [positions] = screen.positions;
  for (const track of [...gone, ...come]) {
    const [thing] = track.things;
    thing?.elements.forEach((element, i) => {
      const value = come.includes(track) ? thing.values[i] : screen.background[positions[element]];
      result[screen.leaf.offset + positions[element]] = value;
    });
  }
  return result;
}
