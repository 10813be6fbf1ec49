// One snapshot, loaded for searching. Until a run has one, its digest stands in, without a model.

import {
  adapterFor,
  type AdapterOptions,
  ElsewiseError,
  type Evidence,
  type OutcomeInfo,
  type OutcomeValues,
  type RunSpec,
  withNames,
} from "@elsewise/client";
import { type Frame, type Layout, layoutOf } from "@elsewise/gym";
import type { Witness } from "../agent/witness.ts";
import { libraryOf } from "../kinds/index.ts";
import type { Library } from "../library/library.ts";
import { infoOf, readOutcome, withActionLabels } from "../library/outcomes.ts";
import { featuresOf } from "../library/profile.ts";
import { outcomeScalesOf } from "../library/scales.ts";
import { anomalyScore, familiarityOf } from "../model/anomaly.ts";
import { type Digest, policyOf, type Snapshot } from "../model/snapshot.ts";
import type { Proposer } from "../search/proposer.ts";
import { SETTINGS, type Settings } from "../search/settings.ts";
import type { Simulator } from "../simulator/simulator.ts";
import type { MaskFunction } from "../world/masks/masks.ts";
import { ruleSource } from "../world/predicates.ts";
import { type Editors, editorsOf } from "../world/recording.ts";
import type { WorldSource } from "../world/world.ts";
import type { LoadedModel, ModelOptions } from "./loaded-model.ts";
import { Policies } from "./policies.ts";

export interface LoadingOptions extends ModelOptions, AdapterOptions {
  /** An agent from outside the run, or a producer that answers for its own policy. */
  witness?: () => Witness | undefined;
  /** The run's simulator, if the user named or offers one. It is asked for at each query, and the caller closes it. */
  simulator?: () => Promise<Simulator> | undefined;
  /** Gives the function that knows any observation's legal actions, if there is one now. The adapter's comes after. */
  masks?: (layout: Layout) => MaskFunction | undefined;
  /** Sources of what could occur, strongest first. The adapter's rules and the recording come after them. */
  worlds?: readonly WorldSource[];
  /** Further proposers for `auto`. */
  proposers?: readonly Proposer[];
  settings?: Settings;
  /** About how many bytes it may take. A larger run that has no model is sampled, and fewer policies stay open. */
  memoryBudget?: number;
}

export class LoadedSnapshot {
  readonly folder: string;
  readonly digest: Digest;
  model?: LoadedModel;
  readonly spec: RunSpec;
  readonly layout: Layout;
  readonly outcomes: OutcomeInfo[];
  readonly policy: number | null;
  readonly policies: Policies;
  readonly library: Library;
  /** The natural size of each outcome. */
  readonly scales: number[];
  readonly editors: Editors;
  readonly worlds: readonly WorldSource[];
  readonly proposers: readonly Proposer[];
  readonly settings: Settings;
  readonly simulator: Required<LoadingOptions>["simulator"];
  readonly maskFunction: () => MaskFunction | undefined;
  /** Each element's mean and deviation. */
  readonly typical: { middle: Frame; spread: Frame };
  private scoreAnomaly?: (frame: Frame) => number;
  private readonly busy = new Set<Promise<unknown>>();

  static async of(folder: string, digest: Digest | Snapshot, options: LoadingOptions): Promise<LoadedSnapshot> {
    const loaded = new LoadedSnapshot(folder, digest, options);
    if (!("weights" in digest)) return loaded;
    // The engine is slow to load.
    const { LoadedModel } = await import("./loaded-model.ts");
    loaded.model = new LoadedModel(digest, loaded.library, loaded.layout, options);
    return loaded;
  }

  private constructor(folder: string, digest: Digest, options: LoadingOptions) {
    const { rules, cases } = digest;
    this.folder = folder;
    this.digest = digest;
    this.simulator = options.simulator ?? (() => undefined);
    const adapter = adapterFor(digest.spec, options);
    this.spec = withNames(digest.spec, adapter);
    this.layout = layoutOf(this.spec.observation_space);
    const schema = withActionLabels(cases.schema, this.spec);
    const library = libraryOf(layoutOf(digest.spec.observation_space), { ...cases, schema });
    this.library = library;
    this.outcomes = schema.outcomes.map(infoOf);
    this.policy = policyOf(digest);
    this.policies = new Policies(folder, library, options.witness, options.memoryBudget);
    this.scales = outcomeScalesOf(library).scales;
    this.settings = options.settings ?? SETTINGS;
    this.editors = editorsOf(library, rules, this.settings);
    const { violations, mask } = adapter;
    const ownMasks: MaskFunction | undefined = mask && ((frames) => frames.map((frame) => mask(this.layout, frame)));
    this.maskFunction = () => options.masks?.(this.layout) ?? ownMasks;
    const ownRules = violations ? [ruleSource((frame) => violations(this.layout, frame).length === 0)] : [];
    this.worlds = [...(options.worlds ?? []), ...ownRules];
    this.proposers = options.proposers ?? [];
    this.typical = typicalOf(library);
  }

  /** For the work that cannot be done without the model. */
  neededModel(): LoadedModel {
    if (!this.model) throw noModelIn(this.folder);
    return this.model;
  }

  /** A row of outcomes by name, without those that it lacks. */
  valuesOf(y: Float64Array): OutcomeValues {
    const values = this.library.schema.outcomes.map((outcome): [string, number] => [
      outcome.name,
      readOutcome(outcome, y),
    ]);
    return Object.fromEntries(values.filter(([, value]) => !Number.isNaN(value)));
  }

  /** Who gave each of the outcomes that the row has. */
  evidenceOf(y: Float64Array, sources: Evidence[]): Record<string, Evidence> {
    const given = this.library.schema.outcomes.filter(({ column }) => !Number.isNaN(y[column]));
    return Object.fromEntries(given.map(({ name, column }) => [name, sources[column]]));
  }

  anomaly(frame: Frame): number {
    this.scoreAnomaly ??= anomalyScore(this.library, familiarityOf(this.library, this.digest.familiarity));
    return this.scoreAnomaly(frame);
  }

  /** Keeps it loaded until the work is done. */
  hold<T>(work: Promise<T>): Promise<T> {
    this.busy.add(work);
    return work.finally(() => this.busy.delete(work));
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.busy);
    await Promise.all([this.model?.dispose(), this.policies.close()]);
  }
}

export function noModelIn(folder: string): ElsewiseError {
  return new ElsewiseError("not_ready", `${folder} has no model yet; "elsewise train" fits one to a finished run`);
}

function typicalOf({ layout, cases }: Library): LoadedSnapshot["typical"] {
  const [middle, spread] = [new Float64Array(layout.size), new Float64Array(layout.size)];
  layout.leaves.forEach((leaf, i) =>
    featuresOf(layout, leaf).forEach((feature, j) => {
      middle[leaf.offset + j] = cases.profile[i][feature].mean;
      spread[leaf.offset + j] = cases.profile[i][feature].deviation;
    }),
  );
  return { middle, spread };
}
