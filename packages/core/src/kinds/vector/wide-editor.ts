// Edits of a wide vector. Only leaders are edited, and every follower moves with them.
//
// Where the followers are hard to predict, little but the line to a recorded frame is sure, and that only near its ends.

import { type Frame, locate } from "@elsewise/gym";
import { amend, Canvas, distanceOf, type Edit, editBetween, NO_EDIT, only } from "../../library/edit.ts";
import type { Editor, EditorContext, Emit } from "../editor.ts";
import type { Dependence } from "./dependence.ts";
import type { Element } from "./elements.ts";
import { type Anchor, Followers } from "./followers.ts";
import { movesOf } from "./moves.ts";
import { nearestByVector, vectorSearch } from "./neighbours.ts";
import type { VectorSettings } from "./settings.ts";
import type { Unit } from "./units.ts";
import { INSIDE, rowWithin, type Vicinity } from "./vicinity.ts";

export interface WideVector {
  elements: Element[];
  units: Unit[];
  /** The last is that of whole vectors. */
  vicinities: Vicinity[];
  dependence: Dependence;
}

/** A follower may be this share of its range from where its leaders put it, as rounding may leave it. */
const ROUNDING = 2e-3;
/** The followers are known precisely if a leader may move alone by this share of its range. */
const PRECISE_STEP = 0.3;

