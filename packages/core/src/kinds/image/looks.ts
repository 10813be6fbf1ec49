// What to call a thing that nobody has named: "small bright thing", "tall green thing on the right".

import { region } from "../spatial/places.ts";
import { colourName } from "./changes.ts";
import type { Sort } from "./sorts.ts";
import type { Screen, Thing } from "./things.ts";

/** A thing is small or large when its longer side is under or over this share of the screen's. */
const [SMALL, LARGE] = [1 / 16, 1 / 4];
/** It is tall or wide when one side is this many times the other. */
const LONG = 1.8;

/** Sorts that look alike are told apart by where they keep, if that is enough. */
export function namesOf(screen: Screen, sorts: Sort[]): string[] {
  const looks = sorts.map(({ example }) => lookOf(screen, example));
  const placed = sorts.map(({ y, x }, i) => `${looks[i]} ${region(screen.leaf.grid, [y, x])}`);
  return looks.map((look, i) => {
    const alike = placed.filter((_, j) => looks[j] === look);
    return alike.length > 1 && new Set(alike).size === alike.length ? placed[i] : look;
  });
}

function lookOf(screen: Screen, thing: Thing): string {
  return [shapeOf(screen, thing), shadeOf(screen, thing), "thing"].filter(Boolean).join(" ");
}

function shapeOf({ leaf: { grid } }: Screen, { top, bottom, left, right }: Thing): string {
  const [height, width] = [bottom - top + 1, right - left + 1];
  const size = Math.max(height / grid.height, width / grid.width);
  if (size < SMALL) return "small";
  if (height > LONG * width) return "tall";
  if (width > LONG * height) return "wide";
  return size > LARGE ? "large" : "";
}

/** That of its middle pixel, since its edges may be blurred. */
function shadeOf(screen: Screen, { elements, values }: Thing): string {
  const { channels, leaf } = screen;
  const contrasts = values.map((value, i) => value - screen.backgroundAt(elements[i]));
  if (channels !== 3) return contrasts.reduce((a, b) => a + b) > 0 ? "bright" : "dark";
  const cell = Math.floor(elements.toSorted((a, b) => a - b)[elements.length >> 1] / channels);
  const [red, green, blue] = [0, 1, 2].map((channel) => {
    const element = cell * channels + channel;
    return values[elements.indexOf(element)] ?? screen.backgroundAt(element);
  });
  const white = leaf.dtype === "uint8" || Math.max(red, green, blue) > 1.5 ? 255 : 1;
  return colourName(red / white, green / white, blue / white);
}
