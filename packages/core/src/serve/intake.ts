// Bounds the bytes that wait for the disk, over all producers. A socket that is not read holds its sender back.

import type { WebSocket } from "ws";

export class Intake {
  readonly #limit: number;
  readonly #paused = new Set<WebSocket>();
  #bytes = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Returns the function to call once these bytes are stored or refused. */
  admit(socket: WebSocket, bytes: number): () => void {
    if ((this.#bytes += bytes) > this.#limit) {
      socket.pause();
      this.#paused.add(socket);
    }
    return () => {
      if ((this.#bytes -= bytes) > this.#limit) return;
      for (const paused of this.#paused) paused.resume();
      this.#paused.clear();
    };
  }
}
