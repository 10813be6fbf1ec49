// One snapshot, loaded for searching.

import {
  adapterFor,
  type AdapterOptions,
  type Evidence,
  type OutcomeInfo,
  type OutcomeValues,
  type RunSpec,
  withNames,
} from "@elsewise/client";
import type { SessionOptions } from "@elsewise/engine";
import { type Frame, type Layout, layoutOf } from "@elsewise/gym";
import type { Witness } from "../agent/witness.ts";
import { libraryOf } from "../kinds/index.ts";
import type { Library } from "../library/library.ts";
import { odiff } from "../library/odiff.ts";
import { infoOf, readOutcome, withActionLabels } from "../library/outcomes.ts";
import { featuresOf } from "../library/profile.ts";
import { anomalyScore, familiarityOf } from "../model/anomaly.ts";
import { Model } from "../model/inference.ts";
import { encoderOf, Latent } from "../model/latent.ts";
import { policyOf, type Snapshot } from "../model/snapshot.ts";
import { type Term, TERMS } from "../model/terms.ts";
import type { Proposer } from "../search/proposer.ts";
import { SETTINGS, type Settings } from "../search/settings.ts";
import type { Simulator } from "../simulator/simulator.ts";
import type { MaskFunction } from "../world/masks/masks.ts";
import { ruleSource } from "../world/predicates.ts";
import { type Editors, editorsOf } from "../world/recording.ts";
import type { WorldSource } from "../world/world.ts";
import { Policies } from "./policies.ts";

export interface LoadingOptions extends SessionOptions, AdapterOptions {
  /** An agent from outside the run, or a producer that answers for its own policy. */
  witness?: () => Witness | undefined;
  /** The run's simulator, if the user named or offers one. It is asked for at each query, and the caller closes it. */
  simulator?: () => Promise<Simulator> | undefined;
  /** Gives the function that knows any observation's legal actions, if there is one now. The adapter's comes after. */
  masks?: (layout: Layout) => MaskFunction | undefined;
  /** Further terms of the objective, which a query turns on by giving them a weight. */
  terms?: Record<string, Term>;
  /** Sources of what could occur, strongest first. The adapter's rules and the recording come after them. */
  worlds?: readonly WorldSource[];
  /** Further proposers for `auto`. */
  proposers?: readonly Proposer[];
  settings?: Settings;
}

export class LoadedSnapshot {
  readonly folder: string;
  readonly snapshot: Snapshot;
  readonly spec: RunSpec;
  readonly layout: Layout;
  readonly outcomes: OutcomeInfo[];
  readonly policy: number | null;
  readonly policies: Policies;
  readonly library: Library;
  readonly latent: Latent;
  readonly detect?: Latent["encode"];
  readonly editors: Editors;
  readonly worlds: readonly WorldSource[];
  readonly proposers: readonly Proposer[];
  readonly settings: Settings;
  readonly simulator: Required<LoadingOptions>["simulator"];
  readonly maskFunction: () => MaskFunction | undefined;
  readonly termNames: string[];
  /** Each element's mean and deviation. */
  readonly typical: { middle: Frame; spread: Frame };
  private readonly models: Model[];
  private scoreAnomaly?: (frame: Frame) => number;
  private readonly busy = new Set<Promise<unknown>>();

  constructor(folder: string, snapshot: Snapshot, options: LoadingOptions) {
    const { design, weights, rules, detector, cases } = snapshot;
    const terms = { ...TERMS, ...options.terms };
    this.folder = folder;
    this.snapshot = snapshot;
    this.simulator = options.simulator ?? (() => undefined);
    const adapter = adapterFor(snapshot.spec, options);
    this.spec = withNames(snapshot.spec, adapter);
    this.layout = layoutOf(this.spec.observation_space);
    const schema = withActionLabels(cases.schema, this.spec);
    const library = libraryOf(layoutOf(snapshot.spec.observation_space), { ...cases, schema });
    this.library = library;
    this.outcomes = schema.outcomes.map(infoOf);
    this.policy = policyOf(snapshot);
    this.policies = new Policies(folder, library, options.witness);
    this.termNames = Object.keys(terms);
    this.models = [{ design, weights }, ...(detector ? [detector] : [])].map(
      (model) => new Model(library.layout, model.design, model.weights, options),
    );
    this.latent = new Latent(this.models[0], this.layout, library.frame(0), terms);
    this.detect = this.models[1] && encoderOf(this.models[1]);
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

  async embed(frames: Frame[]): Promise<Float32Array[]> {
    const { latent: width } = this.models[0].vae;
    const { z } = await this.latent.encode({ count: frames.length, frameAt: (i) => frames[i] });
    return frames.map((_, i) => z.subarray(i * width, (i + 1) * width));
  }

  anomaly(frame: Frame): number {
    this.scoreAnomaly ??= anomalyScore(this.library, familiarityOf(this.library, this.snapshot.familiarity));
    return this.scoreAnomaly(frame);
  }

  /** odiff(dec z, dec enc dec z), which is the paper's anomaly score. */
  async roundTripLoss(z: Float32Array): Promise<number> {
    const once = await this.latent.decode([z]);
    const [twice] = await this.latent.decode(await this.embed(once));
    return odiff(this.library.metric, once[0], twice);
  }

  /** Keeps it loaded until the work is done. */
  hold<T>(work: Promise<T>): Promise<T> {
    this.busy.add(work);
    return work.finally(() => this.busy.delete(work));
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.busy);
    await Promise.all([...this.models.map((model) => model.dispose()), this.policies.close()]);
  }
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
