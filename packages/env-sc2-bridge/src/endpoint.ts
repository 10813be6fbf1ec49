// The game's endpoint, /sc2api, as the stand-in game and the proxy serve it: on loopback, to one client at a time.

import { once } from "node:events";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";

export interface Endpoint {
  url: string;
  port: number;
  close(): Promise<void>;
}

export interface EndpointOptions {
  port?: number;
  /** False answers the handshake with 404, as the game does while it starts. */
  ready?(): boolean;
  connected(socket: WebSocket): void;
  /** For plain HTTP requests. */
  requested?: RequestListener;
}

export async function serveEndpoint({ port = 0, ready, connected, requested }: EndpointOptions): Promise<Endpoint> {
  // PySC2 sends its binary requests in text frames.
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 2 ** 30, skipUTF8Validation: true });
  const server = createServer((request, response) => {
    if (requested && isLocal(request)) requested(request, response);
    else response.writeHead(requested ? 403 : 404).end();
  });
  server.on("upgrade", async (request, stream, head) => {
    stream.on("error", () => {});
    const refuse = (status: string): void => void stream.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`);
    if (!isLocal(request)) return refuse("403 Forbidden");
    if (request.url !== "/sc2api" || ready?.() === false) return refuse("404 Not Found");
    // A client that reconnects at once can arrive before the end of its last connection does.
    for (const other of sockets.clients)
      await once(other, "close", { signal: AbortSignal.timeout(1000) }).catch(() => {});
    if (sockets.clients.size > 0) return stream.destroy();
    sockets.handleUpgrade(request, stream, head, (socket) => connected(socket.on("error", () => {})));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  const bound = (server.address() as AddressInfo).port;
  return {
    url: `ws://127.0.0.1:${bound}/sc2api`,
    port: bound,
    async close() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** Keeps web pages out. Some bots' libraries send an Origin, but then it is the endpoint's own address. */
function isLocal({ headers: { host = "", origin } }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && (origin === undefined || origin === `http://${host}`);
}
