// Plays a replay back, as one player saw it.

import { isStub, Sc2Client } from "./client.ts";
import type { GameSource, Patience } from "./game.ts";
import { findMap } from "./install.ts";
import { launch } from "./launch.ts";
import { type Ending, type Episode, Rollout, type RolloutOptions } from "./rollout.ts";
import { interfaceFor } from "./view.ts";

export interface ReplayOptions extends RolloutOptions, Patience {
  /** Defaults to launching the game in SC2PATH. */
  game?: GameSource;
  /** Whose view and actions. Defaults to the first player. */
  player?: number;
  /** The map, where the game cannot find the one that the replay names. */
  map?: string;
  /** Game loops a step. Defaults to 8. */
  stepLoops?: number;
  disableFog?: boolean;
  /** Stops early, with what has been played so far. */
  signal?: AbortSignal;
}

/** The replay's last episode. Undefined for one that is over before its first step. */
export async function playReplay(replay: Uint8Array, options: ReplayOptions = {}): Promise<Episode | undefined> {
  let last: Episode | undefined;
  for await (const episode of replayEpisodes(replay, options)) last = episode;
  return last;
}

/** A game that was restarted has one replay for all of its episodes. */
export async function* replayEpisodes(replay_data: Uint8Array, options: ReplayOptions = {}): AsyncGenerator<Episode> {
  const { game = launch(), stepLoops = 8 } = options;
  const wanted = interfaceFor(options);
  let client = await Sc2Client.open(game, options);
  try {
    const info = await client.call("replay_info", { replay_data });
    const isRight = async (): Promise<boolean> => {
      const { base_build, data_version } = await client.call("ping", {});
      return base_build === info.base_build && data_version === info.data_version;
    };
    if (!(await isRight())) {
      // Where the game cannot download that build, as on Linux, it may well be installed already.
      const failure = await client.call("replay_info", { replay_data, download_data: true }).then(
        () => "",
        (error: Error) => `. Its download failed: ${error.message}`,
      );
      await client.close();
      client = await Sc2Client.open(game, options, info).catch((cause: Error) => {
        throw failure ? new Error(cause.message + failure, { cause }) : cause;
      });
      if (!(await isRight()))
        throw new Error(`the replay needs StarCraft II ${info.game_version}, build ${info.base_build}`);
    }
    const players = (info.player_info ?? []).map(({ player_info }) => player_info?.player_id);
    const { player = players[0], map = info.local_map_path } = options;
    if (!players.includes(player))
      throw new RangeError(`the replay has the players ${players.join(", ")}, not ${player}`);
    await client.call("start_replay", {
      replay_data,
      map_data: map ? findMap(map).map_data : undefined,
      observed_player_id: player,
      options: wanted,
      disable_fog: options.disableFog,
    });
    const rollout = new Rollout(options);
    rollout.player = player;
    rollout.info = await client.call("game_info", {});
    rollout.unitTypes = (await client.call("data", { unit_type_id: true })).units ?? [];
    const finished = (ending: Ending): Episode[] => [rollout.finish(ending) ?? []].flat();
    let loop = 0;
    for (let observed = await client.observe(); ; observed = await client.step([], stepLoops)) {
      const now = isStub(observed) ? loop : (observed.observation?.game_loop ?? 0);
      if (now < loop) yield* finished("truncated");
      loop = now;
      if (rollout.add(observed) || client.status === "ended") yield* finished("terminated");
      if (client.status !== "in_replay" || options.signal?.aborted) break;
    }
    yield* finished("lost");
  } finally {
    await client.close();
  }
}
