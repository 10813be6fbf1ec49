// Turns the chosen feature layers into a gym observation: one channels-first grid for the screen, and one for the
// minimap if any of its layers are chosen.

import { ARRAYS, type Box, box, dict, type NumericArray, type Space } from "@elsewise/gym";
import { decodeImage } from "./image.ts";
import {
  DEFAULT_LAYERS,
  DEFAULT_SIZE,
  type Layer,
  LONGEST_SIDE,
  MINIMAP_LAYERS,
  type MinimapLayer,
  SCREEN_LAYERS,
  type ScreenLayer,
  type Size,
} from "./layers.ts";
import type { InterfaceOptions } from "./protocol/api.ts";
import type { Image, Observation, UnitTypeData } from "./protocol/world.ts";

export interface ViewOptions {
  /** Defaults to player_relative, unit_type and unit_hit_points_ratio. */
  layers?: ScreenLayer[];
  /** Defaults to none. */
  minimapLayers?: MinimapLayer[];
  /** Defaults to 64×64. */
  size?: Size;
  minimapSize?: Size;
  /** How many world units the screen spans. Defaults to 24, as in PySC2. */
  cameraWidth?: number;
}

const CAMERA_WIDTH = 24;

export type Sc2Observation = NumericArray | { screen: NumericArray; minimap: NumericArray };

export interface View {
  space: Space;
  read(layers: Observation["feature_layer_data"]): Sc2Observation;
}

export function viewOf(options: ViewOptions, unitTypes: UnitTypeData[] = []): View {
  const { layers = DEFAULT_LAYERS, minimapLayers = [], size = DEFAULT_SIZE, minimapSize = DEFAULT_SIZE } = options;
  const names = Object.fromEntries(unitTypes.flatMap(({ unit_id, name }) => (name ? [[unit_id, name]] : [])));
  const screen = gridOf("screen", layers, SCREEN_LAYERS, size, names);
  const minimap = gridOf("minimap", minimapLayers, MINIMAP_LAYERS, minimapSize, names);
  if (layers.length + minimapLayers.length === 0) throw new RangeError("at least one layer must be chosen");
  if (minimapLayers.length === 0) return { space: screen.space, read: (data) => screen.read(data?.renders) };
  if (layers.length === 0) return { space: minimap.space, read: (data) => minimap.read(data?.minimap_renders) };
  return {
    space: dict({ screen: screen.space, minimap: minimap.space }),
    read: (data) => ({ screen: screen.read(data?.renders), minimap: minimap.read(data?.minimap_renders) }),
  };
}

/** What to ask of the game for that view. Single layers cannot be requested. */
export function interfaceFor(options: ViewOptions): InterfaceOptions {
  const { minimapLayers = [], size = DEFAULT_SIZE, minimapSize = DEFAULT_SIZE, cameraWidth = CAMERA_WIDTH } = options;
  // The game needs a minimap size even if no one looks at it.
  const [x, y] = minimapLayers.length > 0 ? minimapSize : [1, 1];
  const feature_layer = {
    width: cameraWidth,
    resolution: { x: size[0], y: size[1] },
    minimap_resolution: { x, y },
    allow_cheating_layers: minimapLayers.includes("unit_type"),
  };
  return { raw: true, score: true, feature_layer };
}

/** What the screen spans, in world units. */
export function spanOf({ size = DEFAULT_SIZE, cameraWidth = CAMERA_WIDTH }: ViewOptions): { x: number; y: number } {
  return { x: cameraWidth, y: (cameraWidth * size[1]) / size[0] };
}

function gridOf(
  where: "screen" | "minimap",
  chosen: string[],
  known: Record<string, Layer>,
  [width, height]: Size,
  unitNames: Record<string, string>,
): { space: Box; read(images?: Record<string, Image | undefined>): NumericArray } {
  if (![width, height].every((side) => Number.isInteger(side) && side >= 1 && side <= LONGEST_SIDE)) {
    throw new RangeError(
      `the ${where}'s sides must be whole numbers from 1 to ${LONGEST_SIDE}, not ${width}×${height}`,
    );
  }
  const features = chosen.map((name, i) => {
    if (!Object.hasOwn(known, name)) {
      throw new RangeError(`the ${where} has no layer "${name}"; its layers are ${Object.keys(known).join(", ")}`);
    }
    if (chosen.indexOf(name) !== i) throw new RangeError(`the ${where} layer "${name}" is chosen twice`);
    const { categorical, words } = known[name];
    const labels = name === "unit_type" ? { ...unitNames, 0: "none" } : known[name].labels;
    return {
      name: where === "screen" ? name : `minimap_${name}`,
      categorical,
      ...(labels && { labels }),
      ...(words && { words }),
    };
  });
  // Ids travel in 32 bits but number a few thousand. Amounts such as hit points can pass 65,535.
  const wide = chosen.map((name) => known[name]).filter(({ bits }) => bits === 32);
  const dtype = wide.length === 0 ? "uint8" : wide.every(({ categorical }) => categorical) ? "uint16" : "int32";
  const area = width * height;
  return {
    space: box([chosen.length, height, width], { dtype, channels: "first", features }),
    read(images) {
      const grid = new ARRAYS[dtype](chosen.length * area);
      chosen.forEach((name, layer) => {
        const image = images?.[name];
        const { x = 0, y = 0 } = image?.size ?? {};
        if (!image || x * y === 0) throw new RangeError(`the game sent no ${where} layer "${name}"`);
        const pixels = decodeImage(image);
        if (x !== width || y !== height || pixels.length !== area) {
          throw new RangeError(`the ${where} layer "${name}" should be ${width}×${height}, but is ${x}×${y}`);
        }
        const start = layer * area;
        grid.set(pixels, start);
        if (pixels.BYTES_PER_ELEMENT <= grid.BYTES_PER_ELEMENT) return;
        for (let i = 0; i < area; i++) {
          if (grid[start + i] !== pixels[i]) throw new RangeError(`"${name}" has ${pixels[i]}, which is no ${dtype}`);
        }
      });
      return grid;
    },
  };
}
