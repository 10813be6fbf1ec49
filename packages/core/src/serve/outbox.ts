// Everything that goes out on one socket. Replies go at once. Events wait their turn, and the oldest give way.

import { encodeMessage, LIMITS, type ServerMessage } from "@elsewise/client";
import type { WebSocket } from "ws";

/** Events stay here, where they can still be dropped, while the socket holds this much. */
const SOCKET_BYTES = 2 ** 17;
const QUEUE = { events: 256, bytes: 2 ** 22 };
const WORTH_A_FRAGMENT = 2 ** 14;

export interface EventQueue {
  /** `event` is already encoded, so that many subscribers can share it. */
  push(event: Uint8Array): void;
  /** Counts events that were skipped before they were made. */
  skip(events: number): void;
}

interface Backlog {
  events: Uint8Array[];
  bytes: number;
  lost: number;
}

export class Outbox {
  readonly #socket: WebSocket;
  readonly #backlogs = new Map<number, Backlog>();
  readonly #sent = (error?: Error): void => void (error || this.#flush());

  constructor(socket: WebSocket) {
    this.#socket = socket;
  }

  send(message: ServerMessage): void {
    this.#write(encodeMessage(message));
  }

  /** `result` is already encoded: a child does that work. */
  reply(id: number, result: Uint8Array): void {
    this.#wrap({ type: "result", id, result: null }, result);
  }

  /** `capacity` 1 suits a topic whose newest event says everything. */
  subscribe(id: number, signal: AbortSignal, capacity = QUEUE.events): EventQueue {
    const backlog: Backlog = { events: [], bytes: 0, lost: 0 };
    const { events } = backlog;
    this.#backlogs.set(id, backlog);
    signal.addEventListener("abort", () => this.#backlogs.delete(id));
    return {
      push: (event) => {
        events.push(event);
        backlog.bytes += event.length;
        while (events.length > capacity || (backlog.bytes > QUEUE.bytes && events.length > 1)) {
          backlog.bytes -= events.splice(0, 1)[0].length;
          backlog.lost++;
        }
        this.#flush();
      },
      skip: (count) => void (backlog.lost += count),
    };
  }

  #flush(): void {
    for (const [id, backlog] of this.#backlogs) {
      if (this.#socket.bufferedAmount > SOCKET_BYTES) return;
      const event = backlog.events.shift();
      if (!event) continue;
      this.#wrap({ type: "event", id, lost: backlog.lost, event: null }, event);
      backlog.bytes -= event.length;
      backlog.lost = 0;
      // To the back of the line, where this loop meets it again.
      this.#backlogs.delete(id);
      this.#backlogs.set(id, backlog);
    }
  }

  /** The envelope's last byte is the nil that the encoded value takes the place of. */
  #wrap(envelope: ServerMessage, value: Uint8Array): void {
    const head = encodeMessage(envelope, 64).subarray(0, -1);
    if (value.length < WORTH_A_FRAGMENT) return this.#write(Buffer.concat([head, value]));
    this.#socket.send(head, { fin: false });
    this.#write(value);
  }

  #write(bytes: Uint8Array): void {
    // A client that asks and never reads must not fill the server's memory.
    if (this.#socket.bufferedAmount > LIMITS.message_bytes) this.#socket.terminate();
    else this.#socket.send(bytes, this.#sent);
  }
}
