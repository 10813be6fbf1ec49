// A snapshot's networks, loaded for searching.

import type { SessionOptions } from "@elsewise/engine";
import type { Frame, Layout } from "@elsewise/gym";
import { framesOf, NO_EDIT } from "../library/edit.ts";
import type { Library } from "../library/library.ts";
import { odiff } from "../library/odiff.ts";
import { Model } from "../model/inference.ts";
import { encoderOf, Latent } from "../model/latent.ts";
import { type Recall, type Recalled, recallOf } from "../model/past/recall.ts";
import type { Snapshot } from "../model/snapshot.ts";
import { type Term, TERMS } from "../model/terms.ts";
import type { Guide } from "../search/problem.ts";

export interface ModelOptions extends SessionOptions {
  /** Further terms of the objective, which a query turns on by giving them a weight. */
  terms?: Record<string, Term>;
}

export class LoadedModel {
  readonly snapshot: Snapshot;
  readonly latent: Latent;
  readonly termNames: string[];
  private readonly library: Library;
  private readonly models: Model[];
  private readonly detect?: Latent["encode"];

  /** `named` is the library's layout with the adapter's names. */
  constructor(snapshot: Snapshot, library: Library, named: Layout, options: ModelOptions) {
    const { design, weights, detector } = snapshot;
    const terms = { ...TERMS, ...options.terms };
    this.snapshot = snapshot;
    this.library = library;
    this.termNames = Object.keys(terms);
    this.models = [{ design, weights }, ...(detector ? [detector] : [])].map(
      (model) => new Model(library.layout, model.design, model.weights, options),
    );
    this.latent = new Latent(this.models[0], named, library.frame(0), terms, snapshot.past);
    this.detect = this.models[1] && encoderOf(this.models[1]);
  }

  /** The model as a search from this moment uses it, and the errors that it expects of its outcomes there. */
  async guideAt(moment: Recalled): Promise<Guide & { errors: Float64Array }> {
    const { latent, detect, snapshot } = this;
    const view: Recall = snapshot.past
      ? await recallOf(this.models[0], latent, snapshot.past, moment)
      : { latent, predict: (edits) => latent.encode(framesOf(moment.origin, edits)) };
    const { z, y, errors } = await view.predict([NO_EDIT]);
    return { ...view, home: { z, y }, errors, detect, calibration: snapshot.calibration };
  }

  async embed(frames: Frame[]): Promise<Float32Array[]> {
    const { latent: width } = this.models[0].vae;
    const { z } = await this.latent.encode({ count: frames.length, frameAt: (i) => frames[i] });
    return frames.map((_, i) => z.subarray(i * width, (i + 1) * width));
  }

  /** odiff(dec z, dec enc dec z), which is the paper's anomaly score. */
  async roundTripLoss(z: Float32Array): Promise<number> {
    const once = await this.latent.decode([z]);
    const [twice] = await this.latent.decode(await this.embed(once));
    return odiff(this.library.metric, once[0], twice);
  }

  async dispose(): Promise<void> {
    await Promise.all(this.models.map((model) => model.dispose()));
  }
}
