// One client's connection: reads each message, checks it, and sees that it gets exactly one reply.

import { type ClientMessage, decodeGuarded, ElsewiseError, encodeMessage, LIMITS, parse } from "@elsewise/client";
import { PROTOCOL_VERSION, requestSchema } from "@elsewise/client";
import type { WebSocket } from "ws";
import { asElsewiseError } from "./children/channel.ts";
import { Outbox } from "./outbox.ts";
import { type Connection, Producer } from "./producer.ts";
import { AdapterCalls } from "./remote-adapter.ts";
import { RemoteWorkers } from "./remote-simulator.ts";
import type { Services } from "./services.ts";
import { subscribe } from "./topics.ts";

type Request = Exclude<ClientMessage, { type: "steps" | "outputs" | "adapted" | "simulated" | "cancel" }>;

export class Session {
  /** Resolves when the socket has closed, and the producer, if there was one, has let go of its run. */
  readonly ended: Promise<void>;
  readonly #connection: Connection;
  readonly #requests = new Map<number, AbortController>();
  readonly #adapterCalls: AdapterCalls;
  readonly #workers: RemoteWorkers;
  #subscriptions = 0;
  #opening?: Promise<unknown>;
  #producer?: Producer;

  constructor(socket: WebSocket, services: Services) {
    const outbox = new Outbox(socket);
    this.#connection = { socket, outbox, services };
    this.#adapterCalls = new AdapterCalls(outbox);
    this.#workers = new RemoteWorkers(outbox);
    this.ended = new Promise((resolve) => socket.on("close", () => resolve(this.#end())));
    socket.on("message", (data: Buffer, isBinary) => this.#receive(data, isBinary));
    outbox.send({ type: "hello", version: PROTOCOL_VERSION, limits: LIMITS });
  }

  #receive(bytes: Buffer, isBinary: boolean): void {
    let data: unknown;
    try {
      if (!isBinary) throw new ElsewiseError("bad_input", "messages must be binary MessagePack, but this one is text");
      data = decodeGuarded(bytes);
      const message = parse(requestSchema, data, "the message");
      if (message.type === "steps") this.#opened().take(message, bytes.length);
      else if (message.type === "outputs") this.#producer?.witness.receive(message);
      else if (message.type === "adapted") this.#adapterCalls.receive(message.call, message);
      else if (message.type === "simulated") this.#workers.receive(message);
      else if (message.type === "cancel") this.#settle(message.id, new ElsewiseError("cancelled", "it was cancelled"));
      else this.#start(message);
    } catch (error) {
      const { code, message } = asElsewiseError(error);
      const { id, seq } = (data ?? {}) as Record<string, unknown>;
      // An id that is in use belongs to the earlier request.
      const free = typeof id === "number" && !this.#requests.has(id) ? id : undefined;
      this.#connection.outbox.send({
        type: "error",
        id: free,
        seq: typeof seq === "number" ? seq : undefined,
        code,
        message,
      });
    }
  }

  #start(request: Request): void {
    const { id } = request;
    if (this.#requests.has(id)) throw new ElsewiseError("bad_input", `the id ${id} is still in use`);
    if (this.#requests.size - this.#subscriptions >= LIMITS.pending_requests) {
      throw new ElsewiseError("limit", `a connection may have ${LIMITS.pending_requests} requests under way`);
    }
    // These are done at once, so that a producer can use one id for all of them.
    if (request.type === "offer" || request.type === "fingerprint") {
      if (request.type === "offer") this.#opened().offer(request);
      else this.#opened().addFingerprint(request);
      return this.#connection.outbox.send({ type: "result", id, result: null });
    }
    const controller = new AbortController();
    const settle = (outcome: Uint8Array | ElsewiseError): void => {
      if (!controller.signal.aborted) this.#settle(id, outcome);
    };
    this.#requests.set(id, controller);
    this.#perform(request, controller.signal).then(settle, (error) => settle(asElsewiseError(error)));
  }

  #settle(id: number, outcome: Uint8Array | ElsewiseError): void {
    const controller = this.#requests.get(id);
    if (!controller) return;
    this.#requests.delete(id);
    if (outcome instanceof Uint8Array) return this.#connection.outbox.reply(id, outcome);
    controller.abort();
    this.#connection.outbox.send({ type: "error", id, code: outcome.code, message: outcome.message });
  }

  /** The encoded result. */
  async #perform(
    request: Exclude<Request, { type: "offer" | "fingerprint" }>,
    signal: AbortSignal,
  ): Promise<Uint8Array> {
    const { catalogue, questions } = this.#connection.services;
    switch (request.type) {
      case "explain":
        return catalogue.use(request.run, (run) => questions.explain(run, request.query, !!request.wait, signal));
      case "assess":
        return catalogue.use(request.run, (run) => questions.assess(run, request, !!request.wait, signal));
      case "check":
        return catalogue.use(request.run, (run) => questions.check(run, request, signal));
      case "view":
        return catalogue.use(request.run, (run) => questions.view(run, request.name, request.params, signal));
      case "runs":
        await catalogue.scan();
        return encodeMessage(catalogue.list);
      case "open":
        if (this.#opening) throw new ElsewiseError("bad_input", "this connection has already opened a run");
        return encodeMessage(await (this.#opening = this.#open(request)));
      case "policy":
        return encodeMessage({ version: await this.#opened().addPolicy(request) });
      case "pause":
        await this.#opened().pause();
        return encodeMessage(null);
      case "finish":
        await this.#opened().finish(request);
        this.#producer = this.#opening = undefined;
        return encodeMessage(null);
      case "subscribe":
        await this.#subscribe(request, signal);
        return encodeMessage(null);
    }
  }

  async #open(request: ClientMessage<"open">): Promise<object> {
    try {
      return await this.#connection.services.placement.place(request, async (run, agent) => {
        this.#producer = new Producer(this.#connection, run, await run.hold(request.spec), request, agent);
        return this.#producer.join(request.run);
      });
    } catch (error) {
      this.#producer?.leave();
      this.#producer = this.#opening = undefined;
      // A full disk may have room later, so the producer must keep its steps and try again.
      const { code, message } = asElsewiseError(error);
      throw code === "limit" ? new ElsewiseError("unavailable", message) : error;
    }
  }

  async #subscribe(request: ClientMessage<"subscribe">, signal: AbortSignal): Promise<void> {
    const { outbox, services } = this.#connection;
    if (this.#subscriptions >= LIMITS.subscriptions) {
      throw new ElsewiseError("limit", `a connection may have ${LIMITS.subscriptions} subscriptions`);
    }
    // Whether it is cancelled or fails, a subscription ends with its signal.
    this.#subscriptions++;
    signal.addEventListener("abort", () => this.#subscriptions--);
    const accept = (capacity?: number): ReturnType<Outbox["subscribe"]> => {
      signal.throwIfAborted();
      outbox.send({ type: "result", id: request.id, result: null });
      return outbox.subscribe(request.id, signal, capacity);
    };
    await subscribe(request, { signal, accept, adapterCalls: this.#adapterCalls, workers: this.#workers }, services);
  }

  #opened(): Producer {
    if (this.#producer) return this.#producer;
    throw new ElsewiseError("bad_input", 'send "open", and wait for its result, before anything that is for a run');
  }

  async #end(): Promise<void> {
    for (const controller of this.#requests.values()) controller.abort();
    await this.#opening?.catch(() => {});
    this.#producer?.leave();
  }
}
