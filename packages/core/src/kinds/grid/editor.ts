// Edits of a sparse grid, in whole things: one vanishes, appears, moves, turns into another or changes its amounts.

import type { Frame } from "@elsewise/gym";
import { type Atom, partsOf, subsetsOf, touching } from "./atoms.ts";
import type { Board, Thing } from "./board.ts";
import { amend, Canvas, distanceOf, type Edit, NO_EDIT, only } from "../../library/edit.ts";
import type { Editor, EditorContext, Emit } from "../editor.ts";
import { gridCheck, type GridRules } from "./rules.ts";
import { snap } from "../../library/profile.ts";

export const GRID_SETTINGS = {
  /** Recorded frames that things to add are taken from. More finds rarer things, and slows a search's start. */
  examples: 12,
  /** Amounts tried for each thing. More lands nearer to the goal's edge, for more screening. */
  amounts: 4,
  /** Random sets of changes that are kept or undone together. More takes larger strides, for more screening. */
  subsets: 24,
  /** The most things that a round undoes one by one. More are undone in large parts, which is coarser and much quicker. */
  things: 64,
  /** On a grid too large to try every cell, things go mostly within this many cells of where their like have stood. */
  nearCells: 4,
  /** On a dense grid: the nearest distinct frames that lend their cells. More finds rarer edits, for more screening. */
  nearFrames: 64,
};

export type GridSettings = typeof GRID_SETTINGS;

