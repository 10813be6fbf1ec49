// A connection that keeps coming back until it is closed or the server refuses it.

import { platform } from "#platform";
import type { Address, AddressOptions } from "./address.ts";
import { ElsewiseError } from "./errors.ts";
import type { Socket } from "./platform/browser.ts";
import { decodeMessage } from "./protocol/codec.ts";
import type { ServerMessage } from "./protocol/replies.ts";
import { PROTOCOL_VERSION } from "./protocol/requests.ts";

export interface ConnectionEvents {
  open(): void;
  message(message: ServerMessage): void;
  /** After each lost connection and failed attempt. No attempt follows a `final` one. */
  down(error: ElsewiseError, final: boolean): void;
}

const RETRY_MS = { first: 50, longest: 1000 };

export class Connection {
  isOpen = false;
  address?: Address;
  private readonly locate: () => Promise<Address | undefined>;
  private readonly events: ConnectionEvents;
  private readonly background: boolean;
  private socket?: Socket;
  private closed = false;
  private delay = RETRY_MS.first;
  private cancelRetry?: () => void;

  constructor(options: AddressOptions, events: ConnectionEvents, background: boolean) {
    this.locate = platform.locator(options, background);
    this.events = events;
    this.background = background;
    queueMicrotask(() => this.attempt());
  }

  /** Does nothing while the connection is down. */
  send(bytes: Uint8Array): void {
    if (this.isOpen) this.socket?.send(bytes);
  }

  /** Drops the socket, so that a new one is tried. The server is there but cannot help, so there is no hurry. */
  restart(): void {
    this.delay = RETRY_MS.longest;
    this.isOpen = false;
    this.socket?.close();
  }

  close(): void {
    this.closed = true;
    this.cancelRetry?.();
    this.restart();
  }

  private async attempt(): Promise<void> {
    let refusal: ElsewiseError | undefined;
    const close = (reason: string): void => {
      this.isOpen = false;
      if (this.closed) return;
      const where = this.address ? ` at ${this.address.url}` : "";
      // With no token yet, the local server may simply not have announced itself.
      this.closed = refusal !== undefined && refusal.code !== "limit" && this.address?.token !== undefined;
      if (!this.closed) this.cancelRetry = platform.after(this.delay, () => this.attempt(), this.background);
      this.delay = Math.min(RETRY_MS.longest, 2 * this.delay);
      this.events.down(refusal ?? new ElsewiseError("unavailable", `no server${where}: ${reason}`), this.closed);
    };
    const message = (bytes: Uint8Array): void => {
      if (this.closed) return;
      const received = read(bytes);
      if (!received) return this.restart();
      if (this.isOpen) return this.events.message(received);
      if (received.type === "error") refusal = new ElsewiseError(received.code, received.message);
      if (received.type !== "hello") return;
      this.isOpen = true;
      this.delay = RETRY_MS.first;
      this.events.open();
    };
    try {
      this.address = await this.locate();
      if (this.closed) return;
      if (!this.address) return close("start one with `elsewise serve`, or set ELSEWISE_URL and ELSEWISE_TOKEN");
      const url = `${this.address.url.replace("http", "ws")}/v${PROTOCOL_VERSION}`;
      this.socket = await platform.openSocket(url, this.address.token ?? "", { message, close }, this.background);
      if (this.closed) this.socket.close();
    } catch (error) {
      close((error as Error).message);
    }
  }
}

/** Nothing, if whatever listens at the address is not an Elsewise server. */
function read(bytes: Uint8Array): ServerMessage | undefined {
  try {
    return decodeMessage(bytes) as ServerMessage;
  } catch {
    return undefined;
  }
}
