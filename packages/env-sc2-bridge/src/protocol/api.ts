// Requests and responses: the part of Blizzard's sc2api.proto that the bridge uses, with its names and field numbers.

import { DIFFICULTIES, RACES } from "../names.ts";
import { bool, bytes, enumeration, float, type Infer, int, message, text } from "./codec.ts";
import { AbilityData, Action, ActionResult, Observation, PointI, StartRaw, UnitTypeData } from "./world.ts";

const Status = enumeration({ launched: 1, init_game: 2, in_game: 3, in_replay: 4, ended: 5, quit: 6, unknown: 99 });
const Race = enumeration([...RACES]);
const Difficulty = enumeration([...DIFFICULTIES]);
const PlayerType = enumeration(["Participant", "Computer", "Observer"]);
const PlayerResult = message({
  player_id: [1, int],
  result: [2, enumeration(["Victory", "Defeat", "Tie", "Undecided"])],
});
const PlayerInfo = message({
  player_id: [1, int],
  type: [2, PlayerType],
  race_requested: [3, Race],
  race_actual: [4, Race],
});

const Camera = message({
  width: [1, float],
  resolution: [2, PointI],
  minimap_resolution: [3, PointI],
  crop_to_playable_area: [4, bool],
  allow_cheating_layers: [5, bool],
});
const InterfaceOptions = message({ raw: [1, bool], score: [2, bool], feature_layer: [3, Camera] });

const Unread = message({});

/** Calls whose contents the bridge neither writes nor reads. They have the same numbers in both directions. */
const UNREAD = {
  leave_game: [5, Unread],
  quick_save: [6, Unread],
  quick_load: [7, Unread],
  quit: [8, Unread],
  query: [14, Unread],
  debug: [20, Unread],
  obs_action: [21, Unread],
} as const;

const CreateGame = message({
  local_map: [1, message({ map_path: [1, text], map_data: [7, bytes] })],
  battlenet_map_name: [2, text],
  player_setup: [3, message({ type: [1, PlayerType], race: [2, Race], difficulty: [3, Difficulty] }), "repeated"],
  disable_fog: [4, bool],
  random_seed: [5, int],
  realtime: [6, bool],
});

const StartReplay = message({
  replay_path: [1, text],
  observed_player_id: [2, int],
  options: [3, InterfaceOptions],
  disable_fog: [4, bool],
  replay_data: [5, bytes],
  map_data: [6, bytes],
});

export const Request = message({
  create_game: [1, CreateGame],
  join_game: [2, message({ race: [1, Race], observed_player_id: [2, int], options: [3, InterfaceOptions] })],
  restart_game: [3, Unread],
  start_replay: [4, StartReplay],
  game_info: [9, Unread],
  observation: [10, Unread],
  action: [11, message({ actions: [1, Action, "repeated"] })],
  step: [12, message({ count: [1, int] })],
  data: [13, message({ ability_id: [1, bool], unit_type_id: [2, bool] })],
  save_replay: [15, Unread],
  replay_info: [16, message({ replay_data: [2, bytes], download_data: [3, bool] })],
  available_maps: [17, Unread],
  save_map: [18, Unread],
  ping: [19, Unread],
  map_command: [22, Unread],
  ...UNREAD,
  id: [97, int],
});

const CreateError = enumeration([
  "MissingMap",
  "InvalidMapPath",
  "InvalidMapData",
  "InvalidMapName",
  "InvalidMapHandle",
  "MissingPlayerSetup",
  "InvalidPlayerSetup",
  "MultiplayerUnsupported",
]);
const JoinError = enumeration([
  "MissingParticipation",
  "InvalidObservedPlayerId",
  "MissingOptions",
  "MissingPorts",
  "GameFull",
  "LaunchError",
  "FeatureUnsupported",
  "NoSpaceForUser",
  "MapDoesNotExist",
  "CannotOpenMap",
  "ChecksumError",
  "NetworkError",
  "OtherError",
]);
const ReplayError = enumeration([
  "MissingReplay",
  "InvalidReplayPath",
  "InvalidReplayData",
  "InvalidMapData",
  "InvalidObservedPlayerId",
  "MissingOptions",
  "LaunchError",
]);
const InfoError = enumeration([
  "MissingReplay",
  "InvalidReplayPath",
  "InvalidReplayData",
  "ParsingError",
  "DownloadError",
]);

const GameInfo = message({
  map_name: [1, text],
  local_map_path: [2, text],
  player_info: [3, PlayerInfo, "repeated"],
  start_raw: [4, StartRaw],
  options: [5, InterfaceOptions],
});

export const Observed = message({
  actions: [1, Action, "repeated"],
  action_errors: [2, message({ unit_tag: [1, int], ability_id: [2, int], result: [3, ActionResult] }), "repeated"],
  observation: [3, Observation],
  player_result: [4, PlayerResult, "repeated"],
});

const ReplayInfo = message({
  map_name: [1, text],
  local_map_path: [2, text],
  player_info: [3, message({ player_info: [1, PlayerInfo], player_result: [2, PlayerResult] }), "repeated"],
  game_duration_loops: [4, int],
  game_version: [6, text],
  base_build: [8, int],
  error: [9, InfoError],
  error_details: [10, text],
  data_version: [11, text],
});

export const Response = message({
  create_game: [1, message({ error: [1, CreateError], error_details: [2, text] })],
  join_game: [2, message({ player_id: [1, int], error: [2, JoinError], error_details: [3, text] })],
  restart_game: [
    3,
    message({ error: [1, enumeration(["LaunchError"])], error_details: [2, text], need_hard_reset: [3, bool] }),
  ],
  start_replay: [4, message({ error: [1, ReplayError], error_details: [2, text] })],
  game_info: [9, GameInfo],
  observation: [10, Observed],
  action: [11, message({ result: [1, ActionResult, "repeated"] })],
  step: [12, message({ simulation_loop: [1, int] })],
  data: [13, message({ abilities: [1, AbilityData, "repeated"], units: [2, UnitTypeData, "repeated"] })],
  save_replay: [15, message({ data: [1, bytes] })],
  replay_info: [16, ReplayInfo],
  available_maps: [17, message({ local_map_paths: [1, text, "repeated"] })],
  save_map: [18, message({ error: [1, enumeration(["InvalidMapData"])] })],
  ping: [19, message({ game_version: [1, text], data_version: [2, text], data_build: [3, int], base_build: [4, int] })],
  map_command: [22, message({ error: [1, enumeration(["NoTriggerError"])], error_details: [2, text] })],
  ...UNREAD,
  id: [97, int],
  error: [98, text, "repeated"],
  status: [99, Status],
});

export type Request = Infer<typeof Request>;
export type Response = Infer<typeof Response>;
export type Call = Exclude<keyof Request, "id">;
export type Asked<C extends Call> = NonNullable<Request[C]>;
export type Reply<C extends Call> = NonNullable<Response[C]>;
export type Status = Infer<typeof Status>;
export type Race = Infer<typeof Race>;
export type Difficulty = Infer<typeof Difficulty>;
export type InterfaceOptions = Infer<typeof InterfaceOptions>;
/** Blizzard's ResponseObservation. */
export type Observed = Infer<typeof Observed>;
export type Result = NonNullable<Infer<typeof PlayerResult>["result"]>;

/** Which call a request makes. */
export function callOf(request: Request): Call | undefined {
  return Object.keys(request).find((key): key is Call => key !== "id");
}

/** Bytes that are no request read as an empty one. */
export function readRequest(data: Uint8Array): Request {
  try {
    return Request.decode(data);
  } catch {
    return {};
  }
}
