// Requests to a Python worker, one at a time, each of which ends in bounded time.

import { ElsewiseError } from "@elsewise/client";
import { decoder, encode, type Message } from "./messages.ts";
import { STEP_TIMEOUT_MS, timeoutMs } from "./timeouts.ts";
import type { Connect, WorkerLink } from "./worker-process.ts";

export interface RequestOptions {
  /** The longest silence that is not a hang. */
  timeoutMs?: number;
  /** The action for an observation that the worker asks about. */
  act?(message: Message): Promise<Float64Array>;
  signal?: AbortSignal;
}

const CLOSE_MS = 2000;

export class Worker {
  isGone = false;
  private readonly name: string;
  private readonly link: WorkerLink;
  private readonly ended: Promise<string>;
  private hear?: (message: Message) => void;
  private onGone?: (why: string) => void;

  constructor(name: string, connect: Connect) {
    this.name = name;
    const decode = decoder();
    let gone!: (why: string) => void;
    this.ended = new Promise((resolve) => (gone = resolve));
    this.link = connect({ data: (chunk) => decode(chunk).forEach((message) => this.hear?.(message)), gone });
    void this.ended.then((why) => {
      this.isGone = true;
      this.onGone?.(why);
    });
  }

  async request<T>(message: Message, options: RequestOptions = {}): Promise<T> {
    const { act, signal, timeoutMs: limit = timeoutMs(STEP_TIMEOUT_MS) } = options;
    if (this.isGone) throw this.failure("unavailable", await this.ended);
    signal?.throwIfAborted();
    let timer: NodeJS.Timeout | undefined;
    let abort!: () => void;
    const reply = new Promise<T>((resolve, reject) => {
      // The worker is in the middle of something, so it is of no further use.
      const abandon = (error: unknown): void => {
        this.isGone = true;
        this.link.kill();
        this.onGone = () => reject(error);
      };
      let [heard, isAsking] = [true, false];
      // Two silent halves, so that a pause of this process is not blamed on the worker.
      let silences = 0;
      timer = setInterval(() => {
        silences = heard || isAsking ? 0 : silences + 1;
        heard = false;
        if (silences === 2) abandon(this.failure("unavailable", `it hangs: no step in ${limit / 1000} s`));
      }, limit / 2);
      abort = () => abandon(signal?.reason);
      this.onGone = (why) => reject(this.failure("unavailable", why));
      this.hear = (answer) => {
        heard = true;
        if (answer.type === "result") resolve(answer as T);
        if (answer.type === "error") reject(this.failure("bad_input", String(answer.message)));
        if (answer.type !== "act" || !act) return;
        isAsking = true;
        act(answer).then((action) => {
          [heard, isAsking] = [true, false];
          this.link.write(encode({ type: "action", action }));
        }, abandon);
      };
    });
    signal?.addEventListener("abort", abort);
    this.link.hold(true);
    this.link.write(encode(message));
    return reply.finally(() => {
      clearInterval(timer);
      signal?.removeEventListener("abort", abort);
      this.link.hold(false);
    });
  }

  async close(): Promise<void> {
    this.isGone = true;
    this.link.hold(true);
    this.link.end();
    const timer = setTimeout(() => this.link.kill(), CLOSE_MS);
    await this.ended;
    clearTimeout(timer);
  }

  private failure(code: "unavailable" | "bad_input", why: string): ElsewiseError {
    return new ElsewiseError(code, `the simulator ${this.name} failed: ${why}`);
  }
}
