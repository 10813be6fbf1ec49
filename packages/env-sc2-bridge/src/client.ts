// One connection to the game. Calls may be pipelined, because replies come in the order of the requests.

import type { WebSocket } from "ws";
import {
  connectionLost,
  type Game,
  GameLost,
  type GameSource,
  openSocket,
  type Patience,
  patienceOf,
  type Version,
} from "./game.ts";
import { type Asked, type Call, type Observed, type Reply, Request, Response, type Status } from "./protocol/api.ts";
import { STUB_LOOP } from "./protocol/codes.ts";
import type { Action, ActionResult } from "./protocol/world.ts";

/** The game turned a request down, and is as it was. */
export class Refused extends Error {
  override readonly name = "Refused";
}

export interface Stepped extends Observed {
  /** One for each action sent, unless the game had already ended. */
  results: ActionResult[];
}

interface Waiter {
  id: number;
  resolve(response: Response): void;
  reject(error: Error): void;
}

export class Sc2Client {
  /** As of the latest reply. */
  status: Status = "unknown";
  readonly #game: Game;
  readonly #socket: WebSocket;
  readonly #warn: (line: string) => void;
  readonly #waiting: Waiter[] = [];
  readonly #watchdog: NodeJS.Timeout;
  #lastId = 0;
  #lost?: Error;
  #previous: Observed["observation"];

  static async open(source: GameSource, options: Patience = {}, version?: Version): Promise<Sc2Client> {
    const patience = patienceOf(options);
    const game = await source(version);
    try {
      const client = new Sc2Client(game, await openSocket(game, patience), patience);
      await client.call("ping", {});
      return client;
    } catch (error) {
      await game.stop();
      throw error;
    }
  }

  private constructor(game: Game, socket: WebSocket, { timeout, warn }: Required<Patience>) {
    this.#game = game;
    this.#socket = socket;
    this.#warn = warn;
    const expire = (): void => {
      if (this.#waiting.length > 0) this.#lose(new GameLost(`gave no reply for ${timeout / 1000} s`, game));
    };
    this.#watchdog = setTimeout(expire, timeout).unref();
    socket.on("message", (data: Buffer) => this.#receive(data));
    socket.on("close", async () => this.#lose(this.#lost ?? (await connectionLost(game))));
  }

  /** Any call of the API. Throws Refused for an error in the envelope or in the reply, and GameLost for no reply. */
  async call<C extends Call>(call: C, body: Asked<C>): Promise<Reply<C>> {
    const response = await this.#send({ [call]: body });
    const reply = response[call] as (Reply<C> & { error?: string; error_details?: string }) | undefined;
    const errors = response.error?.join("; ");
    if (!reply) throw new Refused(`StarCraft II refused ${call}: ${errors ?? "it gave no reason"}`);
    if (reply.error) {
      throw new Refused(
        `StarCraft II refused ${call}: ${[reply.error, reply.error_details].filter(Boolean).join(": ")}`,
      );
    }
    if (errors && !GAME_OVER.test(errors)) this.#warn(`StarCraft II, on ${call}: ${errors}`);
    return reply;
  }

  /** Where the game ends with a stub, the frame before it stands in, with the stub's result and actions. */
  async observe(): Promise<Observed> {
    let observed = await this.call("observation", {});
    if (this.status === "ended" && !observed.player_result) {
      // The result can come one observation late.
      observed = { ...observed, player_result: (await this.call("observation", {})).player_result };
    }
    if (isStub(observed)) return { ...observed, observation: this.#previous };
    this.#previous = observed.observation;
    return observed;
  }

  /** Acts, advances by `loops` and observes, in one round trip. */
  async step(actions: Action[], loops: number): Promise<Stepped> {
    const [acted, , observed] = await Promise.all([
      actions.length > 0 ? this.call("action", { actions }).catch(unlessGameOver) : undefined,
      this.call("step", { count: loops }).catch(unlessGameOver),
      this.observe(),
    ]);
    return { ...observed, results: acted?.result ?? [] };
  }

  async saveReplay(): Promise<Uint8Array> {
    const { data } = await this.call("save_replay", {});
    if (!data?.length) throw new Refused("StarCraft II saved an empty replay");
    return data;
  }

  /** Quits a game that the bridge launched. One that it attached to is left running. */
  async close(): Promise<void> {
    if (this.#game.owned && !this.#lost) {
      // The game may exit without a reply.
      const closed = new Promise((resolve) => this.#socket.once("close", resolve));
      const late = new Promise((resolve) => setTimeout(resolve, 3000).unref());
      await Promise.race([this.call("quit", {}).catch(() => {}), closed, late]);
    }
    this.#lose(new Error("the connection to StarCraft II has been closed"));
    await this.#game.stop();
  }

  #send(request: Request): Promise<Response> {
    return new Promise((resolve, reject) => {
      if (this.#lost) throw this.#lost;
      const id = ++this.#lastId;
      this.#socket.send(Request.encode({ ...request, id }));
      if (this.#waiting.push({ id, resolve, reject }) === 1) this.#watchdog.refresh();
    });
  }

  #receive(data: Uint8Array): void {
    try {
      const response = Response.decode(data);
      // Old builds echo no id, or 0.
      if (this.#waiting.length === 0 || (response.id && response.id !== this.#waiting[0].id)) {
        throw new RangeError(`it answers request ${response.id}, which is not next`);
      }
      this.status = response.status ?? this.status;
      this.#watchdog.refresh();
      this.#waiting.shift()?.resolve(response);
    } catch (error) {
      this.#lose(new GameLost(`sent a bad reply: ${(error as Error).message}`, this.#game));
    }
  }

  #lose(error: Error): void {
    this.#lost ??= error;
    clearTimeout(this.#watchdog);
    this.#socket.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(this.#lost);
  }
}

const GAME_OVER = /game has already ended/i;

/** A game can end while its last known status is in_game. The observation that follows has the result. */
function unlessGameOver(error: Error): undefined {
  if (!(error instanceof Refused && GAME_OVER.test(error.message))) throw error;
}

export function isStub({ observation }: Observed): boolean {
  return !observation || observation.game_loop === STUB_LOOP;
}
