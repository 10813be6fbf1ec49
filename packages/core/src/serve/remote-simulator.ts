// A client's offer to run a simulator's workers. The server passes their bytes along, and never loads a client's code.

import { type ClientMessage, type SimulatorEvent } from "@elsewise/client";
import type { Outbox } from "./outbox.ts";

/** What a child needs to know of an offer. */
export interface SimulatorOffer {
  /** Differs for each offer. */
  key: string;
  name: string;
  workers: number;
}

export interface RemoteSimulator extends SimulatorOffer {
  /** Starts a worker and hands on what it says, until it is gone or `stop` aborts. Resolves with why it is gone. */
  run(worker: string, hear: (bytes: Uint8Array) => void, stop: AbortSignal): Promise<string>;
  /** Without bytes, it closes the worker's input. */
  write(worker: string, bytes?: Uint8Array): void;
}

type Output = ClientMessage<"simulated">;

/** The workers that run behind one connection. */
export class RemoteWorkers {
  readonly #outbox: Outbox;
  readonly #running = new Map<string, (output: Output) => void>();

  constructor(outbox: Outbox) {
    this.#outbox = outbox;
  }

  /** The offer of the subscription `id`, which lasts until `ended`. */
  offer(id: number, name: string, workers: number, ended: AbortSignal): RemoteSimulator {
    // Not by way of the subscription's queue, which may drop events.
    const send = (event: SimulatorEvent): void => this.#outbox.send({ type: "event", id, lost: 0, event });
    const run: RemoteSimulator["run"] = (worker, hear, stop) =>
      new Promise((resolve) => {
        const either = AbortSignal.any([stop, ended]);
        const finish = (why: string): void => {
          this.#running.delete(worker);
          either.removeEventListener("abort", kill);
          resolve(why);
        };
        const kill = (): void => {
          if (!ended.aborted) send({ worker, do: "kill" });
          finish("the client that offered it has left");
        };
        if (either.aborted) return kill();
        either.addEventListener("abort", kill);
        this.#running.set(worker, ({ bytes, gone }) => (bytes ? hear(bytes) : finish(gone ?? "it ended")));
        send({ worker, do: "start" });
      });
    const write: RemoteSimulator["write"] = (worker, bytes) => send({ worker, do: bytes ? "write" : "end", bytes });
    return { key: crypto.randomUUID(), name, workers, run, write };
  }

  receive(output: Output): void {
    this.#running.get(output.worker)?.(output);
  }
}
