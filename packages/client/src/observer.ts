// Asks a server questions and subscribes to its events. Both outlive a lost connection.

import { platform } from "#platform";
import { type Frame, frameAt, type Layout, layoutOf, type Observation } from "@elsewise/gym";
import { type AdapterParts, withNames } from "./adapters.ts";
import type { AddressOptions } from "./address.ts";
import type { Answer } from "./answer.ts";
import { Connection } from "./connection.ts";
import { ElsewiseError } from "./errors.ts";
import { type AdapterCall, type AdapterReply, REMOTE_PARTS, type RemotePart } from "./protocol/adapter.ts";
import type { AuditRequest, CheckRequest } from "./protocol/audit.ts";
import { encodeMessage } from "./protocol/codec.ts";
import { checkMessage } from "./protocol/outline.ts";
import type { Assessment, RunInfo, ServerMessage, Topics } from "./protocol/replies.ts";
import type { Condition } from "./protocol/requests.ts";
import type { Query, Question } from "./query.ts";
import type { RescueAnswer, RescueQuery } from "./rescue.ts";

/** `connecting` covers reconnecting. `closed` is final: by `close`, or because the server refused the token. */
export type ConnectionState = "connecting" | "open" | "closed";

export interface ObserverOptions extends AddressOptions {
  onState?(state: ConnectionState, error?: ElsewiseError): void;
  /** How long a request waits for a server that is not there. Defaults to 10 seconds. */
  patienceMs?: number;
  /** Lets the program end while this observer is open. */
  background?: boolean;
  /** The run that a name stands for, if it may be another than the one of that name. */
  runFor?(name: string): Promise<string> | undefined;
}

export interface AskOptions {
  signal?: AbortSignal;
  /** Waits for the server, the run and its model, however long that takes, in place of failing. */
  wait?: boolean;
}

export type Topic =
  | { topic: "runs" }
  | { topic: "training"; run: string }
  | { topic: "adapter"; run: string; parts: RemotePart[] }
  | { topic: "steps"; run: string; observations?: boolean }
  | (AuditRequest & { run: string })
  | (CheckRequest & { run: string })
  | { topic: "answers"; run: string; question: Question; when?: Condition; every_ms?: number };

export interface Subscription {
  /** Settles when the server first accepts or refuses it. */
  ready: Promise<void>;
  close(): void;
}

type RemoteParts = Partial<Record<RemotePart, (layout: Layout, frame: Frame) => unknown>>;

interface Pending {
  /** Absent until the run's name is known. */
  bytes?: Uint8Array;
  patient: boolean;
  resolve(result: unknown): void;
  reject(error: unknown): void;
  listener?(event: never, lost: number): void;
  cancelDeadline?(): void;
}

/** Resolves once the connection is open, and fails if the first attempt does. */
export function connect(options: ObserverOptions = {}): Promise<Observer> {
  return new Promise((resolve, reject) => {
    let opened = false;
    const observer: Observer = new Observer({
      ...options,
      onState(state, error) {
        options.onState?.(state, error);
        if ((opened ||= state === "open")) return resolve(observer);
        reject(error);
        observer.close();
      },
    });
  });
}

export class Observer {
  state: ConnectionState = "connecting";
  private readonly options: ObserverOptions;
  private readonly connection: Connection;
  private readonly pending = new Map<number, Pending>();
  private nextId = 1;
  private fault = new ElsewiseError("unavailable", "the server does not answer");

  /** Connects in the background, and keeps trying. */
  constructor(options: ObserverOptions = {}) {
    this.options = options;
    const events = {
      open: () => this.enter("open"),
      message: (message: ServerMessage) => this.receive(message),
      down: (error: ElsewiseError, final: boolean) => this.enter(final ? "closed" : "connecting", error),
    };
    this.connection = new Connection(options, events, options.background ?? false);
  }

  runs(): Promise<RunInfo[]> {
    return this.request({ type: "runs" }, {});
  }

  explain(run: string, query: Query, options?: AskOptions): Promise<Answer>;
  explain(run: string, query: RescueQuery, options?: AskOptions): Promise<RescueAnswer>;
  explain(run: string, query: Query | RescueQuery, options: AskOptions = {}): Promise<Answer | RescueAnswer> {
    return this.request({ type: "explain", run, query, wait: options.wait }, options);
  }

  /** The outcomes of any observation. `policy` and `step` choose the policy as they do in a query. */
  assess(
    run: string,
    observation: Observation,
    options: AskOptions & Pick<Query, "policy" | "step"> = {},
  ): Promise<Assessment> {
    const { policy, step, wait } = options;
    return this.request({ type: "assess", run, observation, policy, step, wait }, options);
  }

  /** Data for one of the viewer's pages. */
  view<T = unknown>(run: string, name: string, params?: unknown, options: { signal?: AbortSignal } = {}): Promise<T> {
    return this.request({ type: "view", run, name, params }, options);
  }

