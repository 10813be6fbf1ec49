// Edits of the elements outside grids.
//
// What is possible is a union of balls: within `reach` of a recorded frame. So the nearest possible point that a
// recorded frame vouches for is that frame, moved `reach` back towards the origin.

import { type Frame, locate } from "@elsewise/gym";
import { amend, Canvas, type Edit, NO_EDIT } from "../../library/edit.ts";
import type { Editor, EditorContext, Emit } from "../editor.ts";
import { hasWithin, nearestByVector } from "./neighbours.ts";
import type { Unit } from "./units.ts";

export const VECTOR_SETTINGS = {
  /** Step lengths tried for each unit when growing. More finds a nearer first answer, for more screening. */
  lengths: 8,
  /** Each of those is this share of the one before. Lower reaches smaller changes, with wider gaps between them. */
  lengthRatio: 0.66,
  /** Ways from a recorded frame back towards the origin. More finds sparser answers, for more screening. */
  waysBack: 3,
  /** Recorded frames near an answer that are tried as its new anchor. Each costs a share of a k-d tree search. */
  anchors: 3,
  /** Amounts tried when shrinking each change. More lands nearer to the goal's edge, for more screening. */
  cuts: 5,
  /** Tries at giving up some of one change for another. More escapes poor first answers, for more screening. */
  trades: 16,
  /** Changed units that one round shrinks. It bounds a round's work on wide vectors, which then need more rounds. */
  units: 12,
};

export type VectorSettings = typeof VECTOR_SETTINGS;

/** Aiming a little inside the reach leaves room for rounding. */
const INSIDE = 0.998;

