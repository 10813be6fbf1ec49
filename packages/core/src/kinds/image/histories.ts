// Other ends to an episode on a screen. Some things leave their own course for that of a recorded step that meets the
// goals, where the two courses run together, and never while they may be meeting a thing that keeps to the other.
// A lag is a number of steps before the present.

import type { Frame } from "@elsewise/gym";
import { grouped } from "../../library/grouped.ts";
import type { Library } from "../../library/library.ts";
import type { History } from "../editor.ts";
import { rowsBack } from "../sequence/steps.ts";
import { canSwitch, isSeen, mayMeet, type Motion, motionsOf, type Place, placeIn, withHidden } from "./motion.ts";
import type { Catalogue } from "./rules.ts";
import type { Scene, Track } from "./tracks.ts";

/** By sort, and then by lag. */
type Courses = Place[][];

/** By sort: it follows the donor from the lag `first` to the lag `last`. Nothing if it keeps to its own course. */
type Plan = ({ first: number; last: number } | undefined)[];

interface Planned {
  rows: number[];
  plan: Plan;
  cost: number;
  /** How unlike the donor's the other things are now. */
  doubt: number;
}

/** The most recorded steps that lend their past, and the most sorts that are switched in every combination. */
const [MOST_DONORS, MOST_SORTS] = [1500, 4];
/** What each changed step adds to the cost, as a share of the smallest thing's odiff. */
const STEP_SHARE = 0.02;
/** Plans compete only with those that switch the same things, and within this factor of their cost. */
const COST_BAND = 1.6;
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
  const own = motions.map(({ sort }) => scenes.map((scene) => placeOf(scene, sort)));
  const far = library.layout.leaves[index].grid?.width ?? 0;
  const gap = (a: Place, b: Place): number =>
    isSeen(a) && isSeen(b) ? Math.abs(a[0] - b[0]) + Math.abs(a[1] - b[1]) : far * Number(isSeen(a) !== isSeen(b));
  const smallest = Math.min(...motions.map(({ odiff }) => odiff));

  const stride = Math.ceil(wanted.length / MOST_DONORS);
  const planned = wanted
    .filter((_, i) => i % stride === 0)
    .flatMap((row): Planned[] => {
      const rows = rowsBack(library, row, frames.length);
      const donor = coursesIn(motions, rows);
      return [...plansFor(motions, own, donor)].map((plan) => {
        const length = 1 + Math.max(...plan.map((span) => span?.first ?? 0));
        let [cost, doubt] = [STEP_SHARE * smallest * length, HASTE / length];
        motions.forEach((motion, s) => {
          if (plan[s]?.last === 0) cost += costOf(motion, own[s][0], donor[s][0]);
          else doubt += gap(own[s][0], donor[s][0]);
        });
        return { rows, plan, cost, doubt };
      });
    });

  const families = grouped(planned, ({ plan, cost }) => {
    const switched = plan.reduce((bits, span) => 2 * bits + Number(span?.last === 0), 0);
    return Math.round(Math.log(cost) / Math.log(COST_BAND)) * 2 ** motions.length + switched;
  });
  const ownWhole = wholeOf(motions, own);
  const painted = ({ rows, plan }: Planned): Frame[] | undefined => {
    const donorWhole = wholeOf(motions, coursesIn(motions, rows));
    const shown: Frame[] = [];
    for (let lag = Math.max(...plan.map((span) => span?.first ?? 0)); lag >= 0; lag--) {
      const lent = catalogue.sceneOf(library.frame(rows[lag]));
      const taken = (scene: Scene, courses: Courses): Scene =>
        motions.flatMap((motion, s) => (follows(plan, s, lag) ? piecesOf(catalogue, scene, motion, courses[s][lag]) : []));
      const frame = repainted(catalogue, latestFirst[lag], taken(scenes[lag], ownWhole), taken(lent, donorWhole));
      // Each thing must look as it did in the frame that it came from.
      const made = catalogue.sceneOf(frame);
      const isKept = ({ sort }: Motion, s: number): boolean =>
        String(placeOf(made, sort)) === String(placeOf(follows(plan, s, lag) ? lent : scenes[lag], sort));
      if (!motions.every(isKept)) return undefined;
      shown.push(frame);
    }
    return shown;
  };
  return [...families.values()].map((family) =>
    family.sort((a, b) => a.doubt - b.doubt).map((one) => ({ cost: one.cost, frames: () => painted(one) })),
  );
}

