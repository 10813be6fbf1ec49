// A client's offer to draw and judge a run's observations over its socket. The server never loads a client's code.

import { setMaxListeners } from "node:events";
import { type AdapterCall, type AdapterReply, ElsewiseError, type RemotePart } from "@elsewise/client";
import type { Outbox } from "./outbox.ts";

const TIMEOUT_MS = 10_000;

/** The calls that one connection has yet to answer. */
export class AdapterCalls {
  readonly #outbox: Outbox;
  readonly #pending = new Map<number, (reply: AdapterReply) => void>();
  #next = 0;

  constructor(outbox: Outbox) {
    this.#outbox = outbox;
  }

  /** The offer of the subscription `id`, which lasts until `ended`. */
  offer(id: number, parts: RemotePart[], ended: AbortSignal): RemoteAdapter {
    // Each call under way listens for the end.
    setMaxListeners(0, ended);
    return { parts, ask: (request) => this.#ask(id, request, ended) };
  }

  receive(call: number, reply: AdapterReply): void {
    this.#pending.get(call)?.(reply);
  }

  async #ask(id: number, request: Omit<AdapterCall, "call">, ended: AbortSignal): Promise<unknown[]> {
    const call = this.#next++;
    const what = `the client's adapter failed in ${request.part}`;
    let tidy = (): void => {};
    const reply = await new Promise<AdapterReply>((resolve, reject) => {
      const fail = (why: string): void => reject(new ElsewiseError("unavailable", `${what}: ${why}`));
      const onEnd = (): void => fail("its client has left");
      const timer = setTimeout(fail, TIMEOUT_MS, `it took more than ${TIMEOUT_MS} ms`);
      ended.addEventListener("abort", onEnd);
      tidy = () => {
        clearTimeout(timer);
        ended.removeEventListener("abort", onEnd);
        this.#pending.delete(call);
      };
      this.#pending.set(call, resolve);
      // Not by way of the subscription's queue, which may drop events.
      this.#outbox.send({ type: "event", id, lost: 0, event: { call, ...request } });
    }).finally(() => tidy());
    if (reply.results) return reply.results;
    throw new ElsewiseError("bad_input", `${what}: ${reply.error?.slice(0, 500) ?? "it sent no results"}`);
  }
}

export interface RemoteAdapter {
  parts: RemotePart[];
  /** One unchecked result for each observation. */
  ask(request: Omit<AdapterCall, "call">): Promise<unknown[]>;
}
