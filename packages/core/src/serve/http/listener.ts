// Listens, and lets in the requests and sockets that pass the checks.

import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { ElsewiseError, encodeMessage, LIMITS, PROTOCOL_VERSION } from "@elsewise/client";
import { proofOf } from "@elsewise/client/local";
import { WebSocket, WebSocketServer } from "ws";
import { foreignness, isAmong, tokenOf } from "./access.ts";
import { respond, serveFile, serveStudy } from "./pages.ts";

export const DEFAULT_PORT = 7459;
const SPARE_PORTS = 50;

export interface ListenerOptions {
  host: string;
  port?: number;
  allowHosts: string[];
  tokens: string[];
  /** The token of the state folder, which the server proves that it knows. */
  storedToken: string;
  runs: string;
  viewer?: string;
  admit(socket: WebSocket): void;
  warn(message: string): void;
}

export interface Listener {
  port: number;
  close(): Promise<void>;
}

/** `ws` answers an oversized message with a bare status code, as soon as it has read the length. */
class ExplainingSocket extends WebSocket {
  override close(code?: number, reason?: string | Buffer): void {
    const message = `a message may have ${LIMITS.message_bytes} bytes`;
    if (code === 1009) this.send(encodeMessage({ type: "error", code: "limit", message }));
    super.close(code, reason);
  }
}

export async function startListener(options: ListenerOptions): Promise<Listener> {
  const { host, allowHosts, tokens } = options;
  const admitted = new WebSocketServer({
    noServer: true,
    maxPayload: LIMITS.message_bytes,
    WebSocket: ExplainingSocket,
  });
  // A browser cannot see why a handshake failed, so these sockets open just long enough to be told.
  const refused = new WebSocketServer({ noServer: true, maxPayload: 1 });
  const urlOf = (request: IncomingMessage): URL => URL.parse(`http://host${request.url}`) ?? new URL("http://host/?");

  const refusalOf = (request: IncomingMessage): ElsewiseError | undefined => {
    const url = urlOf(request);
    const token = tokenOf(request, url);
    if (!isAmong(token, tokens)) {
      const advice = "use the link that `elsewise serve` printed, or set ELSEWISE_TOKEN";
      return new ElsewiseError("unauthorised", `the token is ${token ? "wrong" : "missing"}: ${advice}`);
    }
    if (url.pathname !== `/v${PROTOCOL_VERSION}`) {
      return new ElsewiseError("bad_input", `this server speaks /v${PROTOCOL_VERSION}, not ${url.pathname}`);
    }
    if (admitted.clients.size < LIMITS.connections) return undefined;
    return new ElsewiseError("limit", `the server already has ${LIMITS.connections} connections`);
  };

  const server = createServer({ keepAlive: true, keepAliveInitialDelay: 15_000 }, (request, response) => {
    const [url, foreign] = [urlOf(request), foreignness(request, host, allowHosts)];
    if (foreign) respond(response, 403, `${foreign}\n`);
    else if (url.pathname === "/proof")
      respond(
        response,
        200,
        proofOf(options.storedToken, Number(request.socket.localPort), url.searchParams.get("nonce") ?? ""),
      );
    else if (request.method === "GET" || request.method === "HEAD") void serveFile(options.viewer, url, response);
    else if (request.method !== "POST" || url.pathname !== "/study") respond(response, 405, "Method not allowed\n");
    else {
      serveStudy(options.runs, request, response).catch((error) => {
        if (request.complete) options.warn(`a study's response was not saved: ${error.message}`);
        respond(response, 500, "The response was not saved\n");
      });
    }
  });
  server.maxConnections = 2 * LIMITS.connections;
  server.on("upgrade", (request, stream, head) => {
    stream.on("error", () => stream.destroy());
    const foreign = foreignness(request, host, allowHosts);
    if (foreign) return void stream.end(`HTTP/1.1 403 ${foreign}\r\ncontent-length: 0\r\n\r\n`, () => stream.destroy());
    const refusal = refusalOf(request);
    (refusal ? refused : admitted).handleUpgrade(request, stream, head, (socket) => {
      // Each error is followed by `close`, which does the tidying.
      socket.on("error", () => {});
      if (!refusal) return options.admit(socket);
      socket.send(encodeMessage({ type: "error", code: refusal.code, message: refusal.message }));
      socket.close(1008);
    });
  });

  await listen(server, host, options.port);
  server.on("error", (error) => options.warn(`a connection failed: ${error.message}`));
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      for (const socket of [...admitted.clients, ...refused.clients]) socket.terminate();
      await closed;
    },
  };
}

async function listen(server: Server, host: string, wanted: number | undefined): Promise<void> {
  for (let port = wanted ?? DEFAULT_PORT; ; port++) {
    try {
      await once(server.listen(port, host), "listening");
      return;
    } catch (error) {
      const taken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
      if (taken && wanted === undefined && port < DEFAULT_PORT + SPARE_PORTS) continue;
      const cause = taken ? "it is in use" : (error as Error).message;
      throw new ElsewiseError("unavailable", `cannot listen on port ${port} of ${host}: ${cause}`);
    }
  }
}
