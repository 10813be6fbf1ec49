import { expect, test } from "vitest";
import { box, layoutOf } from "../src/index.ts";
import { panelsOf } from "../src/picture/index.ts";

const SIDE = 64;
const features = [1, 0].map((age) => ({ name: `screen ${age}`, age }));
const layout = layoutOf(box([2, SIDE, SIDE], { dtype: "uint8", features }));

/** A bat of 10 × 2 pixels, and a ball of 2 × 2 that moves 3 to the right. */
function stack(bat, [row, column]) {
  const frame = new Float64Array(layout.size);
  for (const i of [0, 1]) {
    const fill = (y, x) => frame.fill(200, (i * SIDE + y) * SIDE + x, (i * SIDE + y) * SIDE + x + 2);
    for (let y = bat; y < bat + 10; y++) fill(y, 58);
    for (const y of [row, row + 1]) fill(y, column + 3 * i);
  }
  return frame;
}

function coversSomething({ shapes, raster }) {
  return shapes.some(({ points, width }) =>
    points
      .slice(1)
      .some((end, i) =>
        Array.from({ length: 200 }, (_, k) => end.map((at, axis) => at + (k / 199) * (points[i][axis] - at))).some(
          ([x, y]) =>
            [-width, width].some(
              (side) => raster[4 * (Math.floor(y + side / 2) * SIDE + Math.floor(x + side / 2))] > 0,
            ),
        ),
      ),
  );
}

test("marks go round a whole thing that moved a little, and an arrow stops short of one that moved far", () => {
  const [frame, against] = [stack(21, [10, 10]), stack(20, [40, 30])];
  const moves = [
    { part: "", from: [40.5, 33.5], to: [10.5, 13.5] },
    { part: "", from: [24.5, 58.5], to: [25.5, 58.5] },
  ];
  const panels = panelsOf(layout, frame, { against, moves, trails: true });
  expect(panels.map(coversSomething)).toEqual([false, false, false]);
  expect(panels.at(-1).shapes.map(({ arrow }) => arrow === true)).toEqual([...Array(3 * 4).fill(false), true]);
});

test("a mark is broken where it would cross a thing that did not change", () => {
  const panels = panelsOf(layout, stack(20, [24, 52]), { against: stack(20, [40, 30]), trails: true });
  expect(panels.map(coversSomething)).toEqual([false, false, false]);
  expect(panels.at(-1).shapes.length).toBeGreaterThan(4);
});

test("the picture of a whole stack shows older frames more faintly", () => {
  const [{ raster, trails }] = panelsOf(layout, stack(20, [10, 10]), { trails: true });
  const [now, earlier] = [13, 10].map((column) => raster[4 * (10 * SIDE + column)]);
  expect(trails).toBe(true);
  expect(now).toBeGreaterThanOrEqual(200);
  expect(earlier / now).toBeGreaterThan(0.2);
  expect(earlier / now).toBeLessThan(0.75);
});
