// One connection's stream of steps into a run: stores each batch, acknowledges it, and holds back a sender that is
// faster than the disk.

import { type AgentIdentity, type ClientMessage, ElsewiseError, type Opened } from "@elsewise/client";
import type { WebSocket } from "ws";
import { fitBatch, type Widths, widthsOf } from "../run/fit.ts";
import type { RunWriter } from "../run/index.ts";
import type { Author } from "../run/policy-writer.ts";
import { asElsewiseError } from "./children/channel.ts";
import type { Outbox } from "./outbox.ts";
import type { ConnectedProducer, Run } from "./run.ts";
import type { Services } from "./services.ts";
import { RemoteWitness } from "./witness.ts";

/** After a failed write the producer is sent away to resend, but not so soon that it spins. */
const RETRY_MS = 1000;

export interface Connection {
  socket: WebSocket;
  outbox: Outbox;
  services: Services;
}

export class Producer implements ConnectedProducer {
  readonly witness: RemoteWitness;
  paused = false;
  readonly #widths: Widths;
  readonly #connection: Connection;
  readonly #run: Run;
  readonly #writer: RunWriter;
  readonly #id: string;
  readonly #agent?: AgentIdentity;
  readonly #budget: number;
  #last: Promise<unknown> = Promise.resolve();
  #taken = 0;
  #stored = 0;
  #acknowledging = false;
  /** Once one batch is turned away, none after it may be stored, or it would seem to have been. */
  #halted = false;
  #dismissed = false;
  #left = false;

