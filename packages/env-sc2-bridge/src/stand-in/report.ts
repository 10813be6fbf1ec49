// What the stand-in game tells a client about a battle, in the real game's messages.

import { type Camera, drawUnits, toScreen, toWorld } from "../draw.ts";
import { createCanvas } from "../image.ts";
import { type Layer, LONGEST_SIDE, MINIMAP_LAYERS, SCREEN_LAYERS, type ScreenLayer, type Size } from "../layers.ts";
import type { InterfaceOptions, Reply } from "../protocol/api.ts";
import { ABILITIES, NEUTRAL, PLAIN_MOVE, SELF } from "../protocol/codes.ts";
import type { AbilityData, Action, Image, Observation, Unit, UnitTypeData } from "../protocol/world.ts";
import type { Battle, Command } from "./battle.ts";
import type { Place } from "./field.ts";
import { FIELD, MAP_NAME, ROSTER } from "./roster.ts";

const WHOLE: Size = [FIELD, FIELD];
const LOOPS_A_SECOND = 22.4;
const [LIGHT, ARMOURED, STRUCTURE] = [1, 2, 8];
/** The field is flat, open and in full view. */
const TERRAIN: Record<string, number> = { height_map: 128, visibility_map: 2, pathable: 1, buildable: 1 };
const ON_SCREEN: ScreenLayer[] = [
  "player_id",
  "player_relative",
  "unit_type",
  "selected",
  "unit_hit_points",
  "unit_hit_points_ratio",
];

/** What selected units can do. PySC2 lets its agent give no other command. */
function availableWith(move: number): Observation["abilities"] {
  return Object.values({ ...ABILITIES, move }).map((id) => ({ ability_id: id, requires_point: id !== ABILITIES.stop }));
}

/** `move` is the build's most general id of Move. */
export function abilitiesWith(move: number): AbilityData[] {
  const own = { ...(move !== PLAIN_MOVE && { "move move": PLAIN_MOVE }), "attack attack": 23, "stop stop": 4 };
  return Object.entries({ ...ABILITIES, move, ...own }).map(([name, id]) => ({
    ability_id: id,
    friendly_name: name,
    available: true,
    target: name.startsWith("stop") ? 1 : 4,
  }));
}

export const UNIT_TYPES: UnitTypeData[] = ROSTER.map(({ id, name, armoured, pace, weapon }) => ({
  unit_id: id,
  name,
  available: true,
  attributes: [armoured ? ARMOURED : LIGHT, ...(weapon ? [] : [STRUCTURE])],
  movement_speed: pace ? LOOPS_A_SECOND / pace : 0,
}));

/** One client's view, as its interface options set it. */
export class Reporter {
  readonly screen?: Camera;
  readonly minimap?: Camera;
  /** The tags of the units that spatial commands act on. */
  selection: number[] = [];
  readonly #options: InterfaceOptions;
  readonly #player: number;
  readonly #available: Observation["abilities"];
  readonly #backdrops: Record<string, Image>[];
  readonly #mapState = { visibility: plain(WHOLE, 8, 2), creep: plain(WHOLE, 1, 0) };

  constructor(options: InterfaceOptions, player: number, move: number) {
    this.#available = availableWith(move);
    this.#options = options;
    this.#player = player;
    const { width, resolution, minimap_resolution } = options.feature_layer ?? {};
    const camera = (span: number, { x = 0, y = 0 } = {}): Camera | undefined => {
      if (Math.max(x, y) > LONGEST_SIDE) throw new RangeError(`A side may have ${LONGEST_SIDE} pixels, not ${x}×${y}`);
      return x > 0 && y > 0 ? { x: FIELD / 2, y: FIELD / 2, width: span, size: [x, y] } : undefined;
    };
    this.screen = camera(width || 24, resolution);
    this.minimap = camera(FIELD, minimap_resolution);
    this.#backdrops = [backdrop(SCREEN_LAYERS, this.screen), backdrop(MINIMAP_LAYERS, this.minimap)];
    delete this.#backdrops[1].unit_type;
    delete this.#backdrops[1].camera;
  }

