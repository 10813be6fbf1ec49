// The picture, words and rules of Canniballs, in either form. Safe to import in a browser.

import { layoutOf, nameFeatures, type Picture, type Scene, type Shape, type Space } from "@elsewise/gym";
import { violationsOf } from "./rules.ts";
import { type Seen, type Sight, sightOf, type Thing } from "./sight.ts";
import { type Variant, VARIANTS } from "./variants.ts";
import { ACTION, LAYERS, NATIVE_LAYERS } from "./words.ts";

/** Colours that stand out on light and dark pages. Marks differ in shape too, for eyes that merge red and green. */
const LOOKS: Record<Seen, { colour: string; glyph: string }> = {
  player: { colour: "#3f7ff0", glyph: "@" },
  threat: { colour: "#e5484d", glyph: "X" },
  prey: { colour: "#2fae6c", glyph: "o" },
  wall: { colour: "faint", glyph: "░░" },
  food: { colour: "#a26be0", glyph: "o" },
  walker: { colour: "#2f9e62", glyph: "W" },
  bouncer: { colour: "#c98f0a", glyph: "B" },
  chaser: { colour: "#e5484d", glyph: "C" },
  unknown: { colour: "ink", glyph: "?" },
};

/** Shows any variant, and calls a board possible if some variant of its size can produce it. */
export const scene: Scene = sceneOf(/canniballs|^$/i, Object.values(VARIANTS));

/** Stricter scenes, for runs whose environment id names the variant. */
export const variantScenes: Scene[] = Object.entries(VARIANTS).map(([name, variant]) =>
  sceneOf(new RegExp(`canniballs-${name}(-v\\d+)?$`, "i"), [variant]),
);

function sceneOf(ids: RegExp, variants: Variant[]): Scene {
  return {
    matches(envId, space) {
      const features = layersOf(space);
      if (!features || !ids.test(envId)) return false;
      // With no id to go by, the layers must carry the game's names.
      return envId !== "" || layoutOf(space).leaves[0].features.every(({ name }, i) => name === features[i].name);
    },
    nameObservations: (space) => nameFeatures(space, layersOf(space) ?? LAYERS),
    nameActions: (space) => (space.type === "Discrete" && space.n === 4 ? nameFeatures(space, [ACTION]) : space),
    draw: (layout, frame) => draw(sightOf(layout, frame)),
    text: (layout, frame) => text(sightOf(layout, frame)),
    violations: (layout, frame) => violationsOf(sightOf(layout, frame), variants),
  };
}

/** The game's layers, if the space has the shape of one of its forms. */
function layersOf(space: Space): typeof LAYERS | undefined {
  if (space.type === "Dict" || space.type === "Tuple") return undefined;
  const { grid, shape } = layoutOf(space).leaves[0];
  if (!grid || shape.length !== 3 || grid.width !== grid.height) return undefined;
  return [LAYERS, NATIVE_LAYERS].find((layers) => layers.length === grid.layerOffsets.length);
}

function draw({ size, native, things }: Sight): Picture {
  const shapes: Shape[] = [];
  for (let y = 1.5; y < size - 1; y++) {
    for (let x = 1.5; x < size - 1; x++) shapes.push({ type: "circle", x, y, radius: 0.05, fill: "faint" });
  }
  const shown: Seen[] = native ? ["player", "food", "walker", "bouncer", "chaser"] : ["player", "threat", "prey"];
  const legend = shown.map((label) => ({ label, colour: LOOKS[label].colour }));
  return { width: size, height: size, shapes: [...shapes, ...things.flatMap(mark)], legend };
}

function mark({ kind, x: column, y: row, strength }: Thing): Shape[] {
  const [x, y, fill] = [column + 0.5, row + 0.5, LOOKS[kind].colour];
  const disc = (radius: number, colour = fill): Shape => ({ type: "circle", x, y, radius, fill: colour });
  const stroke = (rise: number): Shape => ({
    type: "line",
    points: [-1, 1].map((side) => [x + 0.15 * side, y + rise * side]),
    width: 0.1,
    stroke: "#fff",
  });
  if (kind === "wall") return [{ type: "rect", x: x - 0.47, y: y - 0.47, width: 0.94, height: 0.94, fill }];
  if (kind === "unknown") return [{ type: "text", x, y, size: 0.7, text: "?", fill }];
  if (strength !== undefined) return [disc(0.44), { type: "text", x, y, size: 0.5, text: `${strength}`, fill: "#fff" }];
  if (kind === "player") return [disc(0.44), disc(0.15, "#fff")];
  return kind === "threat" ? [disc(0.42), stroke(0.15), stroke(-0.15)] : [disc(0.29)];
}

/** Two characters to a cell, which makes it about square. */
function text({ size, things }: Sight): string[] {
  const rows = Array.from({ length: size }, () => Array<string>(size).fill("· "));
  for (const { kind, x, y, strength } of things) {
    const digit = strength === undefined ? "" : String(strength).length > 1 ? "+" : strength;
    rows[y][x] = `${LOOKS[kind].glyph}${digit}`.padEnd(2);
  }
  return rows.map((row) => row.join(""));
}
