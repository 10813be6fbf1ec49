// A producer's offer to answer for a frozen policy over its socket.

import { type ClientMessage, ElsewiseError } from "@elsewise/client";
import { AGENT_DEADLINE_MS } from "../agent/deadline.ts";
import { checkWidths, type Widths } from "../run/fit.ts";
import type { Testimony, WitnessCall } from "./children/calls.ts";
import type { Outbox } from "./outbox.ts";

/** A search that is under way goes on with the version that it began with. */
const KEPT_OFFERS = 8;

export class RemoteWitness {
  /** The size of a recurrent policy's state. */
  memory?: number;
  readonly #outbox: Outbox;
  readonly #widths: Widths;
  readonly #changed: () => void;
  readonly #calls = new Map<number, (reply: Pick<ClientMessage<"outputs">, "outputs" | "states" | "error">) => void>();
  /** The producer's own number for each of the run's versions that it has offered. */
  readonly #offers = new Map<number, number>();
  #offered?: number;
  #nextCall = 0;
  /** After a missed deadline it is left alone until it is heard from, so that each query need not wait to find out. */
  #silent = false;

  constructor(outbox: Outbox, widths: Widths, changed: () => void) {
    this.#outbox = outbox;
    this.#widths = widths;
    this.#changed = changed;
  }

  get version(): number | undefined {
    return this.#silent ? undefined : this.#offered;
  }

  answersFor(version: number): boolean {
    return !this.#silent && this.#offers.has(version);
  }

  offer(version: number, own: number, memory?: number): void {
    this.memory = memory;
    this.#offered = version;
    this.#offers.delete(version);
    this.#offers.set(version, own);
    if (this.#offers.size > KEPT_OFFERS) this.#offers.delete([...this.#offers.keys()][0]);
    this.#setSilent(false);
  }

  async ask(request: WitnessCall, deadline: AbortSignal): Promise<Testimony> {
    const told = await this.#send({ ...request, version: this.#offers.get(request.version) as number }, deadline);
    try {
      checkWidths({ ...told.outputs }, request.count, this.#widths);
      if (told.states?.length !== request.states?.length)
        throw new Error(
          `it has ${told.states?.length ?? 0} numbers of state, and was given ${request.states?.length ?? 0}`,
        );
    } catch (error) {
      throw new ElsewiseError("unavailable", `the witness's answer does not fit: ${(error as Error).message}`);
    }
    return told;
  }

  #send(request: WitnessCall, deadline: AbortSignal): Promise<Testimony> {
    const call = this.#nextCall++;
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        this.#calls.get(call)?.({ error: "its deadline has passed" });
        this.#setSilent(true);
      };
      deadline.addEventListener("abort", giveUp);
      this.#calls.set(call, ({ outputs, states, error = "it sent no outputs" }) => {
        deadline.removeEventListener("abort", giveUp);
        this.#calls.delete(call);
        if (outputs) resolve({ outputs, states: states && Float32Array.from(states) });
        else reject(new ElsewiseError("unavailable", `the witness did not answer: ${error.slice(0, 500)}`));
      });
      this.#outbox.send({ type: "witness", call, ...request, timeout_ms: AGENT_DEADLINE_MS });
    });
  }

  receive(reply: ClientMessage<"outputs">): void {
    this.#calls.get(reply.call)?.(reply);
    if (this.#silent) this.#setSilent(false);
  }

  close(): void {
    for (const settle of this.#calls.values()) settle({ error: "its connection closed" });
  }

  #setSilent(silent: boolean): void {
    this.#silent = silent;
    this.#changed();
  }
}
