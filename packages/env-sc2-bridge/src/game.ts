// A running game, and how to get a socket to it.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";

export interface Game {
  url: string;
  /** Whether the bridge started it, and so may end it. */
  owned: boolean;
  /** How the process ended, once it has. */
  exit(): string | undefined;
  /** The end of its error output. */
  output(): string;
  stop(): Promise<void>;
}

/** The exact build that a replay needs. */
export interface Version {
  base_build?: number;
  data_version?: string;
}

/** Called again after each failure, for a fresh game. */
export type GameSource = (version?: Version) => Promise<Game>;

export interface Patience {
  /** Milliseconds to wait for the game to accept a connection. Defaults to 360,000. */
  startTimeout?: number;
  /** Milliseconds to wait for a reply. Defaults to 120,000. */
  timeout?: number;
  /** Receives warnings, one line each. Defaults to standard error. */
  warn?(line: string): void;
}

export function patienceOf(options: Patience): Required<Patience> {
  const { startTimeout = 360_000, timeout = 120_000, warn = (line) => console.error(`warning: ${line}`) } = options;
  return { startTimeout, timeout, warn };
}

/** The game hung, died or dropped the connection. A fresh one may work. */
export class GameLost extends Error {
  override readonly name = "GameLost";

  constructor(what: string, game: Game) {
    const output = game
      .output()
      .trim()
      .split(/\s*\n\s*/)
      .slice(-8)
      .join(" | ");
    const exit = game.exit();
    super(`StarCraft II ${what}${exit ? ` (${exit})` : ""}${output && `; its last output: ${output}`}`);
  }
}

/** The error for a connection that has closed. A dying process closes its sockets before its last words arrive. */
export async function connectionLost(game: Game): Promise<GameLost> {
  for (let i = 0; i < 20 && game.owned && !game.exit(); i++) await sleep(50);
  return new GameLost("closed the connection", game);
}

/** A game that someone else started, at a port on this machine, HOST:PORT or a ws:// address. */
export function attach(address: string | number): GameSource {
  const text = String(address)
    .trim()
    .replace(/^(\d+)$/, "127.0.0.1:$1");
  const url = URL.parse(text.includes("://") ? text : `ws://${text}`);
  if (!url?.port || url.protocol !== "ws:") {
    throw new RangeError(`the game's address must be PORT, HOST:PORT or ws://HOST:PORT/sc2api, not "${address}"`);
  }
  if (url.pathname === "/") url.pathname = "/sc2api";
  return async () => ({ url: url.href, owned: false, exit: () => undefined, output: () => "", stop: async () => {} });
}

/** A starting game first refuses connections, and then may answer 404. Both are retried. */
export async function openSocket(
  game: Game,
  { startTimeout, warn }: Required<Patience>,
  signal?: AbortSignal,
): Promise<WebSocket> {
  const deadline = Date.now() + startTimeout;
  // The address of a game that someone else started may simply be wrong.
  let warnAt = game.owned ? Infinity : Date.now() + 2000;
  for (let pause = 20; ; pause = Math.min(1000, pause * 1.5)) {
    // The game drops a connection that sends fragments. Without compression, each message is one frame.
    const handshakeTimeout = Math.max(1000, deadline - Date.now());
    const socket = new WebSocket(game.url, { perMessageDeflate: false, maxPayload: 2 ** 30, handshakeTimeout });
    // Every error is followed by "close", which is where the socket's users deal with it.
    socket.on("error", () => {});
    let status: number | undefined;
    socket.on("unexpected-response", (_, response) => {
      status = response.statusCode;
      socket.terminate();
    });
    try {
      await once(socket, "open", { signal });
      return socket;
    } catch (error) {
      socket.terminate();
      signal?.throwIfAborted();
      if (game.exit()) throw new GameLost("ended while starting", game);
      const { code, message } = error as NodeJS.ErrnoException;
      const starting = code === "ECONNREFUSED" || status === 404 || (game.owned && code === "ECONNRESET");
      if (!starting || Date.now() > deadline) {
        const fault = status ? `it replied ${status}` : message || code;
        const cause = code === "ECONNRESET" ? "it hung up, so another client may be attached" : fault;
        throw new GameLost(`accepted no connection at ${game.url}: ${cause}`, game);
      }
      if (Date.now() > warnAt) {
        warnAt = Infinity;
        warn(`no game answers at ${game.url} yet; waiting up to ${startTimeout / 1000} s`);
      }
      await sleep(pause, undefined, { signal });
    }
  }
}
