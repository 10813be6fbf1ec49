import { createRandom } from "@elsewise/gym";
import { expect, test } from "vitest";
import { partsOf, touching } from "../../src/kinds/grid/atoms.ts";

test("every part of a large difference keeps the counts of things, and frees the cells that it fills", () => {
  const random = createRandom(5);
  const scatter = (added) =>
    random
      .shuffle([...Array(2000).keys()])
      .slice(0, 200)
      .map((cell, i) => ({ added, thing: { cells: [cell], layers: [0], values: [1], shape: i % 5 } }));
  const atoms = [...scatter(false), ...scatter(true)];
  const shared = touching(atoms).filter(({ length }) => length > 1);
  expect(shared.length).toBeGreaterThan(5);

  const parts = partsOf(atoms, random);
  expect(Math.min(...parts.map(({ length }) => length))).toBeLessThan(atoms.length / 6);
  for (const part of parts) {
    const shapes = (wanted) => part.flatMap(({ added, thing }) => (added === wanted ? [thing.shape] : [])).sort();
    expect(shapes(true)).toEqual(shapes(false));
    for (const [gone, come] of shared) expect(part.includes(gone)).toBe(part.includes(come));
  }
});