  gameInfo(): Reply<"game_info"> {
    const start_raw = {
      map_size: { x: FIELD, y: FIELD },
      pathing_grid: plain(WHOLE, 1, 1),
      terrain_height: plain(WHOLE, 8, TERRAIN.height_map),
      placement_grid: plain(WHOLE, 1, 1),
      playable_area: { p0: { x: 0, y: 0 }, p1: { x: FIELD, y: FIELD } },
    };
    return {
      map_name: MAP_NAME,
      player_info: [{ player_id: this.#player, type: "Participant", race_requested: "Terran", race_actual: "Terran" }],
      start_raw: this.#options.raw ? start_raw : undefined,
      options: this.#options,
    };
  }

  /** A command as each interface that the client has would show it. The screen has no way to name a unit. */
  action(command: Command): Action {
    const { ability_id, target_world_space_pos: point, target_unit_tag } = command;
    const action: Action = this.#options.raw ? { action_raw: { unit_command: command } } : {};
    if (!this.screen || target_unit_tag) return action;
    const [x, y] = toScreen(this.screen, point).map(Math.floor);
    return {
      ...action,
      action_feature_layer: { unit_command: { ability_id, target_screen_coord: point && { x, y } } },
    };
  }

  /** The camera shows nothing beyond the field, along an axis where the field is the larger. */
  #aim({ x, y }: Place): void {
    const { screen, minimap } = this;
    if (!screen) return;
    const [width, height] = [screen.width, (screen.width * screen.size[1]) / screen.size[0]];
    const within = (at: number, span: number): number =>
      span >= FIELD ? FIELD / 2 : Math.max(span / 2, Math.min(FIELD - span / 2, at));
    const aimed = { x: within(x, width), y: within(y, height) };
    if (this.#backdrops[1].camera && aimed.x === screen.x && aimed.y === screen.y) return;
    Object.assign(screen, aimed);
    if (!minimap) return;
    const [columns, rows] = minimap.size;
    const { image, set } = createCanvas(columns, rows, MINIMAP_LAYERS.camera.bits);
    for (let i = 0; i < columns * rows; i++) {
      if (this.#isOnScreen(toWorld(minimap, { x: i % columns, y: Math.floor(i / columns) }))) set(i, 1);
    }
    this.#backdrops[1].camera = image;
  }

  #isOnScreen(place: Place): boolean {
    const { screen } = this;
    return !screen || toScreen(screen, place).every((along, axis) => along >= 0 && along < screen.size[axis]);
  }

  observation({ field, loop, score, camera }: Battle): Observation {
    this.#aim(camera);
    const { x, y } = this.screen ?? camera;
    const units = field.pieces.map(({ tag, kind, side, x, y, health }): Unit => ({
      display_type: "Visible",
      alliance: side,
      tag,
      unit_type: kind.id,
      owner: side === SELF ? this.#player : side === NEUTRAL ? 16 : rivalOf(this.#player),
      pos: { x, y, z: 0 },
      radius: kind.radius,
      build_progress: 1,
      is_selected: this.selection.includes(tag),
      is_on_screen: this.#isOnScreen({ x, y }),
      health,
      health_max: kind.health,
    }));
    const { raw, score: scored, feature_layer } = this.#options;
    const onMinimap = ON_SCREEN.filter(
      (name) => name in MINIMAP_LAYERS && (name !== "unit_type" || feature_layer?.allow_cheating_layers),
    );
    return {
      game_loop: loop,
      player_common: { player_id: this.#player, army_count: units.filter(({ alliance }) => alliance === SELF).length },
      abilities: units.some(({ is_selected }) => is_selected) ? this.#available : undefined,
      score: scored ? { score_type: "Curriculum", score } : undefined,
      raw_data: raw ? { player: { camera: { x, y } }, units, map_state: this.#mapState } : undefined,
      feature_layer_data: feature_layer && {
        renders: this.screen && { ...this.#backdrops[0], ...drawUnits(units, this.screen, ON_SCREEN) },
        minimap_renders: this.minimap && { ...this.#backdrops[1], ...drawUnits(units, this.minimap, onMinimap) },
      },
    };
  }
}

export function rivalOf(player: number): number {
  return player === 1 ? 2 : 1;
}

function backdrop(layers: Record<string, Layer>, camera: Camera | undefined): Record<string, Image> {
  if (!camera) return {};
  return Object.fromEntries(
    Object.entries(layers).map(([name, { bits }]) => [name, plain(camera.size, bits, TERRAIN[name] ?? 0)]),
  );
}

function plain([width, height]: Size, bits: Layer["bits"], value: number): Image {
  const { image, set } = createCanvas(width, height, bits);
  for (let i = 0; value && i < width * height; i++) set(i, value);
  return image;
}
