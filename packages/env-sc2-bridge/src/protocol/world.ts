// The messages that describe the game's world: images, units and actions.
// This is the part of Blizzard's s2client-proto that the bridge uses, with its names and field numbers.

import { bool, bytes, enumeration, float, type Infer, int, message, text } from "./codec.ts";

/** Also Size2DI. */
export const PointI = message({ x: [1, int], y: [2, int] });
const Point2D = message({ x: [1, float], y: [2, float] });
const Point = message({ x: [1, float], y: [2, float], z: [3, float] });
const RectangleI = message({ p0: [1, PointI], p1: [2, PointI] });
const Image = message({ bits_per_pixel: [1, int], size: [2, PointI], data: [3, bytes] });

const Screen = message({
  height_map: [1, Image],
  visibility_map: [2, Image],
  creep: [3, Image],
  power: [4, Image],
  player_id: [5, Image],
  unit_type: [6, Image],
  selected: [7, Image],
  unit_hit_points: [8, Image],
  unit_energy: [9, Image],
  unit_shields: [10, Image],
  player_relative: [11, Image],
  unit_density_aa: [14, Image],
  unit_density: [15, Image],
  unit_hit_points_ratio: [17, Image],
  unit_energy_ratio: [18, Image],
  unit_shields_ratio: [19, Image],
  effects: [20, Image],
  hallucinations: [21, Image],
  cloaked: [22, Image],
  blip: [23, Image],
  buffs: [24, Image],
  active: [25, Image],
  buff_duration: [26, Image],
  build_progress: [27, Image],
  buildable: [28, Image],
  pathable: [29, Image],
  placeholder: [30, Image],
});

const Minimap = message({
  height_map: [1, Image],
  visibility_map: [2, Image],
  creep: [3, Image],
  camera: [4, Image],
  player_id: [5, Image],
  player_relative: [6, Image],
  selected: [7, Image],
  unit_type: [8, Image],
  alerts: [9, Image],
  buildable: [10, Image],
  pathable: [11, Image],
});

const Unit = message({
  display_type: [1, enumeration(["Visible", "Snapshot", "Hidden", "Placeholder"])],
  alliance: [2, int],
  tag: [3, int],
  unit_type: [4, int],
  owner: [5, int],
  pos: [6, Point],
  radius: [8, float],
  build_progress: [9, float],
  is_selected: [11, bool],
  is_on_screen: [12, bool],
  health: [14, float],
  health_max: [15, float],
  shield: [16, float],
  energy: [17, float],
  is_flying: [20, bool],
  shield_max: [36, float],
  energy_max: [37, float],
});

export const StartRaw = message({
  map_size: [1, PointI],
  pathing_grid: [2, Image],
  terrain_height: [3, Image],
  placement_grid: [4, Image],
  playable_area: [5, RectangleI],
  start_locations: [6, Point2D, "repeated"],
});

export const FeatureLayers = message({ renders: [1, Screen], minimap_renders: [2, Minimap] });

export const Observation = message({
  player_common: [1, message({ player_id: [1, int], army_count: [9, int] })],
  abilities: [3, message({ ability_id: [1, int], requires_point: [2, bool] }), "repeated"],
  score: [4, message({ score_type: [6, enumeration(["Curriculum", "Melee"])], score: [7, int] })],
  raw_data: [
    5,
    message({
      player: [1, message({ camera: [2, Point] })],
      units: [2, Unit, "repeated"],
      map_state: [3, message({ visibility: [1, Image], creep: [2, Image] })],
    }),
  ],
  feature_layer_data: [6, FeatureLayers],
  render_data: [7, message({ map: [1, Image], minimap: [2, Image] })],
  game_loop: [9, int],
});

const RawCommand = message({
  ability_id: [1, int],
  target_world_space_pos: [2, Point2D],
  target_unit_tag: [3, int],
  unit_tags: [4, int, "repeated"],
});
const SpatialCommand = message({
  ability_id: [1, int],
  target_screen_coord: [2, PointI],
  target_minimap_coord: [3, PointI],
});

export const Action = message({
  action_raw: [
    1,
    message({ unit_command: [1, RawCommand], camera_move: [2, message({ center_world_space: [1, Point] })] }),
  ],
  action_feature_layer: [
    2,
    message({ unit_command: [1, SpatialCommand], camera_move: [2, message({ center_minimap: [1, PointI] })] }),
  ],
  action_ui: [4, message({ select_army: [2, message({})] })],
  game_loop: [7, int],
});

export const ActionResult = enumeration({
  Success: 1,
  NotSupported: 2,
  Error: 3,
  CantTargetThatUnit: 36,
  MustTargetUnit: 81,
  MustTargetVisibleUnit: 83,
  YouCantControlThatUnit: 87,
  YouCantIssueCommandsToThatUnit: 88,
  CantTargetAirUnits: 112,
  CantTargetGroundUnits: 114,
  CantTargetCloakedUnits: 146,
  CantTargetInvulnerableUnits: 161,
  CouldntReachTarget: 208,
  TargetIsOutOfRange: 209,
  TargetIsTooClose: 210,
});

export const AbilityData = message({
  ability_id: [1, int],
  friendly_name: [5, text],
  available: [8, bool],
  target: [9, int],
});

export const UnitTypeData = message({
  unit_id: [1, int],
  name: [2, text],
  available: [3, bool],
  attributes: [8, int, "repeated"],
  movement_speed: [9, float],
});

export type Image = Infer<typeof Image>;
export type Screen = Infer<typeof Screen>;
export type Minimap = Infer<typeof Minimap>;
export type Unit = Infer<typeof Unit>;
export type Observation = Infer<typeof Observation>;
export type Action = Infer<typeof Action>;
export type ActionResult = Infer<typeof ActionResult>;
export type AbilityData = Infer<typeof AbilityData>;
export type UnitTypeData = Infer<typeof UnitTypeData>;
