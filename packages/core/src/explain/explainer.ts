// Answers questions about a run, from its latest snapshot or, until it has one, with the agent alone.

import {
  type Answer,
  type Assessment,
  ElsewiseError,
  type OutcomeInfo,
  isRescueQuery,
  parse,
  type Query,
  querySchema,
  type RescueAnswer,
  type RescueQuery,
  type RunSpec,
} from "@elsewise/client";
import type { Frame, Layout } from "@elsewise/gym";
import pLimit, { type LimitFunction } from "p-limit";
import type { Library } from "../library/library.ts";
import { isCalled } from "../library/names.ts";
import type { Agent } from "../agent/agent.ts";
import { AgentFailure } from "../agent/deadline.ts";
import { type Digest, latestVersion, readSnapshot, type Snapshot } from "../model/snapshot.ts";
import { Rescuer } from "../rescue/rescuer.ts";
import { readManifest } from "../run/manifest.ts";
import type { RunReader } from "../run/reader.ts";
import { LoadedSnapshot } from "./loaded.ts";
import { type AskOptions, answerTo } from "./answer.ts";
import { assessmentOf } from "./assess.ts";
import { withConsequences } from "./consequences.ts";
import { momentOf } from "./moment.ts";
import { currentSnapshot, digestForAgent, type OpeningOptions } from "./opening.ts";
import { withSimulation } from "./simulation.ts";
import { needsModel } from "./solver.ts";

export interface ExplainerOptions extends OpeningOptions {
  /** A model from `fitRun`, to use in place of the one that the run stores. */
  snapshot?: Snapshot;
}

/** Searches that run together share native calls. A checked one holds its proposals, so fewer of those fit. */
const AT_ONCE = { checked: { most: 32, values: 2 ** 12 }, raw: { most: 512, values: 2 ** 18 } };

export class Explainer {
  private readonly folder: string;
  private readonly options: ExplainerOptions;
  private readonly limits: Record<keyof typeof AT_ONCE, LimitFunction>;
  private readonly rescuer: Rescuer;
  private loaded: LoadedSnapshot;
  private reader?: Promise<RunReader>;
  private refreshing?: Promise<boolean>;

  static async open(folder: string, options: ExplainerOptions = {}): Promise<Explainer> {
    const { policy_kind: kind } = await readManifest(folder);
    if (kind === "multi-agent")
      throw new ElsewiseError(
        "bad_input",
        `the policy is ${kind}, so a single observation cannot answer a question about it`,
      );
    const snapshot = options.snapshot ?? (await currentSnapshot(folder, options));
    const loaded = await LoadedSnapshot.of(folder, snapshot ?? (await digestForAgent(folder, options)), options);
    return new Explainer(folder, loaded, options);
  }

  private constructor(folder: string, loaded: LoadedSnapshot, options: ExplainerOptions) {
    this.folder = folder;
    this.loaded = loaded;
    this.options = options;
    this.rescuer = new Rescuer(options);
    const limitOf = ({ most, values }: typeof AT_ONCE.raw): LimitFunction =>
      pLimit(Math.max(2, Math.min(most, Math.floor(values / loaded.layout.size))));
    this.limits = { checked: limitOf(AT_ONCE.checked), raw: limitOf(AT_ONCE.raw) };
  }

  /** The run's spec and layout, with its scene's names. */
  get spec(): RunSpec {
    return this.loaded.spec;
  }

  get layout(): Layout {
    return this.loaded.layout;
  }

  get outcomes(): OutcomeInfo[] {
    return this.loaded.outcomes;
  }

  get library(): Library {
    return this.loaded.library;
  }

  /** The policy version that the model describes, or null for an agent from outside the run. */
  get policy(): number | null {
    return this.loaded.policy;
  }

  get digest(): Digest {
    return this.loaded.digest;
  }

  /** Without one, only the questions that the agent can settle by itself are answered. The rest are `not_ready`. */
  get hasModel(): boolean {
    return this.loaded.model !== undefined;
  }

  get snapshot(): Snapshot {
    return this.loaded.neededModel().snapshot;
  }

  /** Whether some of the queries would be `not_ready` for want of a model. */
  async lacksModelFor(queries: readonly Query[]): Promise<boolean> {
    const { loaded } = this;
    if (loaded.model) return false;
    if (queries.some(needsModel)) return true;
    const moment = await this.momentOf(loaded, { step: loaded.library.steps[0] });
    const told = await loaded.policies.use(
      async (agent) => agent && (await assessmentOf(loaded, moment, moment, agent)).outcomes,
    );
    if (!told) return true;
    const untold = loaded.outcomes.filter(({ name }) => !Object.hasOwn(told, name));
    return queries.some(({ goals }) => goals.some(({ outcome }) => untold.some(({ name }) => isCalled(name, outcome))));
  }

  /** Switches to the newest snapshot, if there is a newer one. Queries under way finish with theirs. */
  refresh(): Promise<boolean> {
    return (this.refreshing ??= this.switchSnapshot().finally(() => (this.refreshing = undefined)));
  }

