// Passes a question to the child that answers it, once the run has what the question needs.

import {
  auditViewSchemas,
  type ClientMessage,
  ElsewiseError,
  futureViewSchemas,
  isRescueQuery,
  LIMITS,
  type Query,
  type RescueQuery,
} from "@elsewise/client";
import type { Catalogue } from "./catalogue.ts";
import type { AuditCalls, Encoded, RunRef, SearchCalls, ViewCalls } from "./children/calls.ts";
import { asElsewiseError } from "./children/channel.ts";
import type { Child, Children } from "./children/child.ts";
import type { Run } from "./run.ts";
import type { Training } from "./training.ts";

const LOOK_MS = 1000;
/** A live run with fewer steps shows too little of what is possible. */
const FEWEST_STEPS = 512;

export class Questions {
  readonly #search: Child<SearchCalls>;
  readonly #views: Child<ViewCalls>;
  readonly #audit: Child<AuditCalls>;
  readonly #training: Training;
  readonly #catalogue: Catalogue;
  #pending = 0;

  constructor({ search, views, audit }: Children, training: Training, catalogue: Catalogue) {
    this.#search = search;
    this.#views = views;
    this.#audit = audit;
    this.#training = training;
    this.#catalogue = catalogue;
  }

  explain(run: Run, query: Query | RescueQuery, wait: boolean, signal: AbortSignal): Promise<Encoded> {
    if (isRescueQuery(query)) return this.#rescue(run, query, signal);
    const options = { signal, onEvent: () => this.#training.learn(run) };
    return this.#withModel(run, wait, signal, () =>
      this.#search.call("explain", { run: this.withTeam(run), query }, options),
    );
  }

  assess(
    run: Run,
    { observation, policy, step }: ClientMessage<"assess">,
    wait: boolean,
    signal: AbortSignal,
  ): Promise<Encoded> {
    return this.#withModel(run, wait, signal, () =>
      this.#search.call("assess", { run: run.ref, observation, policy, step }, { signal }),
    );
  }

  isExplainable(run: Run, step: number, signal: AbortSignal): Promise<boolean> {
    return this.#withModel(run, true, signal, () =>
      this.#search.call("isExplainable", { run: run.ref, step }, { signal }),
    );
  }

  /** It needs no model. */
  async #rescue(run: Run, query: RescueQuery, signal: AbortSignal): Promise<Encoded> {
    await run.look();
    checkExists(run);
    return this.#search.call("rescue", { run: this.withTeam(run), query }, { signal });
  }

  /** A simulator asks the other agents too. */
  withTeam({ ref, spec }: Run): RunRef {
    const members = spec?.team === undefined ? [] : this.#catalogue.list.filter((run) => run.spec?.team === spec.team);
    return {
      ...ref,
      team: members.map(({ name, witness }) => ({ name, witness, memory: this.#catalogue.find(name)?.memory })),
    };
  }

  async #withModel<T>(run: Run, wait: boolean, signal: AbortSignal, ask: () => Promise<T>): Promise<T> {
    if (this.#pending >= LIMITS.pending_queries) {
      throw new ElsewiseError("limit", `the server already has ${LIMITS.pending_queries} queries to answer`);
    }
    this.#pending++;
    this.#training.prefer(run);
    try {
      // A model that `elsewise train` made meanwhile, or a run that was deleted, shows only on disk.
      if (!run.model) {
        const early = await this.#beforeModel(run, wait, signal, ask);
        if (early) return early.reply;
        await this.awaitModel(run, wait, signal);
      } else if (performance.now() - run.looked > LOOK_MS) await run.look().then(() => checkExists(run));
      for (;;) {
        try {
          return await ask();
        } catch (error) {
          if (asElsewiseError(error).code !== "not_ready") throw error;
          // The snapshot is damaged or gone, so the trainer makes another.
          run.model = null;
          this.#training.learn(run);
          if (wait) await run.until(() => run.model ?? this.#training.willNotFinish(run), signal);
          if (!run.model) throw error;
        }
      }
    } finally {
      this.#pending--;
    }
  }

  /** The reply, if the run's agent can settle the question by itself. The model is then trained for later ones. */
  async #beforeModel<T>(
    run: Run,
    wait: boolean,
    signal: AbortSignal,
    ask: () => Promise<T>,
  ): Promise<{ reply: T } | undefined> {
    await this.#awaitSteps(run, wait, signal);
    if (wait && !isAnswerable(run)) await this.#awaitTraining(run, signal, () => isAnswerable(run));
    if (run.model || !isAnswerable(run)) return undefined;
    try {
      return { reply: await ask() };
    } catch (error) {
      if (asElsewiseError(error).code === "not_ready") return undefined;
      throw error;
    } finally {
      if (!run.model) this.#training.learn(run);
    }
  }

  /** Tries an ONNX agent on the run's newest rows. It needs no model. */
  async check(run: Run, request: ClientMessage<"check">, signal: AbortSignal): Promise<Encoded> {
    await run.look();
    checkExists(run);
    return this.#search.call("check", { run: run.ref, request }, { signal });
  }

  async view(run: Run, name: string, params: unknown, signal: AbortSignal): Promise<Encoded> {
    await run.look();
    checkExists(run);
    if (Object.hasOwn(auditViewSchemas, name))
      return this.#audit.call("view", { run: run.ref, name, params }, { signal });
    if (Object.hasOwn(futureViewSchemas, name))
      return this.#search.call("view", { run: run.ref, name, params }, { signal });
    this.#training.prefer(run);
    return this.#views.call("view", { run: run.ref, name, params }, { signal }).catch((error) => {
      if (error.code === "not_ready") this.#training.learn(run);
      throw error;
    });
  }

  /** Starts training, and either waits for the first snapshot or throws. */
  async awaitModel(run: Run, wait: boolean, signal: AbortSignal): Promise<void> {
    await this.#awaitSteps(run, wait, signal);
    if (run.model) return;
    this.#training.prefer(run);
    if (wait) await this.#awaitTraining(run, signal);
    else this.#training.learn(run);
    if (run.model) return;
    const why = run.problems.training ?? (run.steps > 0 ? "training is under way" : "it has no steps");
    throw new ElsewiseError("not_ready", `the run "${run.name}" has no model yet: ${why}`);
  }

  async #awaitSteps(run: Run, wait: boolean, signal: AbortSignal): Promise<void> {
    await run.look();
    if (wait) await run.until(() => run.steps > 0 || run.problems.reading, signal);
    checkExists(run);
    const kind = run.spec?.policy_kind;
    if (kind === "multi-agent") {
      throw new ElsewiseError(
        "bad_input",
        `the policy is ${kind}, so one observation cannot answer a question about it`,
      );
    }
  }

  async #awaitTraining(run: Run, signal: AbortSignal, isEnough = (): boolean => false): Promise<void> {
    if (run.model) return;
    this.#training.learn(run);
    // The search process can load while the model trains.
    this.#search.call("start", null).catch(() => {});
    await run.until(() => run.model ?? (isEnough() || this.#training.willNotFinish(run)), signal);
    checkExists(run);
  }
}

/** It has an agent to ask, and so needs no model for most questions. */
function isAnswerable({ policies, witness, steps, isLive }: Run): boolean {
  return (policies.length > 0 || witness !== null) && steps >= (isLive ? FEWEST_STEPS : 1);
}

export function checkExists({ name, exists, problems }: Run): void {
  if (problems.reading) throw new ElsewiseError("bad_input", problems.reading);
  if (!exists) throw new ElsewiseError("not_found", `there is no run named ${JSON.stringify(name)}`);
}
