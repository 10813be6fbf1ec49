// The stand-in game's side of the protocol: one response for each request.

import { toWorld } from "../draw.ts";
import {
  type Asked,
  type Call,
  callOf,
  type Observed,
  type Reply,
  type Request,
  type Response,
  type Status,
} from "../protocol/api.ts";
import { ABILITIES, PLAIN_MOVE, SELF, STUB_LOOP } from "../protocol/codes.ts";
import type { Action, ActionResult } from "../protocol/world.ts";
import { Battle } from "./battle.ts";
import { type Played, playedOf, readReplay, repeat, VERSION, writeReplay } from "./replay.ts";
import { abilitiesWith, Reporter, rivalOf, UNIT_TYPES } from "./report.ts";
import { MAP_NAME } from "./roster.ts";
import { type Faults, FIRST_WITH_GENERAL_MOVE, VALID_IN } from "./rules.ts";

const MAP_PATH = "Assault.SC2Map";

export class Session {
  status: Status = "launched";
  readonly #faults: Faults;
  readonly #player: number;
  readonly #build: number;
  readonly #move: number;
  #battle = new Battle([0, 0]);
  #reporter: Reporter;
  /** The battles before each restart of this game. */
  #earlier: Played[] = [];
  /** What is left of the replay that is being shown, from the present battle on. */
  #replay?: Played[];
  /** The battle that observations show in place of the current one. */
  #stale?: Battle;
  #commandsShown = 0;
  #endingsShown = 0;
  #loops = 0;

  constructor(faults: Faults) {
    this.#faults = faults;
    this.#player = faults.playerId ?? 1;
    this.#build = faults.build ?? VERSION.base_build;
    this.#move = this.#build < FIRST_WITH_GENERAL_MOVE ? PLAIN_MOVE : ABILITIES.move;
    this.#reporter = new Reporter({}, this.#player, this.#move);
  }

