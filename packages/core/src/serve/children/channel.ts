// Calls between the server and one child process, in either direction, with events and cancellation.

import { ElsewiseError, type ErrorCode } from "@elsewise/client";

/** The types of one call: what it takes, what it returns, and what it reports while it runs. */
export interface Call<Params, Result, Event = never> {
  params: Params;
  result: Result;
  event: Event;
}

/** An interface whose every member is a `Call`. */
export type Calls<C> = Record<keyof C, Call<unknown, unknown, unknown>>;

export interface CallContext<Event> {
  signal: AbortSignal;
  emit(event: Event): void;
}

export interface CallOptions<Event> {
  signal?: AbortSignal;
  onEvent?(event: Event): void;
}

export type Handlers<C extends Calls<C>> = {
  [M in keyof C]: (
    params: C[M]["params"],
    context: CallContext<C[M]["event"]>,
  ) => C[M]["result"] | Promise<C[M]["result"]>;
};

/** What travels between the processes. Only this file sees it. */
export type Note =
  | { kind: "call"; id: number; method: string; params: unknown }
  | { kind: "cancel"; id: number }
  | { kind: "event" | "result"; id: number; value: unknown }
  | { kind: "error"; id: number; code: ErrorCode; message: string };

interface Pending extends CallOptions<unknown> {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export function asElsewiseError(error: unknown): ElsewiseError {
  if (error instanceof ElsewiseError) return error;
  if (error instanceof Error && error.name === "AbortError") return new ElsewiseError("cancelled", "it was cancelled");
  return new ElsewiseError("internal", error instanceof Error ? error.message : String(error));
}

/** Makes the calls of `Out`, and answers those of `In`. */
export class Channel<Out extends Calls<Out>, In extends Calls<In>> {
  readonly #post: (note: Note) => void;
  readonly #handlers: Handlers<In>;
  readonly #calls = new Map<number, Pending>();
  readonly #served = new Map<number, AbortController>();
  #nextId = 0;

  constructor(post: (note: Note) => void, handlers: Handlers<In>) {
    this.#post = post;
    this.#handlers = handlers;
  }

  /** A cancelled call settles only once the other side has stopped working on it. */
  call<M extends keyof Out & string>(
    method: M,
    params: Out[M]["params"],
    { signal, onEvent }: CallOptions<Out[M]["event"]> = {},
  ): Promise<Out[M]["result"]> {
    const id = this.#nextId++;
    const cancel = (): void => this.#post({ kind: "cancel", id });
    return new Promise<Out[M]["result"]>((resolve, reject) => {
      signal?.throwIfAborted();
      this.#post({ kind: "call", id, method, params });
      this.#calls.set(id, { resolve, reject, onEvent });
      signal?.addEventListener("abort", cancel);
    }).finally(() => {
      this.#calls.delete(id);
      signal?.removeEventListener("abort", cancel);
    });
  }

  receive(note: Note): void {
    if (note.kind === "call") void this.#serve(note.id, note.method as keyof In, note.params);
    else if (note.kind === "cancel") this.#served.get(note.id)?.abort();
    else if (note.kind === "error") this.#calls.get(note.id)?.reject(new ElsewiseError(note.code, note.message));
    else if (note.kind === "event") this.#calls.get(note.id)?.onEvent?.(note.value);
    else this.#calls.get(note.id)?.resolve(note.value);
  }

  /** The other side has gone. */
  fail(error: ElsewiseError): void {
    for (const call of this.#calls.values()) call.reject(error);
    for (const served of this.#served.values()) served.abort();
  }

  async #serve(id: number, method: keyof In, params: unknown): Promise<void> {
    const controller = new AbortController();
    const emit = (value: unknown): void => this.#post({ kind: "event", id, value });
    this.#served.set(id, controller);
    try {
      const value = await this.#handlers[method](params, { signal: controller.signal, emit });
      this.#post({ kind: "result", id, value });
    } catch (error) {
      const { code, message } = asElsewiseError(error);
      this.#post({ kind: "error", id, code, message });
    }
    this.#served.delete(id);
  }
}
