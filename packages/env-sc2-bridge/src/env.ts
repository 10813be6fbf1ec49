// StarCraft II as a gym environment. A game that hangs or dies truncates one episode, and is launched again.

import type { Env, Reset, Space, Transition } from "@elsewise/gym";
import { cameraMove, type Frame } from "./camera.ts";
import { Refused, Sc2Client, type Stepped } from "./client.ts";
import { GameLost, type GameSource, type Patience, patienceOf } from "./game.ts";
import { findMap } from "./install.ts";
import { launch } from "./launch.ts";
import { envIdOf } from "./names.ts";
import { type OrderOptions, type Orders, ordersOf } from "./orders.ts";
import type { Asked, Difficulty, Observed, Race } from "./protocol/api.ts";
import { commandKind, SELF } from "./protocol/codes.ts";
import type { Action } from "./protocol/world.ts";
import { resultFor, type RewardKind, rewardOf } from "./reward.ts";
import { interfaceFor, type Sc2Observation, spanOf, type View, viewOf, type ViewOptions } from "./view.ts";

export interface Sc2Options extends ViewOptions, OrderOptions, Patience {
  /** A .SC2Map file, or the name of one under the game's Maps folder. */
  map: string;
  /** Defaults to launching the game in SC2PATH. */
  game?: GameSource;
  /** Defaults to Terran. */
  race?: Race;
  /** A computer player, which melee maps need and mini-games do not. */
  opponent?: { race: Race; difficulty: Difficulty };
  /** Game loops a step, of 22.4 a second. Defaults to 8. */
  stepLoops?: number;
  /** Truncates an episode after this many steps. */
  maxSteps?: number;
  /** Defaults to "score". */
  reward?: RewardKind;
  disableFog?: boolean;
  /** Creates each game anew, for maps whose state a restart does not restore. Saving a replay switches it on. */
  recreate?: boolean;
  /** Leaves the camera where the map puts it. By default it follows the units under command. */
  fixedCamera?: boolean;
}

/** The game stops for good at loop 2^19. */
const LAST_LOOP = 524_000;
/** A game that is lost this often with no episode finished between is not worth launching again. */
const MOST_LOSSES = 3;

export class Sc2Env implements Env<Sc2Observation, readonly number[]> {
  id!: string;
  observationSpace!: Space;
  actionSpace!: Space;
  readonly #options: Sc2Options;
  readonly #map: Asked<"create_game">["local_map"];
  #view: View;
  #orders!: Orders;
  #frame!: Frame;
  #client?: Sc2Client;
  #player?: number;
  #last: Observed = {};
  /** The game that `open` starts has a fixed seed, so that the same options always give the same action space. */
  #seed?: number = 0;
  #isFirst = true;
  #losses = 0;
  /** Since the game was created. Its replay holds the episodes before each of them too. */
  #restarts = 0;
  #savesReplays = false;
  readonly #refusals = new Set<string>();
  /** Undefined between episodes. */
  #steps?: number;

  /** Starts a game, because unit names and the action space come from it. */
  static async open(options: Sc2Options): Promise<Sc2Env> {
    const env = new Sc2Env(options);
    try {
      await env.#describe(await env.#begin(false));
      return env;
    } catch (error) {
      await env.close();
      throw error;
    }
  }

  private constructor(options: Sc2Options) {
    this.#options = options;
    // Without names for now, so that a bad option fails before the game takes its time to start.
    this.#view = viewOf(options);
    this.#map = findMap(options.map);
  }

