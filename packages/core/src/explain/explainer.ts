// Answers questions about a run, from its latest snapshot.

import {
  type Answer,
  type Assessment,
  ElsewiseError,
  type OutcomeInfo,
  parse,
  type Query,
  querySchema,
  type RunSpec,
} from "@elsewise/client";
import type { Frame, Layout } from "@elsewise/gym";
import pLimit, { type LimitFunction } from "p-limit";
import type { Library } from "../library/library.ts";
import type { Witness } from "../agent/witness.ts";
import { latestVersion, readSnapshot, type Snapshot } from "../model/snapshot.ts";
import { readManifest } from "../run/manifest.ts";
import type { RunReader } from "../run/reader.ts";
import { Edition, type EditionOptions } from "./loaded.ts";
import { type AskOptions, inquire } from "./answer.ts";
import { momentOf } from "./moment.ts";
import { WitnessFailure } from "./policies.ts";

export interface ExplainerOptions extends EditionOptions {
  /** A model from `fitRun`, to use in place of the one that the run stores. */
  snapshot?: Snapshot;
}

/** Searches that run together share native calls. A checked one holds its proposals, so fewer of those fit. */
const AT_ONCE = { checked: { most: 32, values: 2 ** 12 }, raw: { most: 512, values: 2 ** 18 } };

export class Explainer {
  private readonly folder: string;
  private readonly options: ExplainerOptions;
  private readonly limits: Record<keyof typeof AT_ONCE, LimitFunction>;
  private edition: Edition;
  private reader?: Promise<RunReader>;
  private refreshing?: Promise<boolean>;

  static async open(folder: string, options: ExplainerOptions = {}): Promise<Explainer> {
    const { policy_kind: kind } = await readManifest(folder);
    if (kind)
      throw new ElsewiseError(
        "bad_input",
        `the policy is ${kind}, so a single observation cannot answer a question about it`,
      );
    const snapshot = options.snapshot ?? (await readSnapshot(folder));
    if (!snapshot)
      throw new ElsewiseError("not_ready", `${folder} has no model yet; "elsewise train" fits one to a finished run`);
    return new Explainer(folder, new Edition(folder, snapshot, options), options);
  }

  private constructor(folder: string, edition: Edition, options: ExplainerOptions) {
    this.folder = folder;
    this.edition = edition;
    this.options = options;
    const limitOf = ({ most, values }: typeof AT_ONCE.raw): LimitFunction =>
      pLimit(Math.max(2, Math.min(most, Math.floor(values / edition.layout.size))));
    this.limits = { checked: limitOf(AT_ONCE.checked), raw: limitOf(AT_ONCE.raw) };
  }

  /** The run's spec and layout, with its scene's names. */
  get spec(): RunSpec {
    return this.edition.spec;
  }

  get layout(): Layout {
    return this.edition.layout;
  }

  get outcomes(): OutcomeInfo[] {
    return this.edition.outcomes;
  }

  get library(): Library {
    return this.edition.knowledge.library;
  }

  /** The policy version that the model describes, or null for an agent from outside the run. */
  get policy(): number | null {
    return this.edition.policy;
  }

  get snapshot(): Snapshot {
    return this.edition.snapshot;
  }

  /** Switches to the newest snapshot, if there is a newer one. Queries under way finish with theirs. */
  refresh(): Promise<boolean> {
    return (this.refreshing ??= this.switchEdition().finally(() => (this.refreshing = undefined)));
  }

  /** Concurrent calls share their work. Throws an `ElsewiseError` for a query that makes no sense. */
  async explain(query: Query, options: AskOptions = {}): Promise<Answer> {
    const parsed = parse(querySchema, query, "the query");
    return this.limits[parsed.raw ? "raw" : "checked"](() => this.answer(this.edition, parsed, options));
  }

  /** The answer, and the search's path through the latent space from the query to it. */
  async trace(query: Query, options: AskOptions = {}): Promise<{ answer: Answer; path: Float32Array[] }> {
    const path: Float32Array[] = [];
    return { answer: await this.explain(query, { ...options, path }), path };
  }