export function vectorEditor(
  context: EditorContext,
  settings: VectorSettings,
  allUnits: Unit[],
  recordedReach: number,
): Editor {
  const { library, origin, random, isFree } = context;
  const canvas = new Canvas(origin);
  const scratch = origin.slice();
  const units = allUnits.filter(({ elements }) =>
    elements.some(({ position, low, high }) => low < high && isFree(position)),
  );
  const fixed = allUnits.filter((unit) => !units.includes(unit));
  const homes = units.map((unit) => unit.read(origin));
  // An origin that is itself far from the recording may be edited into something as far.
  const reach = hasWithin(library, origin, recordedReach)
    ? recordedReach
    : nearestByVector(library, origin, 1)[0].distance;

  const set = (edit: Edit, u: number, values: number[]): Edit => amend(origin, edit, units[u].positions, values);
  const between = (u: number, from: number[], to: number[], share: number): number[] =>
    units[u].between(from, to, share, origin, isFree);
  const valuesIn = (frame: Frame): number[][] => units.map((unit) => unit.read(frame));
  const touchedIn = (frame: Frame): Unit[] =>
    allUnits.filter(({ positions }) => positions.some((position) => frame[position] !== origin[position]));
  const recorded = (u: number): number[] => units[u].read(library.frame(random.integer(library.count), scratch));

  /** Unit `u` moved about `length` from `from`: up or down if it is one number, else towards a recorded value. */
  function moved(u: number, from: number[], length: number, up: boolean): number[] {
    const { elements, gradual } = units[u];
    if (elements.length === 1 && gradual)
      return units[u].settle([from[0] + (up ? length : -length) * elements[0].width], origin, isFree);
    if (elements.length === 1) return [random.pick(elements[0].levels ?? from)];
    const to = recorded(u);
    return gradual ? between(u, from, to, Math.min(1, length / (units[u].distance(from, to) || 1))) : to;
  }

  /** Returns units to the origin, the small changes mostly first, until `budget` of odiff is spent. */
  function wayBack(base: Edit, values: number[][], budget: number, disorder: number): Edit {
    const lengths = values.map((value, u) => units[u].distance(homes[u], value));
    const keys = lengths.map((length) => length * Math.exp(disorder * (random.uniform() - 0.5)));
    let edit = base;
    for (const u of [...units.keys()].sort((a, b) => keys[a] - keys[b])) {
      const undone = lengths[u] <= budget ? 1 : units[u].gradual ? budget / lengths[u] : 0;
      budget -= undone * lengths[u];
      edit = set(edit, u, undone === 1 ? homes[u] : between(u, values[u], homes[u], undone));
    }
    return edit;
  }

  function waysBack(base: Edit, frame: Frame, emit: Emit): void {
    const values = valuesIn(frame);
    const left = fixed.reduce(
      (rest, unit) => rest - unit.distance(unit.read(origin), unit.read(frame)),
      INSIDE * reach,
    );
    for (let way = 0; way < settings.waysBack; way++)
      emit(wayBack(base, values, Math.max(0, left) * (way % 3 === 2 ? random.uniform() : 1), way === 0 ? 0 : 10));
  }

  return {
    reach: recordedReach,

    grow(base, room, limit, emit) {
      const values = valuesIn(canvas.show(base));
      const tries = Math.max(1, Math.min(settings.lengths, Math.floor(limit / 2 / units.length)));
      const top = Math.min(room, 1.5);
      for (const u of random.shuffle([...units.keys()]).slice(0, Math.ceil(limit / 2))) {
        const { gradual, elements } = units[u];
        if (!gradual && elements.length === 1) {
          for (const level of random.shuffle([...(elements[0].levels ?? [])]).slice(0, 4 * tries))
            emit(set(base, u, [level]));
          continue;
        }
        for (let i = 0; i < 2 * tries; i++) {
          const length = top * settings.lengthRatio ** ((((i >> 1) + random.uniform()) * settings.lengths) / tries);
          emit(set(base, u, moved(u, values[u], length, i % 2 === 0)));
        }
      }
    },

    shrink(edit, spare, emit) {
      const frame = canvas.show(edit);
      const values = valuesIn(frame);
      const lengths = values.map((value, u) => units[u].distance(homes[u], value));
      const changed = random.shuffle([...units.keys()].filter((u) => lengths[u] > 0));
      if (changed.length === 0) return;
      const total = lengths.reduce((a, b) => a + b);
      const back = (from: Edit, u: number, share: number): Edit =>
        set(from, u, share >= 1 ? homes[u] : between(u, values[u], homes[u], share));
      const fraction = (i: number): number => 0.4 ** (i + random.uniform());

      // If the outcome were linear, `spare` of the whole edit could go. One share is far larger, in case it is not.
      const shares = [
        fraction(0),
        ...Array.from({ length: settings.cuts }, (_, i) => (1.5 * spare * (i + random.uniform())) / settings.cuts),
      ];
      for (const u of changed.slice(0, settings.units)) {
        emit(back(edit, u, 1));
        for (const share of units[u].gradual ? shares : []) emit(back(edit, u, (share * total) / lengths[u]));
      }
      for (const share of changed.length > 1 ? shares : []) {
        emit(changed.reduce((from, u) => back(from, u, share), edit));
        if (changed.length > 4) emit(wayBack(edit, values, share * total, 3));
      }
      for (let i = 0; i < settings.trades && units.length > 1; i++) {
        const u = random.pick(changed);
        const v = changed.length > 1 && i % 4 > 0 ? random.pick(changed) : random.integer(units.length);
        const share = i % 2 === 0 ? 1 : fraction(random.integer(3));
        const length = share * lengths[u] * (share === 1 ? 1.3 : 0.9) * random.uniform();
        if (u === v) continue;
        const further = lengths[v] > 0 && units[v].gradual;
        const value = further
          ? between(v, homes[v], values[v], 1 + length / lengths[v])
          : moved(v, values[v], length, random.uniform() < 0.5);
        emit(set(back(edit, u, share), v, value));
      }
      for (const { row } of nearestByVector(library, frame, settings.anchors))
        waysBack(edit, library.frame(row, scratch), emit);
    },

    borrow: (source, emit) => waysBack(NO_EDIT, source, emit),

    repair(rough) {
      const edit = touchedIn(canvas.show(rough)).reduce(
        (from, unit) => amend(origin, from, unit.positions, unit.settle(unit.read(canvas.show(rough)), origin, isFree)),
        rough,
      );
      const [{ row, distance }] = nearestByVector(library, canvas.show(edit), 1);
      if (distance <= reach) return edit;
      // Back within reach of the nearest recorded frame: by the units that are changed anyway, if they are enough.
      const [values, anchor] = [valuesIn(canvas.show(edit)), valuesIn(library.frame(row, scratch))];
      const gaps = values.map((value, u) => units[u].distance(value, anchor[u]));
      const isChanged = (u: number): boolean => units[u].distance(homes[u], values[u]) > 0;
      let [pulled, excess] = [edit, distance - INSIDE * reach];
      for (const u of random.shuffle([...units.keys()]).sort((a, b) => Number(isChanged(b)) - Number(isChanged(a)))) {
        if (excess <= 0) break;
        const value = between(u, values[u], anchor[u], units[u].gradual ? Math.min(1, excess / gaps[u]) : 1);
        excess -= gaps[u] - units[u].distance(value, anchor[u]) + 1e-6;
        pulled = set(pulled, u, value);
      }
      return pulled;
    },

    pieces: ({ at }) =>
      at.filter((position) => !locate(library.layout, position).leaf.grid).map((position) => [position]),

    isPossible(edit) {
      const frame = canvas.show(edit);
      const touched = touchedIn(frame);
      if (touched.length === 0) return true;
      return touched.every((unit) => unit.holds(unit.read(frame))) && hasWithin(library, frame, reach);
    },
  };
}
