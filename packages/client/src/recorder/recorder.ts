// Streams an environment loop into a run. Whatever happens to the server, the loop is neither held up nor thrown into.

import { platform } from "#platform";
import { type Env, layoutOf, type Observation, type Reset, type Transition } from "@elsewise/gym";
import { type AdapterParts, withNames } from "../adapters.ts";
import type { AddressOptions } from "../address.ts";
import { ElsewiseError, parse } from "../errors.ts";
import { Observer } from "../observer.ts";
import { agentSchema } from "../protocol/agent.ts";
import { runNameSchema, specSchema } from "../protocol/spec.ts";
import type { Memory, Policy, RunSpec, Steps } from "../steps.ts";
import { Producer, uniqueId } from "./producer.ts";
import { type Layouts, Rows, type Step, type StepOutputs } from "./rows.ts";

export interface RecorderOptions extends AddressOptions {
  /** The run's name. If another agent has it, this one gets `NAME-2`, `NAME-3` and so on. */
  run: string;
  /** Recorders that give the same id record one agent: they share its run, and one count of policy versions. */
  agent?: string;
  /** Carries on the latest run of that name, for an agent that was loaded from it. Its versions may start from 0. */
  resume?: boolean;
  /** The environment, which supplies the id and the spaces. */
  env?: Pick<Env, "id" | "observationSpace" | "actionSpace">;
  /** The same as data, and the user's own outcomes. It overrides `env`. */
  spec?: Partial<RunSpec>;
  /** Its names go into the run. It draws and judges in this process, until the recorder is closed. */
  adapter?: AdapterParts;
  /** How much may wait for the server before steps are dropped. Defaults to 64 MiB. */
  queueBytes?: number;
  /** The longest that `close` waits. Defaults to 5 seconds. */
  closeMs?: number;
  /** Called once for each kind of trouble. Defaults to a line on standard error. */
  onWarning?(message: string): void;
}

export interface Tally {
  recorded: number;
  /** Acknowledged as on disk. */
  stored: number;
  dropped: number;
}

/** An environment whose steps are recorded, with what the agent made of the observation that it acted on. */
export interface WatchedEnv<O extends Observation, A extends Observation> extends Env<O, A> {
  reset(options?: { seed?: number }): Promise<Reset<O>>;
  step(action: A, outputs?: StepOutputs, notes?: Pick<Step, "custom" | "caption">): Promise<Transition<O>>;
}

const TURN_MS = 10;
const SEND_MS = 100;

export class Recorder {
  /** The version of the policy that is acting. Raise it after each update. */
  policy = 0;
  private readonly options: RecorderOptions;
  private readonly layouts: Layouts;
  private readonly producer: Producer;
  private readonly episodes = new Map<number, { episode: number; time: number }>();
  private readonly warned = new Set<string>();
  private readonly withdrawExit: () => void;
  private rows?: Rows;
  private cancelSend?: () => void;
  private asking?: Observer;
  private closing?: Promise<Tally>;
  private nextEpisode = 0;
  private watched = 0;
  private recorded = 0;
  private lastTurn = 0;

  constructor(options: RecorderOptions) {
    const { env, url, token, adapter = {}, queueBytes = 2 ** 26 } = options;
    const spaces = env && { env_id: env.id, observation_space: env.observationSpace, action_space: env.actionSpace };
    const given = parse(specSchema, { ...spaces, ...options.spec }, "the run's spec");
    const spec = parse(specSchema, withNames(given, adapter), "the spec with the adapter's names");
    const run = parse(runNameSchema, options.run, "the run");
    const agent = parse(
      agentSchema,
      { id: options.agent ?? uniqueId(), resumes: options.resume || undefined },
      "the agent",
    );
    this.options = options;
    this.layouts = {
      observation: layoutOf(spec.observation_space),
      action: spec.action_space && layoutOf(spec.action_space),
    };
    this.producer = new Producer({
      url,
      token,
      ownProject: true,
      run,
      agent,
      spec,
      queueBytes,
      warn: (kind, text) => this.warn(kind, text),
    });
    if (adapter.draw || adapter.violations || adapter.mask) void this.producer.placed.then(() => this.lend(adapter));
    this.withdrawExit = platform.atExit(() => this.close());
  }

  /** The run's name. It is the one that was asked for until the server has answered: see `flush`. */
  get run(): string {
    return this.producer.run;
  }

  get tally(): Tally {
    const { stored, dropped } = this.producer.backlog;
    return { recorded: this.recorded, stored, dropped };
  }

  /**
   * A connection to the same server, for questions and subscriptions. To it, the name that this recorder asked for
   * means this recorder's run. It closes with the recorder.
   */
  get observer(): Observer {
    const { url, token } = this.options;
    const { producer } = this;
    const runFor = (name: string): Promise<string> | undefined =>
      name === this.options.run ? producer.placed.then(() => producer.run) : undefined;
    return (this.asking ??= new Observer({ url, token, ownProject: true, background: true, runFor }));
  }

