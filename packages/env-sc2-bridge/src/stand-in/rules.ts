// Which calls the game accepts in which status, and the faults that the stand-in game can be told to show.

import type { Call, Status } from "../protocol/api.ts";

const PLAYING: Status[] = ["in_game", "in_replay", "ended"];

/**
 * Blizzard's table. A call that is not listed is always valid. PySC2 also creates, restarts and starts replays during
 * a game, which the real game evidently allows, so those are valid too.
 */
export const VALID_IN: Partial<Record<Call, Status[]>> = {
  create_game: ["launched", ...PLAYING],
  join_game: ["init_game"],
  restart_game: ["in_game", "ended"],
  start_replay: ["launched", ...PLAYING],
  leave_game: ["in_game"],
  quick_save: ["in_game"],
  quick_load: ["in_game", "ended"],
  game_info: PLAYING,
  observation: PLAYING,
  data: PLAYING,
  query: PLAYING,
  step: ["in_game", "in_replay"],
  action: ["in_game"],
  obs_action: ["in_replay"],
  debug: ["in_game"],
  map_command: ["in_game"],
  save_replay: ["in_game", "ended"],
};

/** That of 4.7. */
export const FIRST_WITH_GENERAL_MOVE = 70154;

/** Each has been reported of the real game. */
export interface Faults {
  /** Refuses connections for this many milliseconds after starting. */
  refuseFor?: number;
  /** Answers this many handshakes with 404. */
  notFound?: number;
  /** Stops answering at this step, counted from 1 since the launch. */
  hangAtStep?: number;
  /** Dies at this step. */
  crashAtStep?: number;
  /** The last observation holds nothing but the result. */
  stubEnding?: boolean;
  /** The end shows only when the next action or step is refused with "Game has already ended". */
  silentEnding?: boolean;
  /** The first observation after the end lacks the result. */
  lateResult?: boolean;
  /** After a restart, observations show the old episode until the next step. */
  staleRestart?: boolean;
  /** Asks for a hard reset after this many game loops in all. The real game's figure is 2^18. */
  hardResetAfter?: number;
  /** Sent beside the reply to join_game. */
  warning?: string;
  /** The player's id, which on a custom map need not be 1. */
  playerId?: number;
  /** The build that it claims to be, which a replay may not suit. One before 4.7 has no general Move. */
  build?: number;
  /** Stands for the download of a replay's build. Without it, as on Linux, the download fails. */
  download?(build: number): void;
  /** An ability that the units on this map do not have. */
  refusedAbility?: number;
  /** Quits without a reply. */
  silentQuit?: boolean;
}
