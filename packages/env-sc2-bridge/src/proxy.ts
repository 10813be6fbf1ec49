// Sits between a bot and the game. Every message passes through unchanged, and rollouts are recorded.

import type { RequestListener } from "node:http";
import type { WebSocket } from "ws";
import { type Endpoint, serveEndpoint } from "./endpoint.ts";
import { connectionLost, type Game, GameLost, type GameSource, openSocket, type Patience, patienceOf } from "./game.ts";
import { launch } from "./launch.ts";
import { type Call, callOf, readRequest, Request } from "./protocol/api.ts";
import type { Episode, RolloutOptions } from "./rollout.ts";
import { Tap } from "./tap.ts";
import { viewOf } from "./view.ts";

export interface ProxyOptions<Note> extends RolloutOptions, Patience {
  /** Defaults to launching the game in SC2PATH. */
  game?: GameSource;
  /** On the loopback interface. Defaults to any free one. */
  port?: number;
  /** Asks the game for unit names when the bot has not. This is the one request that the proxy can add. */
  askNames?: boolean;
  onEpisode(episode: Episode<Note>): void;
  /** A bot has disconnected, and its last episode has been given. */
  onLeave?(): void;
  /** Serves plain HTTP requests to the same port. */
  requested?: RequestListener;
}

export interface Sc2Proxy<Note> extends Endpoint {
  note: Tap<Note>["note"];
}

export async function startProxy<Note = never>(options: ProxyOptions<Note>): Promise<Sc2Proxy<Note>> {
  const { game: source = launch(), port, requested, askNames } = options;
  const patience = patienceOf(options);
  const { timeout, warn } = patience;
  // A bad layer or size should fail now, and not when a bot has begun to play.
  viewOf(options);
  const tap = new Tap(options, options.onEpisode, warn);
  const closing = new AbortController();
  let game: Game | undefined = await source();
  let relaying = Promise.resolve();

  const stopGame = async (): Promise<void> => {
    const old = game;
    game = undefined;
    await old?.stop();
  };

  /** The game outlives a connection, because one client may create a game for another to join. */
  const relay = async (bot: WebSocket): Promise<void> => {
    try {
      if (game?.exit()) await stopGame();
      game ??= await source();
      const quit = await pass(bot, await openSocket(game, patience, closing.signal), game, tap, {
        timeout,
        askNames,
      });
      tap.end(closing.signal.aborted ? "lost" : "truncated");
      if (quit) await stopGame();
    } catch (error) {
      if (!closing.signal.aborted) warn((error as Error).message);
      tap.end("lost");
      await stopGame();
    }
    bot.resume();
    bot.close();
    options.onLeave?.();
  };

  const connected = (bot: WebSocket): void => {
    bot.pause();
    relaying = relaying.then(() => relay(bot));
  };
  const endpoint = await serveEndpoint({ port, requested, connected }).catch(async (error) => {
    await stopGame();
    throw error;
  });
  return {
    ...endpoint,
    note: (...note) => tap.note(...note),
    async close() {
      closing.abort();
      await endpoint.close();
      await relaying;
      await stopGame();
    },
  };
}

/** Resolves when the bot has gone, with whether it told the game to quit. Rejects when the game is lost. */
function pass<Note>(
  bot: WebSocket,
  socket: WebSocket,
  game: Game,
  tap: Tap<Note>,
  { timeout, askNames }: { timeout: number; askNames?: boolean },
): Promise<boolean> {
  const pending: (Call | "names" | undefined)[] = [];
  let watchdog: NodeJS.Timeout;
  let quit = false;
  return new Promise<boolean>((resolve, reject) => {
    watchdog = setTimeout(() => {
      // Joining waits for the other players, however long they take.
      if (pending.length === 0 || pending[0] === "join_game") return;
      reject(new GameLost(`gave no reply for ${timeout / 1000} s`, game));
    }, timeout);
    bot.on("message", (data: Buffer, binary) => {
      socket.send(data, { binary });
      const call = callOf(readRequest(data));
      quit ||= call === "quit";
      if (pending.push(call) === 1) watchdog.refresh();
    });
    socket.on("message", (data: Buffer, binary) => {
      const call = pending.shift();
      if (call !== "names") bot.send(data, { binary });
      watchdog.refresh();
      tap.see(data);
      if (askNames && call === "observation" && !tap.hasNames) {
        askNames = false;
        socket.send(Request.encode({ data: { unit_type_id: true } }));
        pending.push("names");
      }
    });
    bot.on("close", () => resolve(quit));
    socket.on("close", async () => (quit ? resolve(quit) : reject(await connectionLost(game))));
    if (bot.readyState === bot.CLOSED) resolve(quit);
    bot.resume();
  }).finally(() => {
    clearTimeout(watchdog);
    socket.removeAllListeners("message").removeAllListeners("close").terminate();
  });
}