  async reset({ seed }: { seed?: number } = {}): Promise<Reset<Sc2Observation>> {
    const { opponent, recreate } = this.#options;
    const anew = this.#isFirst || seed !== undefined;
    if (anew) [this.#seed, this.#isFirst] = [seed, false];
    for (;;) {
      try {
        const client = await this.#begin(!anew && !opponent && !recreate && !this.#savesReplays);
        const { raw_data } = this.#last.observation ?? {};
        const isSeen = raw_data?.units?.some((unit) => unit.is_on_screen && unit.alliance === SELF);
        const moves = isSeen ? [] : this.#cameraMove();
        if (moves.length > 0) this.#last = await client.step(moves, 1);
        this.#steps = 0;
        return this.#seen();
      } catch (error) {
        await this.#recover(error);
      }
    }
  }

  async step(action: ArrayLike<number>): Promise<Transition<Sc2Observation>> {
    if (!this.#client || this.#steps === undefined) throw new Error("no episode is under way; call reset first");
    const { stepLoops = 8, maxSteps = Infinity, reward: kind = "score" } = this.#options;
    const before = this.#last.observation;
    const orders = this.#orders.actionsFor(action, before?.raw_data?.units ?? []);
    let stepped: Stepped;
    try {
      stepped = await this.#client.step([...orders, ...this.#cameraMove()], stepLoops);
    } catch (error) {
      await this.#recover(error);
      const { observation, info } = this.#seen();
      return { observation, reward: 0, terminated: false, truncated: true, info: { ...info, lost: true } };
    }
    this.#last = stepped;
    this.#showRefusals(orders, stepped);
    const result = resultFor(this.#player, stepped);
    const terminated = result !== undefined || this.#client.status === "ended";
    const truncated = !terminated && (++this.#steps >= maxSteps || (stepped.observation?.game_loop ?? 0) >= LAST_LOOP);
    if (terminated || truncated) [this.#steps, this.#losses] = [undefined, 0];
    const failures = [...stepped.results, ...(stepped.action_errors ?? []).map((error) => error.result)];
    const { observation, info } = this.#seen();
    return {
      observation,
      reward: rewardOf(kind, before?.score?.score ?? 0, stepped, result),
      terminated,
      truncated,
      info: { ...info, result, action_errors: failures.filter((failure) => failure !== "Success") },
    };
  }

  /** The current episode as a .SC2Replay. Call it before the next reset. */
  async saveReplay(): Promise<Uint8Array> {
    if (!this.#client) throw new Error("the game was lost, and its replay with it");
    // Only a new game begins a new replay.
    this.#savesReplays = true;
    if (this.#restarts > 0) {
      const earlier = `the ${this.#restarts} before it`;
      patienceOf(this.#options).warn(`this episode's replay also holds ${earlier}: to avoid that, set recreate`);
    }
    return this.#client.saveReplay();
  }

  async close(): Promise<void> {
    const client = this.#client;
    this.#client = this.#steps = undefined;
    await client?.close();
  }

  #seen(): Reset<Sc2Observation> {
    const { feature_layer_data, game_loop = 0 } = this.#last.observation ?? {};
    return { observation: this.#view.read(feature_layer_data), info: { game_loop } };
  }

  #cameraMove(): Action[] {
    return this.#options.fixedCamera ? [] : cameraMove(this.#frame, this.#last.observation);
  }

  /** Each once, since an agent goes on giving the same order. */
  #showRefusals(orders: Action[], { results }: Stepped): void {
    orders.forEach(({ action_raw }, i) => {
      if (!results[i] || results[i] === "Success") return;
      const ability = action_raw?.unit_command?.ability_id;
      const line = `StarCraft II refused an order to ${commandKind(ability)} (ability ${ability}) with the result ${results[i]}`;
      if (!this.#refusals.has(line)) patienceOf(this.#options).warn(line);
      this.#refusals.add(line);
    });
  }

  async #describe(client: Sc2Client): Promise<void> {
    const { map_name, start_raw } = await client.call("game_info", {});
    const data = await client.call("data", { unit_type_id: true, ability_id: true });
    this.#view = viewOf(this.#options, data.units);
    this.#orders = ordersOf(this.#options, data, this.#last.observation?.raw_data?.units ?? []);
    this.#frame = { span: spanOf(this.#options), area: start_raw?.playable_area ?? {}, types: this.#orders.types };
    this.id = envIdOf(map_name);
    this.observationSpace = this.#view.space;
    this.actionSpace = this.#orders.space;
  }

  /** Starts an episode, by the quickest way that works. */
  async #begin(mayRestart: boolean): Promise<Sc2Client> {
    if (this.#client && mayRestart) {
      const reply = await this.#client.call("restart_game", {}).catch((error: Error) => {
        if (!(error instanceof Refused)) throw error;
      });
      if (!reply || reply.need_hard_reset) await this.close();
    }
    const restarted = mayRestart && this.#client !== undefined;
    const client = (this.#client ??= await Sc2Client.open(this.#options.game ?? launch(), this.#options));
    if (!restarted) await this.#create(client);
    this.#restarts = restarted ? this.#restarts + 1 : 0;
    const endedAt = this.#last.observation?.game_loop;
    this.#last = await client.observe();
    // Straight after a restart, the game may show the end of the episode before.
    if (restarted && (this.#last.player_result || (endedAt && this.#last.observation?.game_loop === endedAt))) {
      this.#last = await client.step([], 1);
    }
    if (this.#last.player_result) {
      throw new Error(`the game on "${this.#options.map}" ended at once; a map for two players needs an opponent`);
    }
    return client;
  }

  async #create(client: Sc2Client): Promise<void> {
    const { race = "Terran", opponent, disableFog } = this.#options;
    // Each new game takes the next seed, so that a relaunch does not play the same episodes again.
    const seed = this.#seed === undefined ? undefined : this.#seed++ >>> 0;
    await client.call("create_game", {
      local_map: this.#map,
      player_setup: [{ type: "Participant" }, ...(opponent ? [{ type: "Computer" as const, ...opponent }] : [])],
      random_seed: seed,
      disable_fog: disableFog,
      realtime: false,
    });
    this.#player = (await client.call("join_game", { race, options: interfaceFor(this.#options) })).player_id;
  }

  async #recover(error: unknown): Promise<void> {
    if (!(error instanceof GameLost)) throw error;
    await this.close();
    if (++this.#losses >= MOST_LOSSES) throw error;
    patienceOf(this.#options).warn(`${error.message}; starting afresh`);
  }
}
