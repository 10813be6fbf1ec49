// The server's side of the viewer: one object for each run, which answers the page's requests by name.

import {
  type CheckedViewParams,
  ElsewiseError,
  parse,
  type ViewName,
  type ViewReplies,
  viewSchemas,
} from "@elsewise/client";
import type { Scene } from "@elsewise/gym";
import type * as z from "zod";
import { Digest } from "./digest.ts";
import type { Explainer } from "../explain/index.ts";
import { mapOf } from "./map.ts";
import { highlightsIn, momentsAt } from "./moments.ts";
import { pictureOf } from "./picture.ts";
import { Reasons } from "./reasons.ts";
import { buildStudy } from "./study/build.ts";
import { StudyFolder } from "./study/folder.ts";
import { csvOf, infoOf } from "./study/results.ts";
import { Survey } from "./survey.ts";
import { timelineOf } from "./timeline.ts";
import { historyOf } from "./training.ts";

export interface ViewOptions {
  scenes: readonly Scene[];
  /** Called only by the views that need the model. */
  explainer(): Promise<Explainer>;
}

type Handlers = { [N in ViewName]: (params: CheckedViewParams<N>, signal?: AbortSignal) => Promise<ViewReplies[N]> };

export class Views {
  readonly #folder: string;
  readonly #options: ViewOptions;
  readonly #reasons = new Reasons();
  readonly #survey = new Survey();
  #opening?: Promise<Digest>;

  readonly #handlers: Handlers = {
    summary: async () => (await this.#fresh()).summary(),
    timeline: async (params) => timelineOf(await this.#digest(), params),
    episodes: async ({ sort, descending, offset, limit }) => {
      const { episodes } = await this.#digest();
      return { total: episodes.count, episodes: episodes.page(sort, descending, offset, limit) };
    },
    moments: async ({ step }) => momentsAt(await this.#digest(), step),
    observation: async ({ step }) => (await (await this.#digest()).reader.step(step)).observations,
    highlights: async (params) => highlightsIn(await this.#digest(), params),
    picture: async (params) => ({ svg: await pictureOf(await this.#digest(), params) }),
    why_not: async (params) => this.#reasons.explain(await this.#digest(), params),
    drivers: (_, signal) => this.#drivers(signal),
    training: () => historyOf(this.#folder),
    map: async ({ query }, signal) => mapOf(await this.#options.explainer(), query, signal),
    studies: async () => Promise.all((await StudyFolder.list(this.#folder)).map(infoOf)),
    create_study: async (design, signal) =>
      infoOf(await buildStudy(await this.#digest(), await this.#options.explainer(), design, signal)),
    close_study: async ({ id, closed }) => infoOf(await (await StudyFolder.open(this.#folder, id)).close(closed)),
    study_csv: async ({ id }) => csvOf(await StudyFolder.open(this.#folder, id)),
  };

  constructor(folder: string, options: ViewOptions) {
    this.#folder = folder;
    this.#options = options;
  }

  async handle<N extends ViewName>(
    name: N | (string & {}),
    params: unknown,
    signal?: AbortSignal,
  ): Promise<ViewReplies[N]> {
    if (!Object.hasOwn(viewSchemas, name)) {
      const known = Object.keys(viewSchemas).join(", ");
      throw new ElsewiseError("not_found", `there is no view ${JSON.stringify(name)}; the views are ${known}`);
    }
    const schema = viewSchemas[name as N] as z.ZodType as z.ZodType<CheckedViewParams<N>>;
    return this.#handlers[name as N](parse(schema, params ?? {}, `the view "${name}"`), signal);
  }

  close(): Promise<void> {
    return this.#reasons.close();
  }

  async #drivers(signal?: AbortSignal): Promise<ViewReplies["drivers"]> {
    const [explainer, { reader }] = await Promise.all([this.#options.explainer(), this.#digest()]);
    return this.#survey.advance(explainer, await reader.policies(), signal);
  }

  /** As far as the run has been read. Only `summary` looks for new steps, so that scrubbing never waits for them. */
  async #digest(): Promise<Digest> {
    const digest = await this.#opening;
    return digest && digest.count > 0 ? digest : this.#fresh();
  }

  async #fresh(): Promise<Digest> {
    this.#opening ??= Digest.open(this.#folder, this.#options.scenes);
    this.#opening.catch(() => (this.#opening = undefined));
    const digest = await this.#opening;
    await digest.update();
    return digest;
  }
}
