// The difference between two grids as things taken off and put on, and the sets of those that are worth trying.

import type { Random } from "@elsewise/gym";
import type { Thing } from "./board.ts";

/** A thing taken off the grid, or put on it. */
export interface Atom {
  thing: Thing;
  added: boolean;
}

/** A large difference is cut into this many parts. */
const PARTS = [2, 8];

/** Each atom alone, each removal with an addition that could be the same thing, and `count` larger sets at random. */
export function subsetsOf(atoms: Atom[], count: number, random: Random): Atom[][] {
  const pairs = atoms.flatMap((gone) =>
    atoms
      .filter(
        ({ thing, added }) =>
          added && !gone.added && (thing.shape === gone.thing.shape || thing.cells[0] === gone.thing.cells[0]),
      )
      .map((come) => [gone, come]),
  );
  const sets = Array.from({ length: atoms.length > 3 ? count : 0 }, (_, i) =>
    atoms.filter(() => random.uniform() < (i + 1) / (count + 1)),
  );
  return [...atoms.map((atom) => [atom]), ...random.shuffle(pairs).slice(0, 2 * count), ...sets];
}

/**
 * For a difference too large to try atom by atom: a few parts of it, and all but each, as in delta debugging. A removal
 * stays with an addition of the same shape, so that every part keeps the counts of things.
 */
export function partsOf(atoms: Atom[], random: Random): Atom[][] {
  const ranks = new Map<string, number>();
  const moveOf = ({ thing, added }: Atom): string => {
    const rank = ranks.get(`${added} ${thing.shape}`) ?? 0;
    ranks.set(`${added} ${thing.shape}`, rank + 1);
    return `${thing.shape} ${rank}`;
  };
  const groups = random.shuffle(joined(atoms, (atom) => [moveOf(atom), ...placesOf(atom)]));
  return PARTS.flatMap((count) =>
    Array.from({ length: count }, (_, part) => {
      const inside = new Set(groups.filter((_group, i) => i % count === part).flat());
      const sides = count === 2 ? [true] : [true, false];
      return sides.map((side) => atoms.filter((atom) => inside.has(atom) === side));
    }).flat(),
  );
}

/** The atoms in groups that share no place. */
export function touching(atoms: Atom[]): Atom[][] {
  return joined(atoms, placesOf);
}

/** Things that can share a cell span different layers, and so differ in their first. */
function placesOf({ thing: { cells, layers } }: Atom): string[] {
  return cells.map((cell) => `${cell},${layers[0]}`);
}

/** The smallest groups in which atoms with a key in common are together. */
function joined(atoms: Atom[], keysOf: (atom: Atom) => string[]): Atom[][] {
  const parents = atoms.map((_, i) => i);
  const rootOf = (i: number): number => (parents[i] === i ? i : (parents[i] = rootOf(parents[i])));
  const owners = new Map<string, number>();
  atoms.forEach((atom, i) => {
    for (const key of keysOf(atom)) {
      parents[rootOf(i)] = rootOf(owners.get(key) ?? i);
      owners.set(key, i);
    }
  });
  const groups = atoms.map((): Atom[] => []);
  atoms.forEach((atom, i) => groups[rootOf(i)].push(atom));
  return groups.filter(({ length }) => length > 0);
}
