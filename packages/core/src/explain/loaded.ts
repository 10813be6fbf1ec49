// One snapshot, opened for searching.

import { type OutcomeInfo, type OutcomeValues, type RunSpec, sceneFor, withSceneNames } from "@elsewise/client";
import type { SessionOptions } from "@elsewise/engine";
import { type Frame, type Layout, layoutOf, type Scene } from "@elsewise/gym";
import { editorsOf } from "../kinds/rules.ts";
import { infoOf, readLabel, withActionLabels } from "../library/labels.ts";
import { Library } from "../library/library.ts";
import { odiff } from "../library/odiff.ts";
import { featuresOf } from "../library/profile.ts";
import type { Witness } from "../agent/witness.ts";
import { Model } from "../model/inference.ts";
import { policyOf, type Snapshot } from "../model/snapshot.ts";
import { encoderOf, Latent } from "../search/latent.ts";
import type { Knowledge } from "../search/problem.ts";
import { type Term, TERMS } from "../search/terms.ts";
import { Witnesses } from "./policies.ts";

export interface EditionOptions extends SessionOptions {
  /** An agent from outside the run, or a producer that answers for its own policy. */
  witness?: () => Witness | undefined;
  /** Asks the policy that the model has learned, and not the run's latest, since a trainer will catch up with that. */
  followed?: boolean;
  /** Further terms of the objective, which a query turns on by giving them a weight. */
  terms?: Record<string, Term>;
  /** The first that matches the run lends its names, words and rules. */
  scenes?: readonly Scene[];
}

export class Edition {
  readonly snapshot: Snapshot;
  readonly spec: RunSpec;
  readonly layout: Layout;
  readonly outcomes: OutcomeInfo[];
  readonly policy: number | null;
  readonly knowledge: Knowledge;
  readonly witnesses: Witnesses;
  readonly termNames: string[];
  /** Each element's mean and deviation. */
  readonly typical: { middle: Frame; spread: Frame };
  private readonly models: Model[];
  private readonly busy = new Set<Promise<unknown>>();

  constructor(folder: string, snapshot: Snapshot, options: EditionOptions) {
    const { design, weights, rules, calibration, detector, cases } = snapshot;
    const terms = { ...TERMS, ...options.terms };
    this.snapshot = snapshot;
    this.spec = withSceneNames(snapshot.spec, options.scenes ?? []);
    this.layout = layoutOf(this.spec.observation_space);
    const library = new Library(layoutOf(snapshot.spec.observation_space), {
      ...cases,
      schema: withActionLabels(cases.schema, this.spec),
    });
    this.outcomes = library.schema.outcomes.map(infoOf);
    this.policy = policyOf(snapshot);
    this.termNames = Object.keys(terms);
    this.models = [{ design, weights }, ...(detector ? [detector] : [])].map(
      (model) => new Model(library.layout, model.design, model.weights, options),
    );
    this.witnesses = new Witnesses(folder, library, options.followed ? this.policy : null, options.witness);
    const latent = new Latent(this.models[0], this.layout, library.frame(0), terms);
    // A scene that was matched by its feature names alone is a guess, which is good enough for words but not for rules.
    const scene = this.spec.env_id ? sceneFor(this.spec, options.scenes ?? []) : undefined;
    this.knowledge = {
      library,
      latent,
      detect: this.models[1] && encoderOf(this.models[1]),
      editors: editorsOf(library, rules),
      isLawful: scene && ((frame) => scene.violations(this.layout, frame).length === 0),
      calibration,
      scales: design.scales,
      reach: rules.vector?.reach ?? Infinity,
    };

    this.typical = { middle: library.frame(0), spread: library.frame(0) };
    library.layout.leaves.forEach((leaf, i) =>
      featuresOf(library.layout, leaf).forEach((feature, j) => {
        this.typical.middle[leaf.offset + j] = cases.profile[i][feature].mean;
        this.typical.spread[leaf.offset + j] = cases.profile[i][feature].deviation;
      }),
    );
  }

  /** A row of labels by outcome, without those that it lacks. */
  valuesOf(labels: Float64Array): OutcomeValues {
    const values = this.knowledge.library.schema.outcomes.map((label): [string, number] => [
      label.name,
      readLabel(label, labels),
    ]);
    return Object.fromEntries(values.filter(([, value]) => !Number.isNaN(value)));
  }

  async embed(frames: Frame[]): Promise<Float32Array[]> {
    const { latent: width } = this.models[0].vae;
    const { z } = await this.knowledge.latent.encode({ count: frames.length, frameAt: (i) => frames[i] });
    return frames.map((_, i) => z.subarray(i * width, (i + 1) * width));
  }

  /** anomaly(z) = odiff(dec z, dec enc dec z) */
  async anomaly(z: Float32Array): Promise<number> {
    const { latent, library } = this.knowledge;
    const once = await latent.decode([z]);
    const [twice] = await latent.decode(await this.embed(once));
    return odiff(library.metric, once[0], twice);
  }

  /** Keeps the edition open until the work is done. */
  hold<T>(work: Promise<T>): Promise<T> {
    this.busy.add(work);
    return work.finally(() => this.busy.delete(work));
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.busy);
    await Promise.all([...this.models.map((model) => model.dispose()), this.witnesses.close()]);
  }
}
