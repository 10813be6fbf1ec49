// What the client needs from a browser.

import { type Address, type AddressOptions, parseAddress } from "../address.ts";

export interface SocketEvents {
  message(bytes: Uint8Array): void;
  close(reason: string): void;
}

export interface Socket {
  send(bytes: Uint8Array): void;
  close(): void;
}

export interface Platform {
  /** Returns a function that finds the server afresh each time. */
  locator(options: AddressOptions, background: boolean): () => Promise<Address | undefined>;
  /** A background socket does not keep the program running. */
  openSocket(url: string, token: string, events: SocketEvents, background: boolean): Promise<Socket>;
  /** Nor does a background timer. Returns a function that cancels it. */
  after(ms: number, action: () => void, background: boolean): () => void;
  /** Lets sockets and timers have a turn. */
  turn(): Promise<void>;
  /** Calls `action` when the program has nothing left to do. Returns a function that withdraws it. */
  atExit(action: () => void): () => void;
}

export const platform: Platform = {
  locator:
    ({ url = location.origin, token }) =>
    async () =>
      parseAddress(url, token),
  async openSocket(url, token, events) {
    const socket = new WebSocket(`${url}?token=${encodeURIComponent(token)}`);
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => events.message(new Uint8Array(data));
    socket.onclose = ({ reason }) => events.close(reason || "the connection closed");
    return { send: (bytes) => socket.send(bytes as Uint8Array<ArrayBuffer>), close: () => socket.close() };
  },
  after(ms, action) {
    const timer = setTimeout(action, ms);
    return () => clearTimeout(timer);
  },
  turn: () => new Promise((resolve) => setTimeout(resolve)),
  atExit(action) {
    addEventListener("pagehide", action);
    return () => removeEventListener("pagehide", action);
  },
};