export function wideEditor(context: EditorContext, settings: VectorSettings, wide: WideVector): Editor {
  const { library, origin, random, isFree } = context;
  const { elements, dependence } = wide;
  const canvas = new Canvas(origin);
  const followers = new Followers(dependence, elements, origin);
  const vicinities = wide.vicinities.map((vicinity) => vicinity.around(origin));
  const isOwn = (position: number): boolean => !locate(library.layout, position).leaf.grid;

  const [following, tying] = [followers.positions, dependence.tied.map((i) => elements[i].position)].map(
    (positions) => new Set(positions),
  );
  const leading = wide.units.filter(({ positions }) => !following.has(positions[0]));
  const isTied = ({ positions }: Unit): boolean => positions.some((position) => tying.has(position));
  const tiedUnits = leading.filter(isTied);
  const tiedPositions = tiedUnits.flatMap(({ positions }) => positions).sort((a, b) => a - b);
  const tied = movesOf(context, settings, tiedUnits);
  const loose = movesOf(
    context,
    settings,
    leading.filter((unit) => !isTied(unit)),
  );
  /** Edits whose followers are known to be in place. */
  const complete = new WeakSet<Edit>([NO_EDIT]);
  const sureStep = followers.sureStep();
  const isPrecise = sureStep >= PRECISE_STEP;
  let borrowed = false;
  /** The odiff of the nearest edit that is known to work. */
  let toBeat = Infinity;

  function completed(edit: Edit): Edit | undefined {
    const values = followers.valuesFor(canvas.show(edit), isFree);
    const result = values && amend(origin, edit, followers.positions, values);
    if (result) complete.add(result);
    return result;
  }

  /** For edits of tied leaders. */
  const completing =
    (emit: Emit): Emit =>
    (edit) => {
      const result = completed(edit);
      if (result) emit(result);
    };

  /** For edits of `base` that leave its tied leaders, and so its followers, as they are. */
  const keeping =
    (base: Edit, emit: Emit): Emit =>
    (edit) => {
      if (complete.has(base)) complete.add(edit);
      emit(edit);
    };

  function anchorAt(row: number): Anchor {
    const frame = library.frame(row);
    for (const vicinity of vicinities) vicinity.remember(frame);
    return followers.anchorAt(frame);
  }

  /** `base` with its tied leaders at a share of the line from the origin to a frame. */
  function onLine(base: Edit, frame: Frame, share: number): Edit {
    const moved = origin.slice();
    for (const unit of tiedUnits) {
      const values = unit.between(unit.read(origin), unit.read(frame), share, origin, isFree);
      unit.positions.forEach((position, i) => isFree(position) && (moved[position] = values[i]));
    }
    return amend(
      origin,
      base,
      tiedPositions,
      tiedPositions.map((position) => moved[position]),
    );
  }

  /** `base` with the frame's loose leaders, less some odiff of their changes. */
  const withLoose = (base: Edit, frame: Frame, undone: number): Edit =>
    loose.wayBack(base, frame, [loose.budgetFrom(frame, undone)], 0);

  return {
    // Otherwise most of the reach is in doubt, and looking for frames that only nearly meet the goals is wasted time.
    reach: isPrecise ? wide.vicinities.at(-1)?.reach : undefined,

    grow(base, room, limit, emit, leads) {
      if (isPrecise || base.at.length <= settings.units)
        tied.grow(base, Math.min(room, sureStep), limit / 3, completing(emit), leads);
      loose.grow(base, room, limit / 6, keeping(base, emit), leads);
    },

    shrink(edit, spare, emit) {
      if (!edit.at.some(isOwn)) return;
      toBeat = Math.min(toBeat, distanceOf(library.metric, origin, edit));
      const frame = canvas.show(edit).slice();
      const { anchor, share } = followers.placeOf(frame);
      const sure = followers.sureShare(anchor);
      const nearest = sure < 0.5 && share > 0.5 ? (1 - sure) / share : 0;
      const kept = Array.from(
        { length: settings.cuts },
        (_, i) => 1 - (1.5 * spare * (i + random.uniform())) / settings.cuts,
      );
      for (const part of new Set(kept.map((value) => Math.max(nearest, value))))
        if (part < 0.999) completing(emit)(onLine(edit, frame, part));
      // Where moves are in doubt, undoing one of many leaders leaves the line, and next to none of those edits is sure.
      const few = edit.at.filter((position) => tying.has(position)).length <= settings.units;
      if (few || isPrecise) tied.shrink(edit, spare, completing(emit));
      keeping(edit, emit)(withLoose(edit, frame, Infinity));
      loose.shrink(edit, spare, keeping(edit, emit));
    },

    borrow(source, emit) {
      const row = rowWithin(vectorSearch(library), source, 0);
      if (row === undefined) return;
      borrowed = true;
      const sure = followers.sureShare(anchorAt(row));
      const bound = only(editBetween(origin, source), (position) => following.has(position) || tying.has(position));
      const length = distanceOf(library.metric, origin, bound);
      for (const share of sure < 0.5 ? [sure, 1 - sure, 1] : [0.25, 0.5, 0.75, 1]) {
        if (share * length > toBeat) break;
        const edit = completed(onLine(NO_EDIT, source, share));
        if (edit) [edit, withLoose(edit, source, 0)].forEach(keeping(edit, emit));
      }
      const budgets = vicinities.map(({ reach, covers }) => tied.budgetFrom(source, INSIDE * reach, covers));
      for (let way = 0; way < settings.waysBack && isPrecise; way++)
        completing(emit)(tied.wayBack(NO_EDIT, source, budgets, way === 0 ? 0 : 10));
    },

    repair(rough) {
      if (!rough.at.some(isOwn)) return rough;
      const edit = loose.settle(tied.settle(rough));
      const asItIs = completed(edit);
      if (asItIs && vicinities.every((vicinity) => vicinity.holds(canvas.show(asItIs)))) return asItIs;
      // Else the nearest sure point on the line to a recorded frame. A search for one is slow, so a known one is preferred.
      const frame = canvas.show(edit).slice();
      if (!borrowed) anchorAt(nearestByVector(library, frame, 1)[0].row);
      const { anchor, share } = followers.placeOf(frame);
      const sure = followers.sureShare(anchor);
      const nearest = share < 0.5 ? Math.min(share, sure) : Math.max(share, 1 - sure);
      return completed(onLine(edit, anchor.frame, nearest)) ?? edit;
    },

    leaders: (edit) => followers.leadersIn(canvas.show(edit)),

    pieces(edit) {
      const leaders = followers.leadersIn(canvas.show(edit));
      const pieces = new Map(edit.at.filter((at) => isOwn(at) && !leaders.has(at)).map((at) => [at, [at]]));
      for (const [follower, leader] of leaders) pieces.get(leader)?.push(follower);
      return [...pieces.values()];
    },

    isPossible(edit) {
      if (!edit.at.some(isOwn)) return true;
      const frame = canvas.show(edit);
      const inPlace = (value: number, rank: number): boolean =>
        Math.abs(value - frame[followers.positions[rank]]) <= ROUNDING * elements[dependence.followers[rank]].width;
      return (
        (complete.has(edit) || (followers.valuesFor(frame, isFree)?.every(inPlace) ?? false)) &&
        tied.hold(frame) &&
        loose.hold(frame) &&
        vicinities.every((vicinity) => vicinity.holds(frame))
      );
    },
  };
}
