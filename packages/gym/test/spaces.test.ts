import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  actionShapeOf,
  ARRAYS,
  box,
  cast,
  cellIndex,
  columnsOf,
  dict,
  discrete,
  flatten,
  frameAt,
  layoutOf,
  locate,
  multiBinary,
  multiDiscrete,
  nest,
  tuple,
} from "../src/index.ts";

const RUNS = { seed: 1, numRuns: 200 };
const dtype = fc.constantFrom(...Object.keys(ARRAYS));
const shape = fc.array(fc.integer({ min: 1, max: 4 }), { maxLength: 4 });
const channels = fc.constantFrom(undefined, "first", "last");
const { space } = fc.letrec((tie) => ({
  space: fc.oneof(
    { maxDepth: 2 },
    fc.tuple(shape, dtype, channels).map(([shape, dtype, channels]) => box(shape, { dtype, channels })),
    fc.integer({ min: 1, max: 9 }).map((n) => discrete(n)),
    fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1, maxLength: 4 }).map((nvec) => multiDiscrete(nvec)),
    shape.map((shape) => multiBinary(shape)),
    fc.array(tie("space"), { minLength: 1, maxLength: 3 }).map((spaces) => tuple(...spaces)),
    fc
      .dictionary(fc.constantFrom("a", "b", "a.b", "0", "2", "a[0]"), tie("space"), { minKeys: 1, maxKeys: 3 })
      .map(dict),
  ),
}));
const framed = fc
  .tuple(space, fc.infiniteStream(fc.double({ min: -1e10, max: 1e10, noNaN: true })))
  .map(([s, values]) => {
    const layout = layoutOf(s);
    const frames = [0, 1, 2].map(() =>
      Float64Array.from({ length: layout.size }, (_, i) => cast(locate(layout, i).leaf.dtype, values.next().value)),
    );
    return { layout, frames };
  });

describe("any space", () => {
  test("a frame survives nesting, and columns", () => {
    const survives = fc.property(framed, ({ layout, frames }) => {
      const columns = columnsOf(layout, frames);
      frames.forEach((frame, row) => {
        expect(flatten(layout, nest(layout, frame))).toEqual(frame);
        expect(frameAt(layout, columns, row)).toEqual(frame);
      });
    });
    fc.assert(survives, { ...RUNS, numRuns: 60 });
  });

  test("every position is one feature of one cell", () => {
    const inverts = fc.property(space, (s) => {
      const layout = layoutOf(s);
      const back = Array.from({ length: layout.size }, (_, i) => {
        const { leaf, feature, cell } = locate(layout, i);
        return leaf.grid ? cellIndex(leaf, leaf.grid, cell, feature) : leaf.offset + feature;
      });
      expect(back).toEqual([...back.keys()]);
      expect(() => locate(layout, layout.size)).toThrow(/outside/);
    });
    fc.assert(inverts, RUNS);
  });

  test("feature names are unique", () => {
    const unique = fc.property(space, (s) => {
      const names = layoutOf(s).leaves.flatMap(({ features }) => features.map(({ name }) => name));
      expect(new Set(names).size).toBe(names.length);
    });
    fc.assert(unique, { ...RUNS, numRuns: 1000 });
  });
});

test("names stay unique when keys and given names collide", () => {
  const namesOf = (s) => layoutOf(s).leaves.flatMap(({ features }) => features.map(({ name }) => name));
  expect(namesOf(dict({ "a.b": discrete(2), a: dict({ b: discrete(2) }) }))).toHaveLength(2);
  for (const s of [
    dict({ "a.b": discrete(2), a: dict({ b: discrete(2) }) }),
    box([3], { features: [{ name: "x" }, { name: "x" }, { name: "x[0]" }] }),
  ]) {
    expect(new Set(namesOf(s)).size).toBe(namesOf(s).length);
  }
});

test("layers are found first, last and in a frame stack", () => {
  const gridOf = (s) => layoutOf(s).leaves[0].grid;
  expect(gridOf(box([2, 3, 4]))).toEqual({ height: 2, width: 3, layerOffsets: [0, 1, 2, 3], cellStride: 4 });
  expect(gridOf(box([2, 3, 4], { channels: "first" }))).toMatchObject({ height: 3, width: 4, layerOffsets: [0, 12] });
  expect(gridOf(box([2, 3, 3, 2])).layerOffsets).toEqual([0, 1, 18, 19]);
  expect(gridOf(box([6, 7], { dtype: "int8" }))).toMatchObject({ height: 6, width: 7, layerOffsets: [0] });
  expect(gridOf(box([6, 7]))).toBeUndefined();
});

test("an observation that does not fit is refused with its cause", () => {
  const layout = layoutOf(dict({ v: box([2]), d: discrete(3), t: tuple(multiBinary([2])) }));
  const good = { v: [1, 2], d: 1, t: [[true, 0]] };
  expect([...flatten(layout, good)]).toEqual([1, 2, 1, 1, 0]);
  expect(() => flatten(layout, { v: [1, 2] })).toThrow(/needs the key "d"/);
  expect(() => flatten(layout, { ...good, v: [1, 2, 3] })).toThrow(/shape \(2\), but is an array of shape \(3\)/);
  expect(() => flatten(layout, { ...good, v: [1, "2"] })).toThrow(/float32 values, but has "2"/);
  expect(() => flatten(layout, { ...good, d: 0.5 })).toThrow(/int64 values, but has 0.5/);
  expect(() => flatten(layout, { ...good, t: [[2, 0]] })).toThrow(/bool values, but has 2/);
  expect(() => flatten(layout, { ...good, t: [] })).toThrow(/tuple of 1/);
  expect(() => layoutOf(box([2], { features: [{ name: "x" }] }))).toThrow(/2 features, but 1 names/);
});

test("casting gives the nearest value of the type, and is stable", () => {
  expect([cast("uint8", 300), cast("int8", -200), cast("bool", 0.7), cast("int32", -0.2)]).toEqual([255, -128, 1, 0]);
  const stable = fc.property(dtype, fc.double({ noNaN: true }), (type, value) => {
    expect(ARRAYS[type].of(cast(type, value))[0]).toBe(cast(type, value));
  });
  fc.assert(stable, RUNS);
});

test("action spaces give their factors or ranges", () => {
  expect(actionShapeOf(discrete(3, { start: -1 }))).toEqual({ factors: [3], starts: [-1] });
  expect(actionShapeOf(tuple(multiDiscrete([2, 3], { start: [1, 0] }), multiBinary([1])))).toEqual({
    factors: [2, 3, 2],
    starts: [1, 0, 0],
  });
  expect(actionShapeOf(box([2], { low: [-1, null], high: 1 }))).toEqual({ ranges: [2, Infinity] });
  expect(actionShapeOf(dict({ a: discrete(2), b: box([1]) }))).toEqual({});
});