  constructor(
    connection: Connection,
    run: Run,
    writer: RunWriter,
    { producer, budget = Infinity }: ClientMessage<"open">,
    agent?: AgentIdentity,
  ) {
    this.#connection = connection;
    this.#run = run;
    this.#writer = writer;
    this.#id = producer;
    this.#agent = agent;
    this.#budget = Math.min(budget, connection.services.disk);
    this.#widths = widthsOf(writer.spec);
    this.witness = new RemoteWitness(connection.outbox, this.#widths, () => run.changed());
  }

  /** `name` is the one that the producer asked for. */
  async join(name: string): Promise<Opened> {
    const run = this.#run;
    const { policies } = this.#writer;
    if (this.#agent) await policies.admit(this.#agent, name);
    run.askedName = policies.versions.name;
    run.producers.get(this.#id)?.dismiss(0);
    run.producers.set(this.#id, this);
    const [seq] = await Promise.all([this.#writer.resume(this.#id), run.producerList.enter(this.#id)]);
    this.#stored = Math.max(0, seq);
    run.changed();
    const { highest } = policies.versions;
    return { run: run.name, seq: this.#stored, policy: highest < 0 ? null : highest };
  }

  /** `size` is the message's, in bytes. Throws if the batch does not fit the run. */
  take({ seq, dropped, steps: batch }: ClientMessage<"steps">, size: number): void {
    const { socket, outbox, services } = this.#connection;
    if (this.#halted || this.#left) return;
    if (this.#writer.bytes >= this.#budget) return this.#stop();
    const steps = fitBatch(batch, this.#writer.layout, this.#widths);
    this.#taken = seq;
    if (this.paused) this.#resume();
    const release = services.intake.admit(socket, size);
    const storing = this.#writer.append(steps, { ...this.#author, sequence: seq, dropped }).then(
      () => this.#acknowledge(seq),
      (cause) => {
        const { code, message } = asElsewiseError(cause);
        if (code === "bad_input") outbox.send({ type: "error", seq, code, message });
        else this.#fail(code, message);
      },
    );
    this.#last = Promise.all([this.#last, storing.finally(release)]).then(() => {});
  }

  offer({ version, memory }: ClientMessage<"offer">): void {
    this.witness.offer(this.#writer.policies.versionOf(version, this.#author), version, memory);
  }

  addFingerprint({ fingerprint }: ClientMessage<"fingerprint">): void {
    this.#writer.policies.addFingerprint(fingerprint);
  }

  /** Returns the run's version for it. */
  async addPolicy({ version, onnx }: ClientMessage<"policy">): Promise<number> {
    const release = this.#connection.services.intake.admit(this.#connection.socket, onnx.length);
    const storing = this.#writer.addPolicy(version, onnx, this.#author).finally(release);
    this.#last = Promise.allSettled([this.#last, storing]).then(() => {});
    await storing;
    await this.#run.recount();
    this.#connection.services.training.learn(this.#run);
    return storing;
  }

  /** Its training has ended, though it may answer as the witness, and may yet send more. */
  async pause(): Promise<void> {
    const taken = this.#taken;
    await this.#last;
    if (this.#taken !== taken || this.#dismissed || this.#left) return;
    this.paused = true;
    const saving = this.#run.producerList.finish(this.#id, !this.#run.isLive);
    this.#run.changed();
    await saving;
  }

  async finish({ dropped, interrupted }: ClientMessage<"finish">): Promise<void> {
    await this.#last;
    if (this.#dismissed) throw new ElsewiseError("unavailable", "not every batch was stored: reconnect, and resend");
    if (dropped > 0) await this.#writer.reportDropped(this.#id, dropped);
    this.#run.dropped = this.#writer.dropped;
    if (this.#run.producers.get(this.#id) !== this) throw new ElsewiseError("unavailable", "this producer has left");
    this.#run.producers.delete(this.#id);
    await this.#run.producerList.finish(this.#id, !this.#run.isLive, interrupted);
    this.leave();
  }

  leave(): void {
    if (this.#left) return;
    this.#left = true;
    this.witness.close();
    if (this.#run.producers.get(this.#id) === this) this.#run.producers.delete(this.#id);
    this.#run.changed();
    this.#run.release().catch((error) => this.#connection.services.warn(`${this.#run.name}: ${error.message}`));
  }

  dismiss(afterMs: number): void {
    this.#halted = this.#dismissed = true;
    setTimeout(() => this.#connection.socket.terminate(), afterMs).unref();
  }

  tellOfLimit(message: string): void {
    this.#connection.outbox.send({ type: "error", code: "limit", message });
  }

  #resume(): void {
    this.paused = false;
    void this.#run.producerList.enter(this.#id);
    this.#run.changed();
  }

  get #author(): Author {
    return { producer: this.#id, agent: this.#agent?.id };
  }

  /** Batches that reached the disk together share one acknowledgement. */
  #acknowledge(seq: number): void {
    this.#stored = Math.max(this.#stored, seq);
    if (this.#acknowledging) return;
    this.#acknowledging = true;
    process.nextTick(() => {
      const run = this.#run;
      this.#acknowledging = false;
      this.#connection.outbox.send({ type: "ack", seq: this.#stored });
      if (run.steps >= this.#writer.count) return;
      run.steps = this.#writer.count;
      run.dropped = this.#writer.dropped;
      run.updated = Date.now();
      if (!this.#halted) run.problems.recording = undefined;
      run.changed();
      this.#connection.services.training.learn(run);
    });
  }

  #stop(): void {
    const budget = `${Number((this.#budget / 1e9).toPrecision(3))} GB`;
    const message = `the run "${this.#run.name}" has reached its disk budget of ${budget}. Nothing was deleted`;
    this.#halt(message);
    // After the acknowledgements that are still due, so that the producer's count of lost steps is exact.
    this.#last = this.#last.then(() => setImmediate(() => this.#connection.outbox.send({ type: "stop", message })));
  }

  #fail(code: ElsewiseError["code"], message: string): void {
    if (this.#dismissed) return;
    this.#halt(message);
    this.#connection.outbox.send({ type: "error", code, message });
    this.dismiss(RETRY_MS);
  }

  #halt(problem: string): void {
    // The names of temporary files differ from one attempt to the next; the trouble does not.
    if (!this.#run.problems.recording) this.#connection.services.warn(problem);
    this.#halted = true;
    this.#run.problems.recording = problem;
    this.#run.changed();
  }
}
