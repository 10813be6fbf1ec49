import { box, layoutOf } from "@elsewise/gym";
import { expect, test } from "vitest";
import { screenText } from "../src/terminal/screen.ts";

const layout = layoutOf(box([72, 72], { dtype: "uint8" }));
const withBall = (row, column) => new Float64Array(layout.size).with(row * 72 + column, 255).with(3 * 72 + 70, 120);

test("a terminal shows a one-pixel ball, with brackets beside it and none on what stayed", () => {
  const lines = screenText(layout, withBall(40, 20), withBall(10, 50)).filter((line) => /[▒█[\]]/.test(line));
  expect(lines.map((line) => line.replace(/[│ ]/g, ""))).toEqual(["▒", "[█]"]);
});

test("a vector has no screen", () => {
  expect(screenText(layoutOf(box([2])), new Float64Array(2), new Float64Array(2))).toBeUndefined();
});