  respond(request: Request): Response {
    const call = callOf(request);
    if (this.status === "in_game" && this.#battle.result && (call === "action" || call === "step"))
      this.status = "ended";
    return { ...this.#answer(call, request), id: request.id ?? 0, status: this.status };
  }

  #answer(call: Call | undefined, request: Request): Response {
    if (!call) return { error: ["The request is empty or cannot be parsed"] };
    if (VALID_IN[call]?.includes(this.status) === false) {
      const reason = { ended: "Game has already ended", launched: "Not in a game" }[this.status as string];
      return { error: [reason ?? `${call} is not valid in status ${this.status}`] };
    }
    if (request.create_game?.realtime) return { error: ["The stand-in game does not run in real time"] };
    if (call === "save_replay" && this.#replay) return { error: ["A replay cannot be saved from a replay"] };
    const handler = this.#handlers[call] as ((body: unknown) => unknown) | undefined;
    if (!handler) return { error: [`The stand-in game does not support ${call}`] };
    const { warning } = this.#faults;
    try {
      return { [call]: handler(request[call]), error: warning && call === "join_game" ? [warning] : undefined };
    } catch (error) {
      // The stand-in game shares its process with a recording, which a client's mistake must not end.
      return { error: [(error as Error).message] };
    }
  }

  readonly #handlers: { [C in Call]?: (body: Asked<C>) => Reply<C> } = {
    ping: () => ({ ...VERSION, base_build: this.#build }),
    available_maps: () => ({ local_map_paths: [MAP_PATH] }),
    save_map: () => ({}),
    debug: () => ({}),
    game_info: () => this.#reporter.gameInfo(),
    data: ({ ability_id, unit_type_id }) => ({
      abilities: ability_id ? abilitiesWith(this.#move) : undefined,
      units: unit_type_id ? UNIT_TYPES : undefined,
    }),
    observation: () => this.#observe(),
    action: ({ actions = [] }) => ({ result: actions.map((action) => this.#act(action)) }),
    step: ({ count }) => this.#step(count || 1),
    save_replay: () => ({ data: writeReplay(this.#battle, this.#earlier) }),
    leave_game: () => this.#enter("launched"),
    quit: () => this.#enter("quit"),

    create_game: ({ local_map, battlenet_map_name, player_setup = [], random_seed }) => {
      const map = local_map?.map_path ?? battlenet_map_name;
      if (!map) return { error: "MissingMap" };
      if (!/assault/i.test(map))
        return { error: "InvalidMapPath", error_details: `the stand-in game has only ${MAP_PATH}` };
      if (player_setup.length === 0) return { error: "MissingPlayerSetup" };
      const participants = player_setup.filter(({ type }) => type === "Participant").length;
      if (participants !== 1) return { error: participants > 1 ? "MultiplayerUnsupported" : "InvalidPlayerSetup" };
      this.#earlier = [];
      return this.#begin("init_game", [random_seed ?? Math.floor(Math.random() * 2 ** 32), 0]);
    },
    join_game: ({ race, options }) => {
      if (!race) return { error: "MissingParticipation" };
      if (!options) return { error: "MissingOptions" };
      this.#reporter = new Reporter(options, this.#player, this.#move);
      return { ...this.#enter("in_game"), player_id: this.#player };
    },
    restart_game: () => {
      if (this.#replay) return { error: "LaunchError", error_details: "there is no game to restart" };
      const old = this.#battle;
      this.#earlier.push(playedOf(old));
      this.#begin("in_game", [old.seeds[0], old.seeds[1] + 1]);
      if (this.#faults.staleRestart) this.#stale = old;
      return { need_hard_reset: this.#loops > (this.#faults.hardResetAfter ?? Infinity) };
    },
    replay_info: ({ replay_data, download_data }) => {
      if (!replay_data) return { error: "MissingReplay" };
      const replay = readReplay(replay_data);
      if (!replay) return { error: "InvalidReplayData" };
      if (download_data && this.#build !== VERSION.base_build) {
        if (!this.#faults.download) return { error: "DownloadError" };
        this.#faults.download(VERSION.base_build);
      }
      const player_info = [{ player_info: { player_id: this.#player, type: "Participant" as const } }];
      const { game_version, data_version, base_build } = VERSION;
      const version = { game_version, data_version, base_build };
      return {
        map_name: MAP_NAME,
        local_map_path: MAP_PATH,
        player_info,
        game_duration_loops: replay.reduce((sum, { loops }) => sum + loops, 0),
        ...version,
      };
    },
    start_replay: ({ replay_data, observed_player_id, options }) => {
      if (!replay_data) return { error: "MissingReplay" };
      const replay = readReplay(replay_data);
      if (!replay) return { error: "InvalidReplayData" };
      if (observed_player_id !== this.#player) return { error: "InvalidObservedPlayerId" };
      if (!options) return { error: "MissingOptions" };
      this.#reporter = new Reporter(options, this.#player, this.#move);
      return this.#begin("in_replay", replay[0].seeds, replay);
    },
  };

  #enter(status: Status): Record<string, never> {
    this.status = status;
    return {};
  }

  #begin(status: Status, seeds: number[], replay?: Played[]): Record<string, never> {
    this.#battle = new Battle(seeds);
    this.#replay = replay;
    this.#stale = undefined;
    this.#commandsShown = this.#endingsShown = 0;
    return this.#enter(status);
  }

  #step(count: number): Reply<"step"> {
    const [played, ...later] = this.#replay ?? [];
    if (this.#battle.result && later.length > 0) {
      this.#begin("in_replay", later[0].seeds, later);
      return { simulation_loop: this.#loops };
    }
    const battle = this.#battle;
    this.#stale = undefined;
    for (let i = 0; i < count && !battle.result; i++, this.#loops++) {
      if (played) repeat(played, battle);
      battle.advance();
      if (played && battle.loop >= played.loops) battle.result ??= "Undecided";
    }
    if (battle.result && (played ? later.length === 0 : !this.#faults.silentEnding)) this.status = "ended";
    return { simulation_loop: this.#loops };
  }

  #act({ action_raw, action_feature_layer, action_ui }: Action): ActionResult {
    const reporter = this.#reporter;
    const command = action_raw?.unit_command ?? action_feature_layer?.unit_command;
    const refused = [this.#faults.refusedAbility, this.#move === PLAIN_MOVE && ABILITIES.move];
    if (command && refused.includes(command.ability_id ?? 0)) return "NotSupported";
    const clicked = action_feature_layer?.camera_move?.center_minimap;
    const centre =
      action_raw?.camera_move?.center_world_space ??
      (clicked && reporter.minimap && toWorld(reporter.minimap, clicked));
    if (centre) return this.#battle.moveCamera(centre);
    if (action_raw?.unit_command) return this.#battle.command(action_raw.unit_command);
    if (action_ui?.select_army) {
      reporter.selection = this.#battle.field.pieces.filter(({ side }) => side === SELF).map(({ tag }) => tag);
      return "Success";
    }
    if (!action_feature_layer?.unit_command) return "NotSupported";
    const {
      ability_id,
      target_screen_coord: onScreen,
      target_minimap_coord: onMinimap,
    } = action_feature_layer.unit_command;
    const [camera, pixel] = onScreen ? [reporter.screen, onScreen] : [reporter.minimap, onMinimap];
    const target_world_space_pos = camera && pixel && toWorld(camera, pixel);
    return this.#battle.command({ ability_id, unit_tags: reporter.selection, target_world_space_pos });
  }

  #observe(): Observed {
    const battle = this.#stale ?? this.#battle;
    const fresh = this.#battle.commands.slice(this.#commandsShown);
    this.#commandsShown += fresh.length;
    const ended = this.#stale !== undefined || this.status === "ended";
    const late = this.status === "ended" && this.#faults.lateResult && this.#endingsShown++ === 0;
    const result = ended && !late ? battle.result : undefined;
    const opposite = result === "Victory" ? "Defeat" : result === "Defeat" ? "Victory" : result;
    const results = [
      { player_id: this.#player, result },
      { player_id: rivalOf(this.#player), result: opposite },
    ] as const;
    return {
      actions: fresh.map(([game_loop, unit_command]) => ({ ...this.#reporter.action(unit_command), game_loop })),
      action_errors: battle.failures.splice(0),
      observation: result && this.#faults.stubEnding ? { game_loop: STUB_LOOP } : this.#reporter.observation(battle),
      player_result: result && results.toSorted((a, b) => a.player_id - b.player_id),
    };
  }
}
