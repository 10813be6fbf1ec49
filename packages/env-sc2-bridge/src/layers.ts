// What each feature layer holds.

import type { Words } from "@elsewise/gym";
import type { Minimap, Screen } from "./protocol/world.ts";

export type ScreenLayer = keyof Screen;
export type MinimapLayer = keyof Minimap;

export interface Layer {
  /** The depth that current builds send. */
  bits: 1 | 8 | 32;
  categorical: boolean;
  labels?: Record<string, string>;
  words?: Words;
}

const flag: Layer = { bits: 1, categorical: true };
const code: Layer = { bits: 8, categorical: true };
const id: Layer = { bits: 32, categorical: true };
const level: Layer = { bits: 8, categorical: false };
const amount: Layer = { bits: 32, categorical: false };
const called = (layer: Layer, noun: string): Layer => ({ ...layer, words: { noun } });

const SHARED = {
  height_map: level,
  visibility_map: { ...code, labels: { 0: "hidden", 1: "fogged", 2: "visible", 3: "fully hidden" } },
  creep: flag,
  player_id: code,
  player_relative: {
    ...code,
    labels: { 0: "none", 1: "friendly", 2: "allied", 3: "neutral", 4: "enemy" },
    words: { adjective: true },
  },
  unit_type: id,
  selected: flag,
  pathable: flag,
  buildable: flag,
};

export const SCREEN_LAYERS: Record<ScreenLayer, Layer> = {
  ...SHARED,
  power: flag,
  unit_hit_points: called(amount, "hit points"),
  unit_hit_points_ratio: called(level, "health"),
  unit_energy: called(amount, "energy"),
  unit_energy_ratio: called(level, "energy level"),
  unit_shields: called(amount, "shields"),
  unit_shields_ratio: called(level, "shield level"),
  unit_density: level,
  unit_density_aa: level,
  effects: code,
  hallucinations: flag,
  cloaked: flag,
  blip: flag,
  buffs: id,
  buff_duration: level,
  active: flag,
  build_progress: level,
  placeholder: flag,
};

export const MINIMAP_LAYERS: Record<MinimapLayer, Layer> = { ...SHARED, camera: flag, alerts: code };

/** The layers of the published Assault experiments. */
export const DEFAULT_LAYERS: ScreenLayer[] = ["player_relative", "unit_type", "unit_hit_points_ratio"];

export type Size = [width: number, height: number];

export const DEFAULT_SIZE: Size = [64, 64];
export const LONGEST_SIDE = 1024;
