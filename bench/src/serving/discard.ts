// The peer for intake: a bare `ws` server that throws every message away. It answers the one-byte message at the end.

import type { AddressInfo } from "node:net";
import { WebSocketServer } from "ws";

const server = new WebSocketServer({ host: "127.0.0.1", port: 0 }, () => {
  console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});
server.on("connection", (socket) => socket.on("message", (data: Buffer) => data.length === 1 && socket.send(data)));
