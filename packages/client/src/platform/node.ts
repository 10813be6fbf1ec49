// What the client needs from Node.

import { setImmediate } from "node:timers/promises";
import { parseAddress } from "../address.ts";
import { chooseServer, localToken, stateFolder } from "../local.ts";
import type { Platform } from "./browser.ts";

const exitActions = new Set<() => void>();
const runExitActions = (): void => exitActions.forEach((action) => action());

export const platform: Platform = {
  locator({ url = process.env.ELSEWISE_URL, token, ownProject }, background) {
    const state = stateFolder();
    const given = url ? parseAddress(url, token) : undefined;
    const named = given?.token ?? token ?? (process.env.ELSEWISE_TOKEN || undefined);
    let runs: string | undefined;
    return async () => {
      if (given && named) return { url: given.url, token: named };
      if (given) {
        const local = await chooseServer(state, { url: given.url.replace("//localhost:", "//127.0.0.1:"), background });
        return { url: given.url, token: local && localToken(state) };
      }
      // Once a run has begun in one folder, it must not continue in another.
      const server = await chooseServer(state, { runs, ownProject, background });
      runs ??= server?.runs;
      return server && { url: server.url, token: named ?? localToken(state) };
    };
  },

  async openSocket(url, token, events, background) {
    const { WebSocket } = await import("ws");
    const socket = new WebSocket(url, {
      headers: { authorization: `Bearer ${token}` },
      perMessageDeflate: false,
      handshakeTimeout: 30_000,
      maxPayload: 2 ** 30,
      // Masks protect proxies from scripts in web pages. An empty one saves both ends a pass over every byte.
      generateMask: (mask) => void mask.fill(0),
      finishRequest(request) {
        request.on("socket", (tcp) => (background ? tcp.unref() : tcp).setKeepAlive(true, 15_000)).end();
      },
    });
    let reason: string | undefined;
    socket.on("message", (data: Buffer) => events.message(data));
    socket.on("error", (error: NodeJS.ErrnoException) => (reason ??= error.message || error.code));
    socket.on("unexpected-response", (_, { statusCode, statusMessage }) => {
      socket.terminate();
      reason = `it replied ${statusCode} ${statusMessage}`;
    });
    socket.on("close", () => events.close(reason ?? "the connection closed"));
    return { send: (bytes) => socket.send(bytes), close: () => socket.terminate() };
  },

  after(ms, action, background) {
    const timer = setTimeout(action, ms);
    if (background) timer.unref();
    return () => clearTimeout(timer);
  },

  turn: () => setImmediate(),

  atExit(action) {
    if (exitActions.size === 0) process.on("beforeExit", runExitActions);
    exitActions.add(action);
    return () => {
      if (exitActions.delete(action) && exitActions.size === 0) process.off("beforeExit", runExitActions);
    };
  },
};
