// An image's inputs: nine regions, each through all the frames of a stack.

import type { Grid, Leaf } from "@elsewise/gym";
import type { Input } from "../inputs.ts";
import { spatial } from "../spatial/cells.ts";
import { region } from "../spatial/places.ts";

export type Box = NonNullable<Input["box"]>;

export function imageInputs(leaf: Leaf, index: number): Input[] {
  return tilesOf(spatial(leaf).grid, 3)
    .flat()
    .map((box) => regionInput(leaf, index, box));
}

/** The image cut into `side` rows of `side` boxes, or fewer if it has fewer pixels. */
export function tilesOf({ height, width }: Grid, side: number): Box[][] {
  const cuts = (length: number): [number, number][] => {
    const count = Math.min(side, length);
    const edge = (i: number): number => Math.ceil((i * length) / count);
    return Array.from({ length: count }, (_, i) => [edge(i), edge(i + 1)]);
  };
  return cuts(height).map(([top, bottom]) => cuts(width).map(([left, right]): Box => [top, left, bottom, right]));
}

/** Rows and columns count from 0 at the top left, as they do in the observation. */
export function regionInput(leaf: Leaf, index: number, box: Box): Input {
  const [top, left, bottom, right] = box;
  const place = region(spatial(leaf).grid, [(top + bottom - 1) / 2, (left + right - 1) / 2]);
  const pixels = `rows ${top} to ${bottom - 1}, columns ${left} to ${right - 1}`;
  return {
    name: `${leaf.name && `${leaf.name}, `}${place.replace(/^\w+ the /, "")}`,
    phrase: `the region ${place} of ${leaf.name ? `"${leaf.name}"` : "the screen"} (${pixels})`,
    leaf: index,
    features: [...leaf.features.keys()],
    box,
  };
}
