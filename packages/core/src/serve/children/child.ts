// One child process, as the server sees it: started by the first call, stopped when idle, replaced when it dies.

import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { getPriority, setPriority, tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ElsewiseError } from "@elsewise/client";
import type { Device } from "@elsewise/engine";
import type { AuditCalls, FeedCalls, SearchCalls, ServerCalls, TrainerCalls, ViewCalls } from "./calls.ts";
import { type CallOptions, type Calls, Channel, type Handlers, type Note } from "./channel.ts";
import type { NamedSimulator, Role } from "./roles.ts";

export interface Children {
  trainer: Child<TrainerCalls>;
  search: Child<SearchCalls>;
  views: Child<ViewCalls>;
  feed: Child<FeedCalls>;
  audit: Child<AuditCalls>;
}

/** What every child is told at its start. */
export interface Setup {
  /** The URLs of the modules that hold adapters, proposers and terms. */
  modules: string[];
  /** The whole server's budget, in bytes. */
  memory: number;
  device: Device;
  simulator?: NamedSimulator;
}

export interface ChildOptions {
  setup: Setup;
  idleMs: number;
  handlers: Handlers<ServerCalls>;
  warn(message: string): void;
}

/** What a child says of its memory, in bytes. */
export interface Usage {
  resident: number;
}

interface Running<C extends Calls<C>> extends Usage {
  process: ChildProcess;
  channel: Channel<C, ServerCalls>;
  retiring?: boolean;
}

const BACK_OFF_MS = { first: 100, longest: 30_000, forgotten: 60_000 };
/** Long jobs give way to questions. Not the most, which would get next to no time beside a busy training. */
const NICENESS: Partial<Record<Role, number>> = { trainer: 10, audit: 5 };
/** glibc otherwise keeps a heap for each thread, puts large arrays in them, and returns little of any. */
const MALLOC_SETTINGS = { MALLOC_ARENA_MAX: "2", MALLOC_MMAP_THRESHOLD_: "1048576", MALLOC_TRIM_THRESHOLD_: "8388608" };

/** The server's own, unless that has been deleted: Node cannot start a thread there. */
function workingFolder(): string {
  try {
    return existsSync(process.cwd()) ? process.cwd() : tmpdir();
  } catch {
    return tmpdir();
  }
}

export class Child<C extends Calls<C>> {
  readonly #role: Role;
  readonly #options: ChildOptions;
  readonly #closing = new AbortController();
  #running?: Running<C>;
  #idle?: NodeJS.Timeout;
  #calls = 0;
  #lastCall = -Infinity;
  #died = -Infinity;
  #backOff = 0;
  #said = "";

  constructor(role: Role, options: ChildOptions) {
    this.#role = role;
    this.#options = options;
  }

  get pid(): number | undefined {
    return this.#running?.process.pid;
  }

  get resident(): number {
    return this.#running?.resident ?? 0;
  }

  /** How long it has had nothing to do. */
  get idleMs(): number {
    return this.#calls > 0 ? 0 : performance.now() - this.#lastCall;
  }

  async call<M extends keyof C & string>(
    method: M,
    params: C[M]["params"],
    options: CallOptions<C[M]["event"]> = {},
  ): Promise<C[M]["result"]> {
    this.#calls++;
    clearTimeout(this.#idle);
    try {
      const pause = this.#died + this.#backOff - performance.now();
      if (pause > 0) await sleep(pause, undefined, { signal: options.signal, ref: false });
      this.#closing.signal.throwIfAborted();
      return await (this.#running ??= this.#start()).channel.call(method, params, options);
    } finally {
      this.#lastCall = performance.now();
      if (--this.#calls === 0) this.#idle = setTimeout(() => this.#stop(), this.#options.idleMs).unref();
      if (this.#running?.retiring) this.retire();
    }
  }

  /** Ends the process as soon as it has nothing to do. The next call starts another. */
  retire(): void {
    if (this.#calls === 0) void this.#stop();
    else if (this.#running) this.#running.retiring = true;
  }

  close(): Promise<void> {
    this.#closing.abort();
    return this.#stop();
  }

  #start(): Running<C> {
    const { setup, handlers, warn } = this.#options;
    // By way of dist/, so that it is also found when this file runs from source.
    const entry = new URL(`../../../dist/serve/children/${this.#role}.js`, import.meta.url);
    const child = fork(entry, [JSON.stringify(setup)], {
      cwd: workingFolder(),
      serialization: "advanced",
      // A search's proposals must be able to die young. The other roles save the memory.
      execArgv: ["--expose-gc", `--max-semi-space-size=${this.#role === "search" ? 16 : 2}`],
      stdio: ["ignore", 2, "pipe", "ipc"],
      env: { ...MALLOC_SETTINGS, ...process.env },
    });
    // From here and at once, because threads take their priority when they start.
    const niceness = NICENESS[this.#role];
    if (niceness && child.pid) setPriority(child.pid, Math.min(19, getPriority() + niceness));
    if (child.stderr) createInterface(child.stderr).on("line", (line) => this.#relay(line));
    // A message to a dead child fails, and its exit says so.
    const channel = new Channel<C, ServerCalls>((note) => child.send(note, () => {}), handlers);
    const died = (cause: string): void => {
      const error = new ElsewiseError("unavailable", `the ${this.#role} process ended (${cause})`);
      if (this.#running?.process === child) {
        const isRepeat = performance.now() - this.#died < BACK_OFF_MS.forgotten;
        this.#backOff = isRepeat ? Math.min(BACK_OFF_MS.longest, 2 * this.#backOff) : BACK_OFF_MS.first;
        this.#died = performance.now();
        this.#running = undefined;
        warn(`${error.message}, and will be replaced`);
      }
      channel.fail(error);
    };
    const running = { process: child, channel, resident: 0 };
    child.on("message", (note: Note | Usage) =>
      "kind" in note ? channel.receive(note) : Object.assign(running, note),
    );
    child.on("exit", (code, signal) => died(signal ?? `status ${code}`));
    child.on("error", (error) => died(error.message));
    return running;
  }

  /** Each new process would otherwise repeat what the last one said at its start. */
  #relay(line: string): void {
    if (line.startsWith("warning: ")) this.#options.warn(line.replace("warning: ", ""));
    else if (line !== this.#said) console.error((this.#said = line));
  }

  /** Children keep nothing that is not safely on disk, and a busy one would be slow to hear a polite request. */
  async #stop(): Promise<void> {
    const child = this.#running?.process;
    this.#running = undefined;
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }
}