  /**
   * Copies one step. Await the result in a loop that awaits no other I/O: now and then it is a promise that gives the
   * socket a turn. It never waits for the server.
   */
  record(step: Step): Promise<void> | undefined {
    const { env = 0 } = step;
    if (!this.rows?.takes(step)) this.seal();
    const rows = (this.rows ??= new Rows(this.layouts, step));
    let position = this.episodes.get(env);
    if (!position) this.episodes.set(env, (position = { episode: this.nextEpisode++, time: 0 }));
    rows.add(step, position.episode, position.time, this.policy);
    position.time++;
    this.recorded++;
    if (step.terminated || step.truncated) this.episodes.delete(env);
    this.cancelSend ??= platform.after(SEND_MS, () => this.seal(), true);
    return this.turn();
  }

  /** Copies a batch whose episodes the caller has numbered. Use either this or `record`. */
  recordBatch(steps: Steps): Promise<void> | undefined {
    this.recorded += steps.count;
    this.producer.send(steps);
    return this.turn();
  }

  /** Says that an environment was reset before its episode had ended. */
  abandonEpisode(env = 0): void {
    this.episodes.delete(env);
  }

  /** Wraps an environment so that it records itself. Call it once for each of several environments. */
  watch<O extends Observation, A extends Observation>(inner: Env<O, A>): WatchedEnv<O, A> {
    const env = -++this.watched;
    let observation: Observation | undefined;
    return {
      id: inner.id,
      observationSpace: inner.observationSpace,
      actionSpace: inner.actionSpace,
      close: () => inner.close?.(),
      reset: async (options) => {
        const reset = await inner.reset(options);
        this.abandonEpisode(env);
        observation = copyOf(reset.observation);
        return reset;
      },
      step: async (action, outputs, notes) => {
        if (observation === undefined) throw new ElsewiseError("bad_input", "call reset() before step()");
        const transition = await inner.step(action);
        const { observation: next, reward, terminated, truncated } = transition;
        const turn = this.record({ env, observation, action, reward, terminated, truncated, next, outputs, ...notes });
        observation = copyOf(next);
        if (turn) await turn;
        return transition;
      },
    };
  }

  /** Stores a frozen policy in the run, as self-contained ONNX, so that answers can be checked against it. */
  uploadPolicy(version: number, onnx: Uint8Array): void {
    this.producer.upload(version, onnx);
  }

  /** Lets the server ask this process instead. `policy` must be a frozen copy, which later updates do not change. */
  offerWitness(version: number, policy: Policy | Memory): void {
    this.producer.offer(version, policy);
  }

  /** Waits, with no deadline, until every step so far is stored or dropped. For jobs that would rather wait than drop. */
  async flush(): Promise<void> {
    this.seal();
    // The socket does not keep the program running, so something must.
    const release = platform.after(2 ** 31 - 1, () => {}, false);
    await this.producer.settle();
    release();
  }

  /** Delivers what is left, within `closeMs`. A program that ends by itself does this unasked. */
  close(): Promise<Tally> {
    return (this.closing ??= this.finish());
  }

  private async finish(): Promise<Tally> {
    this.withdrawExit();
    this.seal();
    const cancelDeadline = platform.after(this.options.closeMs ?? 5000, () => this.producer.end(), false);
    await this.producer.finish();
    cancelDeadline();
    this.asking?.close();
    const { dropped, recorded } = this.tally;
    if (dropped > 0) this.warn("dropped", `${dropped} of ${recorded} steps did not reach the run "${this.run}"`);
    return this.tally;
  }

  private lend(adapter: AdapterParts): void {
    if (!this.closing) this.observer.offerAdapter(this.run, adapter, ({ message }) => this.warn("adapter", message));
  }

  private seal(): void {
    if (this.rows?.count) this.producer.send(this.rows.steps());
    this.cancelSend?.();
    this.rows = this.cancelSend = undefined;
  }

  private turn(): Promise<void> | undefined {
    if (performance.now() - this.lastTurn < TURN_MS) return undefined;
    this.lastTurn = performance.now();
    return platform.turn();
  }

  private warn(kind: string, message: string): void {
    if (this.warned.has(kind)) return;
    this.warned.add(kind);
    if (this.options.onWarning) this.options.onWarning(message);
    else console.warn(`elsewise: ${message}`);
  }
}

/** An environment may change its observation in place at the next step. `structuredClone` is far slower. */
function copyOf(observation: Observation): Observation {
  if (typeof observation !== "object") return observation;
  if (ArrayBuffer.isView(observation)) return Uint8Array.prototype.slice.call(observation);
  if (Array.isArray(observation)) return observation.map(copyOf);
  return Object.fromEntries(Object.entries(observation).map(([key, part]) => [key, copyOf(part)]));
}
