// The producer's side of the protocol: opens the run, delivers batches and policies, and answers as the witness.

import type { AddressOptions } from "../address.ts";
import { Connection } from "../connection.ts";
import type { AgentIdentity } from "../protocol/agent.ts";
import { encodeMessage } from "../protocol/codec.ts";
import { LIMITS } from "../protocol/limits.ts";
import type { Opened, ServerMessage } from "../protocol/replies.ts";
import type { Memory, Policy, RunSpec, Steps } from "../steps.ts";
import { Backlog } from "./backlog.ts";

export interface ProducerOptions extends AddressOptions {
  run: string;
  agent: AgentIdentity;
  spec: RunSpec;
  queueBytes: number;
  /** `kind` tells warnings apart, so that each kind is shown once. */
  warn(kind: string, message: string): void;
}

const [OPEN, FINISH, OFFER, FIRST_UPLOAD] = [0, 1, 2, 3];
const KEPT_POLICIES = 3;

export function uniqueId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (n) => n.toString(36)).join("-");
}

export class Producer {
  /** The name that was asked for, until the server has said which run is this agent's. */
  run: string;
  /** Resolves once it has, or never will. */
  readonly placed: Promise<void>;
  readonly backlog: Backlog;
  private readonly options: ProducerOptions;
  private readonly connection: Connection;
  private readonly id = uniqueId();
  private onPlaced = (): void => {};
  private readonly uploads = new Map<number, Uint8Array>();
  private readonly witnesses = new Map<number, Policy | Memory>();
  private waiting: { seq: number; resolve(): void }[] = [];
  private nextUpload = FIRST_UPLOAD;
  private uploading?: number;
  private opened = false;
  /** The server has said why this connection will end, so its end is no news. */
  private sentAway = false;
  /** Set once no more steps are wanted. */
  private stopped = false;
  private ended = false;
  private finishing?: { sent: boolean; resolve(): void };

  constructor(options: ProducerOptions) {
    const { run, agent, spec, warn } = options;
    this.run = run;
    this.placed = new Promise((resolve) => (this.onPlaced = resolve));
    this.options = options;
    this.backlog = new Backlog(options.queueBytes);
    this.connection = new Connection(
      options,
      {
        open: () =>
          this.connection.send(encodeMessage({ type: "open", id: OPEN, run, producer: this.id, agent, spec })),
        message: (message) => this.receive(message),
        down: (error, final) => {
          this.opened = false;
          if (final) this.end(error.message);
          else if (!this.sentAway) warn("down", `${error.message}; steps are kept until one answers`);
          this.sentAway = false;
        },
      },
      true,
    );
  }

  send(steps: Steps): void {
    if (this.stopped) return void (this.backlog.dropped += steps.count);
    const { dropped } = this.backlog;
    this.backlog.add(steps);
    if (this.backlog.dropped > dropped) this.options.warn("full", "the queue is full, so steps are being dropped");
    this.pump();
  }

  upload(version: number, onnx: Uint8Array): void {
    const id = this.nextUpload++;
    const bytes = encodeMessage({ type: "policy", id, version, onnx }, onnx.length + 64);
    if (bytes.length > LIMITS.message_bytes) {
      return this.options.warn("policy", `a policy of ${onnx.length} bytes is too large to upload; offer a witness`);
    }
    keepNewest(this.uploads, id, bytes);
    this.sendUpload();
  }

  offer(version: number, policy: Policy | Memory): void {
    keepNewest(this.witnesses, version, policy);
    this.sendOffer();
  }

  /** Resolves when all batches so far are stored or given up. */
  settle(): Promise<void> {
    return new Promise((resolve) => {
      this.waiting.push({ seq: this.backlog.seq, resolve });
      this.pump();
    });
  }

  /** Resolves when the server has everything, or `end` is called. */
  finish(): Promise<void> {
    return new Promise((resolve) => {
      this.finishing = { sent: false, resolve };
      if (this.ended) resolve();
      this.pump();
    });
  }

