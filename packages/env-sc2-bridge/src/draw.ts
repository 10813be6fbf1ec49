// Draws feature layers from raw units, for bots that asked the game for none and for the stand-in game.

import { createCanvas } from "./image.ts";
import { SCREEN_LAYERS, type ScreenLayer, type Size } from "./layers.ts";
import type { Screen, Unit } from "./protocol/world.ts";

/** The part of the world that a picture shows. World coordinates grow upwards, and rows downwards. */
export interface Camera {
  x: number;
  y: number;
  /** In world units. Both axes have the scale that this gives. */
  width: number;
  size: Size;
}

/** A living unit never rounds down to nothing. */
const ratio = (part = 0, whole = 0): number => (whole > 0 ? Math.min(255, Math.ceil((255 * part) / whole)) : 0);

const DRAWN_LAYERS: Partial<Record<ScreenLayer, (unit: Unit) => number | undefined>> = {
  player_id: (unit) => unit.owner,
  player_relative: (unit) => unit.alliance,
  unit_type: (unit) => unit.unit_type,
  selected: (unit) => Number(unit.is_selected ?? false),
  unit_hit_points: (unit) => unit.health,
  unit_hit_points_ratio: (unit) => ratio(unit.health, unit.health_max),
  unit_energy: (unit) => unit.energy,
  unit_energy_ratio: (unit) => ratio(unit.energy, unit.energy_max),
  unit_shields: (unit) => unit.shield,
  unit_shields_ratio: (unit) => ratio(unit.shield, unit.shield_max),
};

/** The camera that shows all of a rectangle of the world. */
export function cameraOver(left: number, bottom: number, right: number, top: number, size: Size): Camera {
  const width = Math.max(right - left, ((top - bottom) * size[0]) / size[1]);
  return { x: (left + right) / 2, y: (bottom + top) / 2, width, size };
}

/** Each unit is a disc of at least one pixel. Small units lie on large ones, and flying ones on top. */
export function drawUnits(units: Unit[], camera: Camera, layers: ScreenLayer[]): Screen {
  const discs = units
    .filter((unit) => unit.display_type !== "Placeholder")
    .sort((a, b) => Number(a.is_flying ?? 0) - Number(b.is_flying ?? 0) || (b.radius ?? 0) - (a.radius ?? 0))
    .map((unit) => ({ unit, pixels: pixelsOf(unit, camera) }));
  const screen: Screen = {};
  for (const name of layers) {
    const valueOf = DRAWN_LAYERS[name];
    if (!valueOf) {
      throw new RangeError(
        `"${name}" cannot be drawn from raw units; only ${Object.keys(DRAWN_LAYERS).join(", ")} can`,
      );
    }
    const { image, set } = createCanvas(...camera.size, SCREEN_LAYERS[name].bits);
    for (const { unit, pixels } of discs) {
      const value = valueOf(unit) ?? 0;
      for (const pixel of pixels) set(pixel, value);
    }
    screen[name] = image;
  }
  return screen;
}

/** The pixels that a unit covers, each as `y * width + x`. */
export function pixelsOf({ pos, radius = 0 }: Unit, camera: Camera): number[] {
  const [width, height] = camera.size;
  const [cx, cy] = toScreen(camera, pos);
  const r = (radius * width) / camera.width;
  const pixels: number[] = [];
  for (let y = Math.max(0, Math.floor(cy - r)); y <= Math.min(height - 1, cy + r); y++) {
    for (let x = Math.max(0, Math.floor(cx - r)); x <= Math.min(width - 1, cx + r); x++) {
      const centre = x === Math.floor(cx) && y === Math.floor(cy);
      if (centre || (x + 0.5 - cx) ** 2 + (y + 0.5 - cy) ** 2 <= r * r) pixels.push(y * width + x);
    }
  }
  return pixels;
}

/** A column and a row, with their fractions. */
export function toScreen(camera: Camera, { x = 0, y = 0 } = {}): [number, number] {
  const [width, height] = camera.size;
  const scale = width / camera.width;
  return [(x - camera.x) * scale + width / 2, (camera.y - y) * scale + height / 2];
}

/** The middle of a pixel. */
export function toWorld(camera: Camera, { x = 0, y = 0 }): { x: number; y: number } {
  const [width, height] = camera.size;
  const scale = camera.width / width;
  return { x: camera.x + (x + 0.5 - width / 2) * scale, y: camera.y - (y + 0.5 - height / 2) * scale };
}
