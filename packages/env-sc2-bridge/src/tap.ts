// Follows a bot's conversation with the game, and turns it into episodes.

import { Response } from "./protocol/api.ts";
import { type Ending, type Episode, Rollout, type RolloutOptions } from "./rollout.ts";

export class Tap<Note> {
  /** The number of the latest episode. Each game that is joined, restarted or replayed counts, from 0. */
  episode = -1;
  readonly #rollout: Rollout<Note>;
  readonly #emit: (episode: Episode<Note>) => void;
  readonly #warn: (line: string) => void;
  #open = false;

  constructor(options: RolloutOptions, emit: (episode: Episode<Note>) => void, warn: (line: string) => void) {
    this.#rollout = new Rollout(options);
    this.#emit = emit;
    this.#warn = warn;
  }

  get hasNames(): boolean {
    return this.#rollout.unitTypes.length > 0;
  }

  /** Never throws: whatever cannot be recorded is no reason to disturb the bot. */
  see(data: Uint8Array): void {
    try {
      this.#follow(Response.decode(data));
    } catch (error) {
      this.#warn(`episode ${this.episode} is not recorded from here on: ${(error as Error).message}`);
      this.end("lost");
    }
  }

  /** Keeps a note with a frame of the episode under way. Throws if there is no such frame. */
  note(gameLoop: number, note: Note, episode = this.episode): void {
    if (episode !== this.episode || !this.#open) {
      throw new RangeError(`episode ${episode} is not under way${this.#open ? `; episode ${this.episode} is` : ""}`);
    }
    if (!this.#rollout.note(gameLoop, note)) throw new RangeError(`the bot has not observed game loop ${gameLoop}`);
  }

  end(ending: Ending): void {
    this.#open = false;
    try {
      const episode = this.#rollout.finish(ending);
      if (episode) this.#emit(episode);
    } catch (error) {
      this.#warn(`episode ${this.episode} is not recorded: ${(error as Error).message}`);
    }
  }

  #follow({
    join_game,
    restart_game,
    start_replay,
    leave_game,
    quit,
    game_info,
    data,
    observation,
    status,
  }: Response): void {
    const rollout = this.#rollout;
    const start = join_game ?? restart_game ?? start_replay;
    if (leave_game || quit || status === "init_game" || (start && !start.error)) this.end("truncated");
    if (start && !start.error) {
      this.episode++;
      this.#open = true;
      if (!restart_game) rollout.player = join_game?.player_id;
    }
    if (game_info) rollout.info = game_info;
    if (data?.units) rollout.unitTypes = data.units;
    if (!observation || !this.#open) return;
    rollout.player ??= observation.observation?.player_common?.player_id;
    if (rollout.add(observation)) this.end("terminated");
  }
}
