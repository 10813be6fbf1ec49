// Calls between the server and one child process, in either direction, with events and cancellation.

import { ElsewiseError, type ErrorCode } from "@elsewise/client";

export interface CallContext {
  signal: AbortSignal;
  emit(event: unknown): void;
}

export interface CallOptions {
  signal?: AbortSignal;
  onEvent?(event: never): void;
}

export type Handlers = Record<string, (params: never, context: CallContext) => unknown>;

export type Note =
  | { kind: "call"; id: number; method: string; params: unknown }
  | { kind: "cancel"; id: number }
  | { kind: "event" | "result"; id: number; value: unknown }
  | { kind: "error"; id: number; code: ErrorCode; message: string };

interface Call extends CallOptions {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export function asElsewiseError(error: unknown): ElsewiseError {
  if (error instanceof ElsewiseError) return error;
  if (error instanceof Error && error.name === "AbortError") return new ElsewiseError("cancelled", "it was cancelled");
  return new ElsewiseError("internal", error instanceof Error ? error.message : String(error));
}

export class Channel {
  readonly #post: (note: Note) => void;
  readonly #handlers: Handlers;
  readonly #calls = new Map<number, Call>();
  readonly #served = new Map<number, AbortController>();
  #nextId = 0;

  constructor(post: (note: Note) => void, handlers: Handlers) {
    this.#post = post;
    this.#handlers = handlers;
  }

  /** A cancelled call settles only once the other side has stopped working on it. */
  call<T>(method: string, params: unknown, { signal, onEvent }: CallOptions = {}): Promise<T> {
    const id = this.#nextId++;
    const cancel = (): void => this.#post({ kind: "cancel", id });
    return new Promise<T>((resolve, reject) => {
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
    if (note.kind === "call") void this.#serve(note.id, note.method, note.params);
    else if (note.kind === "cancel") this.#served.get(note.id)?.abort();
    else if (note.kind === "error") this.#calls.get(note.id)?.reject(new ElsewiseError(note.code, note.message));
    else if (note.kind === "event") this.#calls.get(note.id)?.onEvent?.(note.value as never);
    else this.#calls.get(note.id)?.resolve(note.value);
  }

  /** The other side has gone. */
  fail(error: ElsewiseError): void {
    for (const call of this.#calls.values()) call.reject(error);
    for (const served of this.#served.values()) served.abort();
  }

  async #serve(id: number, method: string, params: unknown): Promise<void> {
    const controller = new AbortController();
    const emit = (value: unknown): void => this.#post({ kind: "event", id, value });
    this.#served.set(id, controller);
    try {
      const value = await this.#handlers[method](params as never, { signal: controller.signal, emit });
      this.#post({ kind: "result", id, value });
    } catch (error) {
      const { code, message } = asElsewiseError(error);
      this.#post({ kind: "error", id, code, message });
    }
    this.#served.delete(id);
  }
}