  /** `lost` counts the events before this one that the listener was too slow for. An error ends the subscription. */
  subscribe<T extends Topic>(
    topic: T,
    listener: (event: Topics[T["topic"]], lost: number) => void,
    onError = (error: ElsewiseError): void => console.warn(`elsewise: ${error.message}`),
  ): Subscription {
    const id = this.nextId++;
    const ready = new Promise<void>((resolve, fail) => {
      const reject = (error: ElsewiseError): void => {
        fail(error);
        if (error.code !== "cancelled") onError(error);
      };
      this.start(id, { type: "subscribe", ...topic }, { patient: true, resolve: () => resolve(), reject, listener });
    });
    ready.catch(() => {});
    return { ready, close: () => this.cancel(id) };
  }

  /**
   * Draws and judges the run's observations in this process, for everyone who asks about the run, until it is closed.
   * The server gets only the results.
   */
  offerAdapter(run: string, adapter: AdapterParts, onError?: (error: ElsewiseError) => void): Subscription {
    let layout: Layout | undefined;
    const answer = async ({ part, observations, count }: AdapterCall): Promise<AdapterReply> => {
      const known = (layout ??= await this.layoutOf(run, adapter));
      const frames = Array.from({ length: count }, (_, row) => frameAt(known, observations, row));
      return { results: frames.map((frame) => (adapter as RemoteParts)[part]?.(known, frame)) };
    };
    const listener = async (event: AdapterCall): Promise<void> => {
      const send = (reply: AdapterReply): void =>
        this.connection.send(encodeMessage({ type: "adapted", call: event.call, ...reply }));
      await answer(event)
        .then(send)
        .catch((error) => send({ error: String(error) }));
    };
    const parts = REMOTE_PARTS.filter((part) => (adapter as RemoteParts)[part]);
    return this.subscribe({ topic: "adapter", run, parts }, listener, onError);
  }

  close(): void {
    if (this.state === "closed") return;
    this.connection.close();
    this.enter("closed", new ElsewiseError("cancelled", "the observer is closed"));
  }

  private async layoutOf(run: string, adapter: AdapterParts): Promise<Layout> {
    const spec = (await this.runs()).find(({ name }) => name === run)?.spec;
    if (!spec) throw new ElsewiseError("not_found", `there is no run named ${JSON.stringify(run)}`);
    return layoutOf(withNames(spec, adapter).observation_space);
  }

  private request<T>(message: object, { signal, wait = false }: AskOptions): Promise<T> {
    const id = this.nextId++;
    const cancel = (): void => this.cancel(id);
    return new Promise<T>((resolve, reject) => {
      this.start(id, message, { patient: wait, resolve, reject });
      if (signal?.aborted) cancel();
      signal?.addEventListener("abort", cancel);
    }).finally(() => signal?.removeEventListener("abort", cancel));
  }

  private start(id: number, message: { run?: string; type?: string }, request: Pending): void {
    const bytes = encodeMessage({ ...message, id });
    try {
      // The server could not tell which request such a message was, so it would never be answered.
      checkMessage(bytes);
    } catch (error) {
      return request.reject(error);
    }
    const naming = message.run === undefined ? undefined : this.options.runFor?.(message.run);
    if (!naming) request.bytes = bytes;
    void naming?.then((run) => {
      request.bytes = run === message.run ? bytes : encodeMessage({ ...message, run, id });
      if (this.pending.has(id)) this.pursue(id, request);
    });
    this.pending.set(id, request);
    this.pursue(id, request);
  }

  private pursue(id: number, request: Pending): void {
    if (this.state === "closed") return this.take(id)?.reject(this.fault);
    if (this.state === "open" && request.bytes) {
      request.cancelDeadline?.();
      request.cancelDeadline = undefined;
      this.connection.send(request.bytes);
    } else if (!request.patient) {
      const giveUp = (): void => this.take(id)?.reject(this.fault);
      request.cancelDeadline ??= platform.after(this.options.patienceMs ?? 10_000, giveUp, false);
    }
  }

  private enter(state: ConnectionState, error?: ElsewiseError): void {
    this.state = state;
    this.fault = error ?? this.fault;
    for (const [id, request] of [...this.pending]) this.pursue(id, request);
    this.options.onState?.(state, error);
  }

  private receive(message: ServerMessage): void {
    if (!("id" in message) || message.id === undefined) return;
    const request = this.pending.get(message.id);
    if (message.type === "event") request?.listener?.(message.event as never, message.lost);
    else if (message.type === "error") this.take(message.id)?.reject(new ElsewiseError(message.code, message.message));
    else (request?.listener ? request : this.take(message.id))?.resolve(message.result);
  }

  private cancel(id: number): void {
    if (this.pending.has(id)) this.connection.send(encodeMessage({ type: "cancel", id }));
    this.take(id)?.reject(new ElsewiseError("cancelled", "the request was cancelled"));
  }

  private take(id: number): Pending | undefined {
    const request = this.pending.get(id);
    this.pending.delete(id);
    request?.cancelDeadline?.();
    return request;
  }
}
