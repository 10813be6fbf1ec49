// Gathers what a player was shown into whole episodes, for games that the bridge watches but does not play:
// a bot's through the proxy, or a replay.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Space } from "@elsewise/gym";
import { isStub } from "./client.ts";
import { cameraOver, drawUnits } from "./draw.ts";
import { DEFAULT_LAYERS, DEFAULT_SIZE, type Size } from "./layers.ts";
import { envIdOf } from "./names.ts";
import type { Observed, Reply } from "./protocol/api.ts";
import { commandKind } from "./protocol/codes.ts";
import { FeatureLayers, type Image, type Observation, type UnitTypeData } from "./protocol/world.ts";
import { resultFor, type RewardKind, rewardOf } from "./reward.ts";
import { type Sc2Observation, viewOf, type ViewOptions } from "./view.ts";

export interface RolloutOptions extends ViewOptions {
  /** Defaults to the score where the game reports one, and otherwise the outcome. */
  reward?: RewardKind;
  /** Of the return that followed each step. Defaults to 1. */
  discount?: number;
}

/** The kinds of a step's first unit command. */
export const COMMANDS = ["none", "move", "attack", "stop", "other"] as const;

export interface RolloutStep<Note> {
  observation: Sc2Observation;
  gameLoop: number;
  /** An index into COMMANDS. */
  command: number;
  reward: number;
  /** The return that followed. NaN where the episode was lost before its end. */
  return: number;
  note?: Note;
}

/** The game ended it, the player left it, or it was cut off by a fault or an interruption. */
export type Ending = "terminated" | "truncated" | "lost";

export interface Episode<Note = never> {
  envId: string;
  space: Space;
  ending: Ending;
  length: number;
  /** Those of all its steps. */
  notes: Note[];
  /** Unpacked one at a time. */
  steps(): Iterable<RolloutStep<Note>>;
  /** What followed the last step. */
  final: Sc2Observation;
}

type Layers = NonNullable<Observation["feature_layer_data"]>;

/** Bots that only want the interface switched on ask for layers of one pixel. */
const SMALLEST_SCREEN = 4;
const LARGEST_MAP = { p0: { x: 0, y: 0 }, p1: { x: 256, y: 256 } };

/** One episode in the making. */
export class Rollout<Note = never> {
  info: Reply<"game_info"> = {};
  unitTypes: UnitTypeData[] = [];
  player?: number;
  readonly #options: RolloutOptions;
  /** A return needs the episode's end, so frames wait for it, compressed to a few hundred bytes. */
  #frames: (Omit<RolloutStep<Note>, "observation" | "return"> & { packed: Uint8Array })[] = [];
  #sizes: Pick<ViewOptions, "size" | "minimapSize"> = {};
  #score?: number;

  constructor(options: RolloutOptions) {
    this.#options = options;
  }

  /** True when this observation ends the episode. */
  add(observed: Observed): boolean {
    const { observation = {}, actions = [] } = observed;
    const gameLoop = observation.game_loop ?? 0;
    const result = resultFor(this.player, observed);
    // Straight after a restart, the game may show the end of the episode before.
    if (result && this.#frames.length === 0) return false;
    // That, or the loading of a saved game, turns time back. What came after that moment did not lead to the end.
    while (this.#frames.length > 0 && !isStub(observed) && this.#frames[this.#frames.length - 1].gameLoop > gameLoop)
      this.#frames.pop();

    const previous = this.#frames.at(-1);
    const fresh = !isStub(observed) && gameLoop !== previous?.gameLoop;
    // An observation lists the actions and the gains that came before it, so they belong to the step before.
    const cause = fresh || isStub(observed) ? previous : this.#frames.at(-2);
    if (cause) {
      const kind = this.#options.reward ?? (this.#score === undefined ? "outcome" : "score");
      cause.reward += rewardOf(kind, this.#score ?? 0, observed, result);
      const ability = actions
        .map(
          ({ action_raw, action_feature_layer }) =>
            (action_raw?.unit_command ?? action_feature_layer?.unit_command)?.ability_id,
        )
        .find(Boolean);
      if (ability) cause.command ||= COMMANDS.indexOf(commandKind(ability) ?? "other");
    }
    this.#score = observation.score?.score ?? this.#score;
    const packed = fresh ? this.#pack(observation) : isStub(observed) && result ? previous?.packed : undefined;
    if (packed) this.#frames.push({ packed, gameLoop, command: 0, reward: 0 });
    return result !== undefined;
  }

  /** Keeps a note with the frame of that game loop. False if there is none. */
  note(gameLoop: number, note: Note): boolean {
    const frame = this.#frames.findLast((seen) => seen.gameLoop === gameLoop);
    if (frame) frame.note = note;
    return frame !== undefined;
  }

  /** Undefined for an episode with no step. */
  finish(ending: Ending): Episode<Note> | undefined {
    const frames = this.#frames.splice(0);
    const last = frames.pop();
    this.#score = undefined;
    if (!last || frames.length === 0) return undefined;
    const { discount = 1 } = this.#options;
    const returns = new Float64Array(frames.length + 1).fill(ending === "lost" ? NaN : 0);
    for (let i = frames.length - 1; i >= 0; i--) returns[i] = frames[i].reward + discount * returns[i + 1];
    const view = viewOf({ ...this.#options, ...this.#sizes }, this.unitTypes);
    const unpack = (packed: Uint8Array): Sc2Observation => view.read(FeatureLayers.decode(inflateRawSync(packed)));
    return {
      envId: envIdOf(this.info.map_name),
      space: view.space,
      ending,
      length: frames.length,
      notes: frames.flatMap(({ note }) => (note === undefined ? [] : [note])),
      *steps() {
        for (const [i, { packed, ...step }] of frames.entries())
          yield { ...step, observation: unpack(packed), return: returns[i] };
      },
      final: unpack(last.packed),
    };
  }

  #pack({ feature_layer_data, raw_data }: Observation): Uint8Array {
    const { layers = DEFAULT_LAYERS, minimapLayers = [], size = DEFAULT_SIZE } = this.#options;
    let { renders } = feature_layer_data ?? {};
    if (Math.min(...sizeOf(renders?.player_relative)) < SMALLEST_SCREEN && layers.length > 0) {
      if (!raw_data) throw new RangeError("the player asked the game for neither feature layers nor raw units");
      const { p0, p1 } = this.info.start_raw?.playable_area ?? LARGEST_MAP;
      renders = drawUnits(
        raw_data.units ?? [],
        cameraOver(p0?.x ?? 0, p0?.y ?? 0, p1?.x ?? 0, p1?.y ?? 0, size),
        layers,
      );
    }
    const chosen: Layers = {
      renders: Object.fromEntries(layers.map((name) => [name, renders?.[name]])),
      minimap_renders: Object.fromEntries(
        minimapLayers.map((name) => [name, feature_layer_data?.minimap_renders?.[name]]),
      ),
    };
    if (this.#frames.length === 0) {
      const [screen, minimap] = [chosen.renders, chosen.minimap_renders].map((images) =>
        Object.values(images ?? {}).find((image) => image?.data?.length),
      );
      this.#sizes = { size: screen && sizeOf(screen), minimapSize: minimap && sizeOf(minimap) };
      // A missing layer should show now, and not at the end of a long game.
      viewOf({ ...this.#options, ...this.#sizes }).read(chosen);
    }
    return new Uint8Array(deflateRawSync(FeatureLayers.encode(chosen), { level: 1 }));
  }
}

function sizeOf(image: Image | undefined): Size {
  return [image?.size?.x ?? 0, image?.size?.y ?? 0];
}