  /**
   * The outcomes of any observation, all from one source: the witness, else the recording, else the model.
   * `step` lends its legal actions. Concurrent calls share their work.
   */
  assess(observation: unknown, policy?: number, step?: number): Promise<Assessment> {
    const { edition } = this;
    return this.witnessed(edition, policy, async (witness): Promise<Assessment> => {
      const { origin, recorded, mask } = await this.momentOf(edition, { observation });
      const alone = { count: 1, frameAt: () => origin };
      if (witness) {
        const legal = step === undefined ? mask : (await this.momentOf(edition, { step })).mask;
        const told = await edition.witnesses.hearingsOf(witness)({ ...alone, mask: legal });
        return { outcomes: edition.valuesOf(told), evidence: "agent" };
      }
      const labels = recorded ?? (await edition.knowledge.latent.encode(alone)).labels;
      return { outcomes: edition.valuesOf(labels), evidence: recorded ? "recorded" : "model" };
    });
  }

  /** The observation of a query, as a frame. */
  async frameOf(query: Pick<Query, "step" | "observation">): Promise<Frame> {
    return (await this.momentOf(this.edition, query)).origin;
  }

  embed(frames: Frame[]): Promise<Float32Array[]> {
    return this.edition.hold(this.edition.embed(frames));
  }

  /** dec enc of each frame. */
  roundTrip(frames: Frame[]): Promise<Frame[]> {
    const { edition } = this;
    return edition.hold(edition.embed(frames).then(edition.knowledge.latent.decode));
  }

  async close(): Promise<void> {
    await this.refreshing?.catch(() => undefined);
    await this.edition.close();
  }

  private answer(edition: Edition, query: Query, options: AskOptions): Promise<Answer> {
    options.signal?.throwIfAborted();
    return this.witnessed(edition, query.raw ? null : query.policy, async (witness) =>
      inquire(edition, query, await this.momentOf(edition, query), witness, options),
    );
  }

  /** Does the work with the witness of that policy, or with none for `null`. If the witness fails, starts again without. */
  private witnessed<T>(
    edition: Edition,
    policy: number | null | undefined,
    work: (witness?: Witness) => Promise<T>,
  ): Promise<T> {
    const attempt = async (): Promise<T> => {
      try {
        return await work(policy === null ? undefined : await edition.witnesses.choose(policy));
      } catch (error) {
        if (!(error instanceof WitnessFailure)) throw error;
        if (policy !== undefined)
          throw new ElsewiseError("unavailable", `policy ${policy} cannot be asked: ${error.message}`);
        return work();
      }
    };
    return edition.hold(attempt());
  }

  private momentOf(edition: Edition, query: Pick<Query, "step" | "observation">): ReturnType<typeof momentOf> {
    // Most steps are in the library, and the run's reader is slow to load.
    const reader = (): Promise<RunReader> =>
      (this.reader ??= import("../run/reader.ts").then(({ RunReader }) => RunReader.open(this.folder)));
    return momentOf(query, edition.knowledge.library, reader);
  }

  private async switchEdition(): Promise<boolean> {
    const old = this.edition;
    old.witnesses.forgetVersions();
    if (this.options.snapshot || (await latestVersion(this.folder)) <= old.snapshot.version) return false;
    const snapshot = await readSnapshot(this.folder);
    if (!snapshot) return false;
    const edition = new Edition(this.folder, snapshot, this.options);
    // A first question compiles the programs and builds the index, while the old edition still answers.
    const outcome = snapshot.cases.schema.outcomes.find(({ constant, classes }) => !constant && !classes);
    const first = outcome && {
      step: snapshot.cases.steps[0],
      goals: [{ outcome: outcome.name, direction: "up" as const }],
    };
    if (first) await inquire(edition, first, await this.momentOf(edition, first), undefined, {});
    await edition.witnesses.choose(undefined);
    this.edition = edition;
    void old.close();
    return true;
  }
}
