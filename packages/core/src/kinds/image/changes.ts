// Changes to an image, as patches that appear, vanish, move or change colour or brightness.

import type { GridChange } from "@elsewise/client";
import { type Frame, regionAt, regionsOf } from "@elsewise/gym";
import { paired } from "../spatial/pairing.ts";
import { centreOf, changedCells, isUnnamed, type SpatialLeaf, valueAt } from "../spatial/cells.ts";

const HUES = ["red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "red"];
const HUE_LIMITS = [15, 45, 70, 165, 200, 260, 295, 345, 361];

export function isColour(leaf: SpatialLeaf): boolean {
  const isChannel = ({ name, categorical }: SpatialLeaf["features"][number], layer: number): boolean =>
    !categorical && (isUnnamed(leaf, layer) || /^(r|g|b|red|green|blue)$/i.test(name));
  return leaf.features.length === 3 && leaf.features.every(isChannel);
}

export function imageChanges(leaf: SpatialLeaf, before: Frame, after: Frame): GridChange[] {
  const changed = changedCells(leaf, before, after);
  const layers = [...leaf.features.keys()];
  const coloured = isColour(leaf);
  const { grid, name: part } = leaf;
  const pixels = before.subarray(leaf.offset, leaf.offset + leaf.size);
  const white = leaf.dtype === "uint8" || pixels.some((value) => value > 1.5) ? 255 : 1;
  const colourAt = (frame: Frame, cell: number): string =>
    coloured
      ? colourName(...(layers.map((layer) => valueAt(leaf, frame, cell, layer) / white) as [number, number, number]))
      : "grey";
  const total = grid.height * grid.width;
  const background = commonest(Array.from({ length: 97 }, (_, i) => colourAt(before, Math.floor((i * total) / 97))));

  const transitions = new Map<string, number[]>();
  for (const cell of changed) {
    const [from, to] = [colourAt(before, cell), colourAt(after, cell)];
    const key = from === to ? "," : `${from},${to}`;
    if (!transitions.get(key)?.push(cell)) transitions.set(key, [cell]);
  }
  const changes: GridChange[] = [];
  for (const [key, all] of transitions) {
    const [from, to] = key.split(",");
    for (const region of regionsOf(grid, all, "corners")) {
      const at = centreOf(grid, region);
      const shared = { part, cells: region.length };
      // A patch that slid a little uncovers one strip and covers another; its whole body tells how far it went.
      const body = (frame: Frame, colour: string): number[] =>
        regionAt(grid, region[0], "corners", (cell) => colourAt(frame, cell) === colour);
      if (from === to) {
        const brightness = (frame: Frame): number =>
          region.reduce((sum, cell) => sum + layers.reduce((s, l) => s + valueAt(leaf, frame, cell, l), 0), 0) /
          (layers.length * region.length);
        const values: [number, number] = [brightness(before), brightness(after)];
        changes.push({ kind: "alter", name: "brightness", layer: "brightness", ...shared, from: at, to: at, values });
      } else if (from !== background && to !== background) {
        changes.push({ kind: "alter", name: `${from} patch`, becomes: `${to} patch`, ...shared, from: at, to: at });
      } else {
        const [colour, frame, other] = from === background ? [to, after, "from"] : [from, before, "to"];
        const slid = transitions.has(`${to},${from}`) && all.length === region.length && region.length < total / 8;
        const cells = slid ? body(frame, colour) : region;
        const place = { name: `${colour} patch`, part, cells: cells.length };
        const centre = centreOf(grid, cells);
        changes.push(
          other === "from" ? { kind: "appear", ...place, to: centre } : { kind: "vanish", ...place, from: centre },
        );
      }
    }
  }
  return paired(changes);
}

/** For channels in [0, 1]. */
export function colourName(red: number, green: number, blue: number): string {
  const [high, low] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  if (!(high - low >= 0.15)) return high < 0.2 ? "black" : high > 0.85 ? "white" : "grey";
  const turn = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
  const degrees = ((turn * 180) / Math.PI + 360) % 360;
  return HUES[HUE_LIMITS.findIndex((limit) => degrees < limit)];
}

function commonest(names: string[]): string {
  const count = (name: string): number => names.filter((other) => other === name).length;
  return [...new Set(names)].reduce((best, name) => (count(name) > count(best) ? name : best));
}