/** For each set of sorts: the shortest plan that switches them, and the same with one of them switching back. */
function* plansFor(motions: Motion[], own: Courses, donor: Courses): Generator<Plan> {
  const lags = [...donor[0].keys()];
  const joins = motions.map((motion, s) => lags.filter((lag) => canSwitch(motion, own[s], donor[s], lag)));
  const [ownWhole, donorWhole] = [own, donor].map((courses) => wholeOf(motions, courses));
  const clashIn = (plan: Plan): { lag: number; kept: number } | undefined => {
    for (let lag = 1 + Math.max(...plan.map((span) => span?.first ?? 0)); lag >= 0; lag--) {
      for (const [s, one] of motions.entries()) {
        if (!follows(plan, s, lag) && plan[s]?.first !== lag - 1 && plan[s]?.last !== lag + 1) continue;
        if (own[s][lag][0] === Infinity || donor[s][lag][0] === Infinity) return { lag, kept: s };
        for (const [kept, other] of motions.entries()) {
          if (kept === s || (follows(plan, s, lag) && follows(plan, kept, lag))) continue;
          const meets = (a: Courses, b: Courses): boolean => mayMeet(one, a[s][lag], other, b[kept][lag]);
          if (meets(ownWhole, ownWhole) || meets(donorWhole, donorWhole) || meets(donorWhole, ownWhole)) return { lag, kept };
        }
      }
    }
    return undefined;
  };

  for (let set = 1; set < 2 ** Math.min(MOST_SORTS, motions.length); set++) {
    const isIn = (s: number): boolean => s < MOST_SORTS && ((set >> s) & 1) === 1;
    if (joins.some((own, s) => isIn(s) && own.length === 0)) continue;
    const plan: Plan = joins.map(([first], s) => (isIn(s) ? { first, last: 0 } : undefined));
    let clash = clashIn(plan);
    // A thing that is met must have switched before that.
    for (; clash; clash = clashIn(plan)) {
      const { lag, kept } = clash;
      const span = plan[kept];
      const first = span && joins[kept].find((join) => join >= lag && join > span.first);
      if (first === undefined) break;
      plan[kept] = { first, last: 0 };
    }
    if (clash) continue;
    yield plan;
    for (const [s, span] of plan.entries()) {
      if (!span || plan.every((other) => !other || other === span)) continue;
      const back = lags.slice(0, span.first).find((lag) => canSwitch(motions[s], donor[s], own[s], lag));
      const returning = plan.with(s, { ...span, last: (back ?? 0) + 1 });
      if (back !== undefined && !clashIn(returning)) yield returning;
    }
  }
}

function follows(plan: Plan, s: number, lag: number): boolean {
  const span = plan[s];
  return span !== undefined && lag <= span.first && lag >= span.last;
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

function wholeOf(motions: Motion[], courses: Courses): Courses {
  return motions.map((motion, s) => withHidden(motion, courses[s]));
}

/** The thing of a sort or, if it is hidden, whatever has no sort of its own near that place. */
function piecesOf({ isFree }: Catalogue, scene: Scene, motion: Motion, place: Place): Scene {
  const own = scene.filter(({ sort }) => sort === motion.sort);
  const isNear = ({ things: [thing] }: Track): boolean =>
    thing !== undefined && mayMeet(motion, place, { ...motion, height: thing.bottom - thing.top + 1, width: thing.right - thing.left + 1 }, [thing.y, thing.x]);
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