  end(fault?: string): void {
    this.ended = true;
    this.onPlaced();
    this.opened = false;
    this.connection.close();
    this.stop(fault);
    this.finishing?.resolve();
  }

  private stop(fault?: string): void {
    if (fault) this.options.warn("stop", `recording has stopped: ${fault}`);
    this.stopped = true;
    this.backlog.abandon();
    this.pump();
  }

  private pump(): void {
    const { backlog, finishing } = this;
    for (let bytes; this.opened && (bytes = backlog.next());) this.connection.send(bytes);
    for (const { seq, resolve } of this.waiting) if (seq <= backlog.settled) resolve();
    this.waiting = this.waiting.filter(({ seq }) => seq > backlog.settled);
    if (finishing?.sent === false && this.opened && backlog.settled === backlog.seq && this.uploads.size === 0) {
      finishing.sent = true;
      this.connection.send(encodeMessage({ type: "finish", id: FINISH, dropped: backlog.dropped }));
    }
  }

  private receive(message: ServerMessage): void {
    if (message.type === "witness") return void this.answer(message);
    if (message.type === "ack") this.backlog.acknowledge(message.seq);
    else if (message.type === "stop") this.stop(message.message);
    else if (message.type === "result") {
      if (message.id === OPEN) this.resume(message.result as Opened);
      else this.conclude(message.id);
    } else if (message.type === "error") {
      if (message.id === OPEN && message.code !== "unavailable") return this.end(message.message);
      this.options.warn(`${message.code} ${message.id === undefined}`, message.message);
      if (message.seq !== undefined) this.backlog.refuse(message.seq);
      else this.sentAway = (message.id ?? OPEN) === OPEN;
      if (message.id === OPEN) this.connection.restart();
      else if (message.id !== undefined) this.conclude(message.id);
    }
    this.pump();
  }

  private resume({ run, seq }: Opened): void {
    if (run !== this.run) this.options.warn("name", `another agent has the run "${this.run}", so this one is "${run}"`);
    this.run = run;
    this.onPlaced();
    this.opened = true;
    this.backlog.resume(seq);
    if (this.finishing) this.finishing.sent = false;
    this.uploading = undefined;
    this.sendUpload();
    this.sendOffer();
  }

  private conclude(id: number): void {
    if (id === FINISH) return this.end();
    if (id !== this.uploading) return;
    this.uploads.delete(id);
    this.uploading = undefined;
    this.sendUpload();
  }

  /** One at a time, so that a slow server makes old policies lapse instead of piling up. */
  private sendUpload(): void {
    const [oldest] = this.uploads;
    if (!oldest || !this.opened || this.uploading !== undefined) return;
    this.uploading = oldest[0];
    this.connection.send(oldest[1]);
  }

  private sendOffer(): void {
    const newest = [...this.witnesses].at(-1);
    if (!this.opened || !newest) return;
    const [version, policy] = newest;
    this.connection.send(
      encodeMessage({ type: "offer", id: OFFER, version, ...("step" in policy && { memory: policy.size }) }),
    );
  }

  private async answer({
    call,
    version,
    observations,
    count,
    states,
  }: ServerMessage & { type: "witness" }): Promise<void> {
    try {
      const policy = this.witnesses.get(version);
      if (!policy) throw new Error(`policy ${version} is no longer held`);
      const told =
        "step" in policy
          ? await policy.step(observations, count, states ?? new Float32Array(count * policy.size))
          : { outputs: await policy(observations, count) };
      this.connection.send(encodeMessage({ type: "outputs", call, ...told }));
    } catch (error) {
      this.connection.send(encodeMessage({ type: "outputs", call, error: String(error) }));
    }
  }
}

function keepNewest<T>(map: Map<number, T>, key: number, value: T): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > KEPT_POLICIES) map.delete([...map.keys()][0]);
}
