// Ways to change some units of a vector, whether or not the result is near anything recorded.

import type { Frame } from "@elsewise/gym";
import { amend, Canvas, type Edit } from "../../library/edit.ts";
import type { Editor, EditorContext } from "../editor.ts";
import type { VectorSettings } from "./settings.ts";
import { NEGLIGIBLE, type Unit } from "./units.ts";

/** The odiff that some units may move, between them. */
export interface Budget {
  covers(unit: Unit): boolean;
  left: number;
}

export interface Moves extends Pick<Editor, "grow" | "shrink"> {
  /** What is left of a reach around the frame once the units that cannot change have used theirs. */
  budgetFrom(frame: Frame, reach: number, covers?: Budget["covers"]): Budget;
  /** `base` with the frame's units, returned to the origin, the small changes mostly first, until the budgets are spent. */
  wayBack(base: Edit, frame: Frame, budgets: Budget[], disorder: number): Edit;
  /** Moves the edit towards a frame by the budget: with the units that are changed anyway, if they are enough. */
  pull(edit: Edit, frame: Frame, budget: Budget): Edit;
  /** Gives each changed unit values that it can take. */
  settle(edit: Edit): Edit;
  /** Whether each changed unit obeys its relations. */
  hold(frame: Frame): boolean;
}

export const everyUnit = (): boolean => true;

export function movesOf(context: EditorContext, settings: VectorSettings, allUnits: Unit[]): Moves {
  const { library, origin, random, isFree } = context;
  const canvas = new Canvas(origin);
  const scratch = origin.slice();
  const canChange = ({ elements }: Unit): boolean =>
    elements.some(({ position, low, high }) => low < high && isFree(position));
  const units = allUnits.filter(canChange);
  const fixed = allUnits.filter((unit) => !canChange(unit));
  const homes = units.map((unit) => unit.read(origin));

  const set = (edit: Edit, u: number, values: number[]): Edit => amend(origin, edit, units[u].positions, values);
  const slots = units.flatMap(({ positions }, u) => positions.map((position, i) => ({ position, u, i })));
  slots.sort((a, b) => a.position - b.position);
  const slotPositions = slots.map(({ position }) => position);
  const [written, writes] = [new Canvas(origin), new Float64Array(slots.length)];
  /** As `set` for each unit that has values here, at the cost of one. */
  const setAll = (edit: Edit, values: (number[] | undefined)[]): Edit => {
    const frame = written.show(edit);
    for (let k = 0; k < slots.length; k++) {
      const { position, u, i } = slots[k];
      writes[k] = values[u]?.[i] ?? frame[position];
    }
    return amend(origin, edit, slotPositions, writes);
  };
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

  const [lengths, keys] = [new Float64Array(units.length), new Float64Array(units.length)];
  const order = [...units.keys()];
  const byKey = (a: number, b: number): number => keys[a] - keys[b];

  function wayBack(base: Edit, values: number[][], budgets: Budget[], disorder: number): Edit {
    for (let u = 0; u < units.length; u++) {
      lengths[u] = units[u].distance(homes[u], values[u]);
      keys[u] = lengths[u] * Math.exp(disorder * (random.uniform() - 0.5));
    }
    const left = budgets.map((budget) => Math.max(0, budget.left));
    const returned = values.slice();
    for (const u of order.sort(byKey)) {
      let budget = Infinity;
      for (let i = 0; i < budgets.length; i++) if (budgets[i].covers(units[u])) budget = Math.min(budget, left[i]);
      const affordable = units[u].gradual ? budget / lengths[u] : 0;
      const undone = lengths[u] <= budget ? 1 : affordable;
      if (undone < NEGLIGIBLE) continue;
      for (let i = 0; i < budgets.length; i++) if (budgets[i].covers(units[u])) left[i] -= undone * lengths[u];
      returned[u] = undone === 1 ? homes[u] : between(u, values[u], homes[u], undone);
    }
    return setAll(base, returned);
  }

  return {
    grow(base, room, limit, emit, leads) {
      const values = valuesIn(canvas.show(base));
      const most = leads ? limit : Math.min(limit, Math.max(settings.firstGrowths, 4 * units.length));
      const tries = Math.max(1, Math.min(settings.lengths, Math.floor(most / (leads?.length ?? 2 * units.length))));
      const top = Math.min(room, 1.5);
      for (const u of random.shuffle([...units.keys()]).slice(0, Math.ceil(limit / 2))) {
        const { gradual, elements, positions } = units[u];
        if (!gradual && elements.length === 1) {
          for (const level of random.shuffle([...(elements[0].levels ?? [])]).slice(0, 4 * tries))
            emit(set(base, u, [level]));
          continue;
        }
        const ways = leads?.filter(({ position }) => positions.includes(position)).map(({ isUp }) => isUp);
        for (const isUp of ways ?? [true, false]) {
          for (let i = 0; i < tries; i++) {
            const length = top * settings.lengthRatio ** (((i + random.uniform()) * settings.lengths) / tries);
            emit(set(base, u, moved(u, values[u], length, isUp)));
          }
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
      const undone = (u: number, share: number): number[] =>
        share >= 1 ? homes[u] : between(u, values[u], homes[u], share);
      const back = (from: Edit, u: number, share: number): Edit => set(from, u, undone(u, share));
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
        emit(
          setAll(
            edit,
            lengths.map((length, u) => (length > 0 ? undone(u, share) : undefined)),
          ),
        );
        if (changed.length > 4) emit(wayBack(edit, values, [{ covers: everyUnit, left: share * total }], 3));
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
    },

    budgetFrom: (frame, reach, covers = everyUnit) => ({
      covers,
      left: fixed
        .filter(covers)
        .reduce((rest, unit) => rest - unit.distance(unit.read(origin), unit.read(frame)), reach),
    }),

    wayBack(base, frame, budgets, disorder) {
      // The frame may be a decoded one, whose values lie between those that can occur.
      const values = units.map((unit) => unit.settle(unit.read(frame), origin, isFree));
      return wayBack(base, values, budgets, disorder);
    },

    pull(edit, frame, { covers, left }) {
      const [values, anchor] = [valuesIn(canvas.show(edit)), valuesIn(frame)];
      const gaps = values.map((value, u) => units[u].distance(value, anchor[u]));
      const isChanged = (u: number): boolean => units[u].distance(homes[u], values[u]) > 0;
      const pulled: number[][] = [];
      for (const u of random.shuffle([...units.keys()]).sort((a, b) => Number(isChanged(b)) - Number(isChanged(a)))) {
        if (left <= 0) break;
        if (!covers(units[u])) continue;
        const value = between(u, values[u], anchor[u], units[u].gradual ? Math.min(1, left / gaps[u]) : 1);
        left -= gaps[u] - units[u].distance(value, anchor[u]) + 1e-6;
        pulled[u] = value;
      }
      return setAll(edit, pulled);
    },

    settle(rough) {
      const frame = canvas.show(rough);
      return touchedIn(frame).reduce(
        (from, unit) => amend(origin, from, unit.positions, unit.settle(unit.read(frame), origin, isFree)),
        rough,
      );
    },

    hold: (frame) => touchedIn(frame).every((unit) => unit.holds(unit.read(frame))),
  };
}
