// A screen in characters, with brackets on either side of each thing that differs from another frame.

import type { Frame, Layout } from "@elsewise/gym";
import { boxesAround, changedCellsOf, isScreen, panelsOf } from "@elsewise/gym/picture";

const COLUMNS = 36;
/** From the background to the greatest contrast with it. */
const SHADES = " ░▒▓█";

/** The newest frame of the observation's first screen, if it has one. */
export function screenText(layout: Layout, frame: Frame, against: Frame): string[] | undefined {
  const panel = panelsOf(layout, frame).find((one) => isScreen(one) && !one.age);
  const raster = panel?.raster;
  if (!panel || !raster) return undefined;
  const { width, height } = panel;
  // A character is twice as tall as it is wide.
  const [across, down] = [width / COLUMNS, (2 * width) / COLUMNS];
  const light = Array.from({ length: width * height }, (_, cell) => {
    const [red, green, blue, opacity] = raster.subarray(4 * cell, 4 * cell + 4);
    return (red + green + blue) * opacity;
  });
  const ground = light.toSorted((a, b) => a - b)[light.length >> 1];
  const greatest = light.reduce((most, value) => Math.max(most, Math.abs(value - ground)), 1);

  // Each character shows the strongest of its pixels, or a ball would be lost. One more on each side is for brackets.
  const shades = Array.from({ length: Math.ceil(height / down) }, () => Array<number>(COLUMNS + 2).fill(0));
  light.forEach((value, cell) => {
    const [row, column] = [Math.floor(Math.floor(cell / width) / down), 1 + Math.floor((cell % width) / across)];
    const shade = Math.ceil(((SHADES.length - 1) * Math.abs(value - ground)) / greatest - 0.2);
    shades[row][column] = Math.max(shades[row][column], shade);
  });
  const lines = shades.map((line) => line.map((shade) => SHADES[shade]));
  const boxes = boxesAround(panel, raster, changedCellsOf(panel, frame, against));
  for (const { top, left, bottom, right } of boxes.filter(({ filled }) => filled)) {
    const line = lines[Math.max(0, Math.min(lines.length - 1, Math.floor((top + bottom) / 2 / down)))];
    const [first, last] = [left, right].map((x) => Math.max(0, Math.min(COLUMNS + 1, 1 + Math.floor(x / across))));
    line[line.lastIndexOf(" ", first)] = "[";
    line[line.indexOf(" ", last)] = "]";
  }
  const edge = "─".repeat(COLUMNS + 2);
  return [`┌${edge}┐`, ...lines.map((line) => `│${line.join("")}│`), `└${edge}┘`];
}
