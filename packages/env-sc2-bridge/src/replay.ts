// Plays a replay back, as one player saw it.

import { Sc2Client } from "./client.ts";
import type { GameSource, Patience } from "./game.ts";
import { findMap } from "./install.ts";
import { launch } from "./launch.ts";
import { type Episode, Rollout, type RolloutOptions } from "./rollout.ts";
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

/** Undefined for a replay that is over before its first step. */
export async function playReplay(replay_data: Uint8Array, options: ReplayOptions = {}): Promise<Episode | undefined> {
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
      await client.close();
      client = await Sc2Client.open(game, options, info);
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
    let over = rollout.add(await client.observe());
    while (!over && client.status === "in_replay" && !options.signal?.aborted)
      over = rollout.add(await client.step([], stepLoops));
    return rollout.finish(over || client.status === "ended" ? "terminated" : "lost");
  } finally {
    await client.close();
  }
}