export function gridEditor(
  { library, origin, random }: EditorContext,
  settings: GridSettings,
  board: Board,
  rules: GridRules,
): Editor {
  const { leaf, grid } = board;
  const canvas = new Canvas(origin);
  const obeysRules = gridCheck(board, rules, origin);
  const owns = (position: number): boolean => position >= leaf.offset && position < leaf.offset + leaf.size;
  const thingsIn = (frame: Frame): Thing[] =>
    board
      .things(frame, rules.varying, rules.single)
      .filter(({ cells, layers }) =>
        cells.some((cell) => layers.some((layer) => rules.varies[board.position(cell, layer) - leaf.offset])),
      );
  const keyOf = ({ cells, shape, values }: Thing): string => `${cells[0]} ${shape} ${values}`;
  const originals = new Map(thingsIn(origin).map((thing) => [keyOf(thing), thing]));
  const shapes = new Set([...rules.shapes, ...[...originals.values()].map(({ shape }) => shape)]);
  let examples: Thing[] | undefined;

  /** `base` with things taken off the grid, and then others put on it. Nothing if their cells are not free. */
  function applied(base: Edit, atoms: Atom[]): Edit | undefined {
    const frame = canvas.show(base);
    const writes = new Map<number, number>();
    for (const { thing, added } of atoms) {
      let next = 0;
      for (const cell of thing.cells) {
        for (const layer of thing.layers) {
          const position = board.position(cell, layer);
          const empty = board.empty(layer);
          const value = added ? thing.values[next++] : empty;
          const now = writes.get(position) ?? frame[position];
          if (added && now !== empty) return undefined;
          // A thing is empty in most of its layers.
          if (value !== now) writes.set(position, value);
        }
      }
    }
    const at = [...writes.keys()].sort((a, b) => a - b);
    return amend(
      origin,
      base,
      at,
      at.map((position) => writes.get(position) ?? 0),
    );
  }

  function withAtoms(base: Edit, atoms: Atom[], emit: Emit): void {
    const edit = applied(base, atoms);
    if (edit && obeysRules(edit)) emit(edit);
  }

  function atomsOf(frame: Frame): Atom[] {
    const things = new Map(thingsIn(frame).map((thing) => [keyOf(thing), thing]));
    const missing = (from: typeof things, to: typeof things, added: boolean): Atom[] =>
      [...from].filter(([key]) => !to.has(key)).map(([, thing]) => ({ thing, added }));
    return [...missing(originals, things, false), ...missing(things, originals, true)];
  }

  const isBusy = (atoms: Atom[]): boolean => atoms.length > settings.things;
  const choicesOf = (atoms: Atom[]): Atom[][] =>
    isBusy(atoms) ? partsOf(atoms, random) : subsetsOf(atoms, settings.subsets, random);

  /** The thing with each amount passed through `change`. */
  function altered(thing: Thing, change: (value: number, layer: number, index: number) => number): Thing {
    const values = thing.values.map((value, i) => {
      const layer = thing.layers[i % thing.layers.length];
      return leaf.features[layer].categorical
        ? value
        : snap(board.profiles[layer], leaf.dtype, change(value, layer, i));
    });
    return { ...thing, values };
  }

  function somewhere(thing: Thing, from: Thing[]): number {
    const near = (): number => random.integer(2 * settings.nearCells + 1) - settings.nearCells;
    const around =
      random.uniform() < 0.5 ? thing : random.pick(from.filter(({ shape }) => shape === thing.shape).concat(thing));
    return random.uniform() < 0.2 ? random.integer(board.cells) : around.cells[0] + near() * grid.width + near();
  }

  return {
    grow(base, room, limit, emit) {
      // One more change beside hundreds gains next to nothing, and each try copies them all.
      if (base.at.length > settings.things && isBusy(atomsOf(canvas.show(base)))) return;
      const spent = distanceOf(library.metric, origin, base);
      const within: Emit = (edit) => void (distanceOf(library.metric, origin, edit) <= spent + room && emit(edit));
      const things = thingsIn(canvas.show(base));
      const recorded = (examples ??= Array.from({ length: settings.examples }, () =>
        thingsIn(library.frame(random.integer(library.count))),
      ).flat());
      const categories = [...new Map([...recorded, ...things].map((thing) => [thing.shape, thing])).values()];
      const put = (from: Edit, thing: Thing | undefined): void =>
        thing && withAtoms(from, [{ thing, added: true }], within);

      const sources = categories.map((thing) => ({ from: base, thing }));
      for (const thing of random.shuffle(things).slice(0, Math.ceil(limit / 8))) {
        const from = applied(base, [{ thing, added: false }]) ?? base;
        if (obeysRules(from)) within(from);
        for (const other of random.shuffle(categories).slice(0, 6)) put(from, board.placed(other, thing.cells[0]));
        for (const layer of thing.layers.filter((i) => !leaf.features[i].categorical)) {
          const { low, high } = board.profiles[layer];
          for (let i = 1; i <= settings.amounts; i++) {
            const amount =
              low + ((high - low) * (i - random.uniform() * Number(i < settings.amounts))) / settings.amounts;
            put(
              from,
              altered(thing, (value, at) => (at === layer ? amount : value)),
            );
          }
        }
        if (room >= 2) sources.push({ from, thing });
      }
      if (room < 1) return;
      const everywhere = sources.length * board.cells <= 2 * limit;
      for (const { from, thing } of sources) {
        const tries = everywhere ? board.cells : Math.ceil(limit / sources.length);
        for (let i = 0; i < tries; i++)
          put(from, board.placed(thing, everywhere ? i : Math.max(0, somewhere(thing, recorded))));
      }
    },

    shrink(edit, _, emit) {
      const atoms = atomsOf(canvas.show(edit));
      // The edit may be a recorded frame, with a shape too rare for the rules' sample.
      for (const { thing } of atoms) shapes.add(thing.shape);
      const rest = only(edit, (position) => !owns(position));
      if (atoms.length > 0) emit(rest);
      for (const subset of choicesOf(atoms).map((undone) => new Set(undone)))
        withAtoms(
          rest,
          atoms.filter((atom) => !subset.has(atom)),
          emit,
        );
      for (const atom of isBusy(atoms) ? [] : atoms.filter(({ added }) => added)) {
        const { cells, layers } = atom.thing;
        if (layers.every((layer) => leaf.features[layer].categorical)) continue;
        for (let i = 0; i < settings.amounts; i++) {
          const share = 0.5 ** (i + random.uniform());
          const before = (index: number, layer: number): number =>
            origin[board.position(cells[Math.floor(index / layers.length)], layer)];
          const thing = altered(atom.thing, (value, layer, index) => value + share * (before(index, layer) - value));
          const uniform = new Set(thing.values).size <= new Set(atom.thing.values).size;
          if (uniform)
            withAtoms(
              rest,
              atoms.map((other) => (other === atom ? { thing, added: true } : other)),
              emit,
            );
        }
      }
    },

    borrow(source, emit) {
      const atoms = atomsOf(source)
        .filter(({ thing }) => rules.single || shapes.has(thing.shape))
        .map(({ thing, added }) => ({ thing: added ? altered(thing, (decoded) => decoded) : thing, added }));
      for (const subset of [atoms, ...choicesOf(atoms)]) withAtoms(NO_EDIT, subset, emit);
    },

    repair({ at, to }) {
      const profileAt = (position: number): (typeof board.profiles)[number] =>
        board.profiles[board.layerOf[position - leaf.offset]];
      return amend(
        origin,
        NO_EDIT,
        at,
        to.map((value, i) => (owns(at[i]) ? snap(profileAt(at[i]), leaf.dtype, value) : value)),
      );
    },

    pieces(edit) {
      const changed = new Set(edit.at);
      const positionsOf = ({ thing: { cells, layers } }: Atom): number[] =>
        cells.flatMap((cell) => layers.map((layer) => board.position(cell, layer)));
      // A thing that goes and one that comes are one change if they share a cell, as when a large thing slides.
      return touching(atomsOf(canvas.show(edit)))
        .map((atoms) => [...new Set(atoms.flatMap(positionsOf))].filter((position) => changed.has(position)))
        .filter(({ length }) => length > 0);
    },

    isPossible: (edit) =>
      obeysRules(edit) &&
      (rules.single || !edit.at.some(owns) || thingsIn(canvas.show(edit)).every(({ shape }) => shapes.has(shape))),
  };
}
