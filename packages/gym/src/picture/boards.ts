// A small grid as a board with a legend: of binary layers, or of labelled things with their colours and states.

import type { Grid, Leaf } from "../layout.ts";
import type { Picture, Shape } from "../scene.ts";
import { colourIn, coloursFor } from "./palette.ts";

/** The layers of one frame, and how to read them. */
export interface Layers {
  leaf: Leaf;
  grid: Grid;
  layers: number[];
  at(cell: number, layer: number): number;
}

export const NOTHING = /^(empty|none|nothing|background)$/i;
const GROUND = /^(wall|unseen\b.*)$/i;
const PLAYER = "#0b8fa3";

/** A layer's name, without the age that a frame stack adds. */
export function nameOf({ features }: Leaf, layer: number): string {
  return features[layer].name.replace(/ \(t-\d+\)$/, "");
}

/** Things that share a cell are drawn as rings, so that none hides another. */
export function binaryBoard({ leaf, grid, layers, at }: Layers): Picture {
  const names = layers.map((layer) => nameOf(leaf, layer));
  const colourOf = coloursFor(Object.fromEntries(names.entries()));
  const shapes: Shape[] = [];
  for (let cell = 0; cell < grid.width * grid.height; cell++) {
    shapes.push(tile(grid, cell, "faint"));
    const here = [...layers.keys()].filter((i) => at(cell, layers[i]) !== 0);
    here.forEach((i, depth) => {
      const radius = 0.38 * (1 - depth / here.length);
      shapes.push({ type: "circle", ...centre(grid, cell), radius, fill: colourOf(i) });
    });
  }
  const legend = names.map((label, i) => ({ label, colour: colourOf(i) }));
  return { width: grid.width, height: grid.height, shapes, legend };
}

/** Undefined unless one labelled layer says what is in each cell, and the others describe it, as in MiniGrid. */
export function labelledBoard({ leaf, grid, layers, at }: Layers): Picture | undefined {
  const { features } = leaf;
  const nouns = layers.filter((layer) => features[layer].labels && !features[layer].words?.adjective);
  const details = layers.filter((layer) => layer !== nouns[0]);
  const described = details.some((layer) => features[layer].words?.adjective);
  if (nouns.length !== 1 || !described || details.some((layer) => !features[layer].categorical)) return undefined;

  const { labels = {}, words } = features[nouns[0]];
  const colourOf = coloursFor(labels);
  const shapes: Shape[] = [];
  const keys = new Map<string, string>();
  for (let cell = 0; cell < grid.width * grid.height; cell++) {
    const id = at(cell, nouns[0]);
    const noun = labels[id] ?? `${nameOf(leaf, nouns[0])} ${id}`;
    if (NOTHING.test(noun)) {
      shapes.push(tile(grid, cell, "faint"));
      continue;
    }
    const told = details.map((layer) => {
      const value = at(cell, layer);
      return { value, label: features[layer].labels?.[value] ?? `(${nameOf(leaf, layer)} ${value})` };
    });
    // What is not seen has zeros for its details, which say nothing.
    const tint = /^unseen/i.test(noun) ? undefined : told.find(({ label }) => colourIn(label));
    const states = told.filter((detail) => detail.value !== 0 && detail !== tint).map(({ label }) => label);
    const colour = (tint && colourIn(tint.label)) ?? colourOf(id);
    const sign = GROUND.test(noun) ? "" : signOf(noun, Object.values(labels)) + states.map(initialOf).join("");
    shapes.push(tile(grid, cell, colour));
    if (sign) shapes.push({ type: "text", ...centre(grid, cell), size: 0.5, text: sign, fill: "#fff" });
    keys.set([sign && `${sign}:`, ...states, tint?.label, noun].filter(Boolean).join(" "), colour);
  }
  if (words?.playerAt) {
    shapes.push(viewpoint(grid, words.playerAt));
    keys.set("the agent, and the way it faces", PLAYER);
  }
  const legend = [...keys].sort().map(([label, colour]) => ({ label, colour }));
  return { width: grid.width, height: grid.height, shapes, legend };
}

/** Its first letter, or two where another label starts with the same. */
function signOf(noun: string, all: string[]): string {
  const [first, second = ""] = noun;
  return first.toUpperCase() + (all.some((other) => other !== noun && other[0] === first) ? second : "");
}

function initialOf(state: string): string {
  return /(\d+)\)$/.exec(state)?.[1] ?? [...state][0] ?? "";
}

/** A chevron at the edge of its cell, so that a carried thing shows too. A player looks into its own view. */
function viewpoint({ width, height }: Grid, [row, column]: [number, number]): Shape {
  const [right, down] = [Math.sign((width - 1) / 2 - column), Math.sign((height - 1) / 2 - row)];
  const [x, y] = [column + 0.5, row + 0.5];
  if (right === 0 && down === 0) return { type: "circle", x, y, radius: 0.15, fill: PLAYER };
  const wing = (side: number): [number, number] => [x + 0.35 * side * down, y + 0.35 * side * right];
  return { type: "line", points: [wing(1), [x + 0.4 * right, y + 0.4 * down], wing(-1)], width: 0.1, stroke: PLAYER };
}

function tile({ width }: Grid, cell: number, fill: string): Shape {
  return {
    type: "rect",
    x: (cell % width) + 0.03,
    y: Math.floor(cell / width) + 0.03,
    width: 0.94,
    height: 0.94,
    fill,
  };
}

function centre({ width }: Grid, cell: number): { x: number; y: number } {
  return { x: (cell % width) + 0.5, y: Math.floor(cell / width) + 0.5 };
}