  /** Concurrent calls share their work. Throws an `ElsewiseError` for a query that makes no sense. */
  explain(query: Query, options?: AskOptions): Promise<Answer>;
  explain(query: RescueQuery, options?: AskOptions): Promise<RescueAnswer>;
  async explain(query: Query | RescueQuery, options: AskOptions = {}): Promise<Answer | RescueAnswer> {
    if (isRescueQuery(query)) return this.rescuer.rescue(query, options);
    const parsed = parse(querySchema, query, "the query");
    return this.limits[parsed.raw ? "raw" : "checked"](() =>
      this.loaded.hold(this.answer(this.loaded, parsed, options)),
    );
  }

  /** The answer, and the search's path through the latent space from the query to it. */
  async trace(query: Query, options: AskOptions = {}): Promise<{ answer: Answer; path: Float32Array[] }> {
    const path: Float32Array[] = [];
    return { answer: await this.explain(query, { ...options, visited: path }), path };
  }

  /**
   * The outcomes of any observation, all from one source: the witness, else the recording, else the model.
   * `step` lends its context and, as in a query, its policy. Concurrent calls share their work.
   */
  assess(observation: unknown, policy?: number, step?: number): Promise<Assessment> {
    const { loaded } = this;
    const assess = async (): Promise<Assessment> => {
      const given = await this.momentOf(loaded, { observation });
      const lent = step === undefined ? given : await this.momentOf(loaded, { step });
      const work = (agent?: Agent): Promise<Assessment> => assessmentOf(loaded, given, lent, agent);
      return this.withAgent(loaded, policy, lent.acted?.policy, work);
    };
    return loaded.hold(assess());
  }

  /** The observation of a query, as a frame. */
  async frameOf(query: Pick<Query, "step" | "observation">): Promise<Frame> {
    return (await this.momentOf(this.loaded, query)).origin;
  }

  async embed(frames: Frame[]): Promise<Float32Array[]> {
    return this.loaded.hold(this.loaded.neededModel().embed(frames));
  }

  /** dec enc of each frame. */
  async roundTrip(frames: Frame[]): Promise<Frame[]> {
    const model = this.loaded.neededModel();
    return this.loaded.hold(model.embed(frames).then(model.latent.decode));
  }

  async close(): Promise<void> {
    await this.refreshing?.catch(() => undefined);
    await Promise.all([this.loaded.close(), this.rescuer.close()]);
  }

  private async answer(loaded: LoadedSnapshot, query: Query, options: AskOptions): Promise<Answer> {
    options.signal?.throwIfAborted();
    const moment = await this.momentOf(loaded, query);
    const work = async (agent?: Agent): Promise<Answer> => {
      const answer = await withSimulation(loaded, query, (simulation) =>
        answerTo(loaded, query, moment, agent, options, simulation),
      );
      return query.consequences ? withConsequences(loaded, answer, agent, options.signal) : answer;
    };
    return query.raw
      ? work()
      : this.withAgent(loaded, query.policy, options.latest ? undefined : moment.acted?.policy, work);
  }

  /** Does the work with the policy that `Policies` chooses. If a default policy fails, starts again without. */
  private async withAgent<T>(
    loaded: LoadedSnapshot,
    policy: number | undefined,
    acted: number | undefined,
    work: (agent?: Agent) => Promise<T>,
  ): Promise<T> {
    try {
      return await loaded.policies.use(work, policy, acted);
    } catch (error) {
      if (!(error instanceof AgentFailure)) throw error;
      loaded.policies.noteFailure();
      if (policy === undefined) return work();
      throw new ElsewiseError("unavailable", `policy ${policy} cannot be asked: ${error.message}`);
    }
  }

  private momentOf(loaded: LoadedSnapshot, query: Pick<Query, "step" | "observation">): ReturnType<typeof momentOf> {
    // Most steps are in the library, and the run's reader is slow to load.
    const reader = (): Promise<RunReader> =>
      (this.reader ??= import("../run/reader.ts").then(({ RunReader }) => RunReader.open(this.folder)));
    return momentOf(query, loaded.library, reader);
  }

  private async switchSnapshot(): Promise<boolean> {
    const old = this.loaded;
    if (this.options.snapshot || (await latestVersion(this.folder)) <= (old.model?.snapshot.version ?? 0)) return false;
    const snapshot = await readSnapshot(this.folder);
    if (!snapshot) return false;
    const loaded = await LoadedSnapshot.of(this.folder, snapshot, this.options);
    // A first question compiles the programs and builds the index, while the old snapshot still answers.
    const outcome = snapshot.cases.schema.outcomes.find(({ constant, classes }) => !constant && !classes);
    const first = outcome && {
      step: snapshot.cases.steps[0],
      goals: [{ outcome: outcome.name, direction: "up" as const }],
    };
    if (first) await answerTo(loaded, first, await this.momentOf(loaded, first), undefined, {});
    await loaded.policies.use(async () => {});
    this.loaded = loaded;
    void old.close();
    return true;
  }
}
