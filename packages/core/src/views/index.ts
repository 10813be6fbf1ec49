// The server's side of the viewer: one object for each run, which answers the page's requests by name.

import {
  type AdapterOptions,
  type CheckedViewParams,
  ElsewiseError,
  parse,
  type ViewName,
  type ViewReplies,
  viewSchemas,
} from "@elsewise/client";
import type { Layout } from "@elsewise/gym";
import type * as z from "zod";
import { batched, type BatchedAdapter } from "../adapters/batched.ts";
import type { Explainer } from "../explain/index.ts";
import { Team } from "../run/team.ts";
import { buildStudy, csvOf, infoOf, newId, StudyFolder } from "../study/index.ts";
import { type Adapted, adapted } from "./adapted.ts";
import { keepAnswer, keptAnswer } from "./answers.ts";
import { RunHighlights } from "./highlights.ts";
import { mapOf } from "./map.ts";
import { momentsAt } from "./moments.ts";
import { pictureOf } from "./picture.ts";
import { Reasons } from "./reasons.ts";
import { RunIndex } from "./run-index.ts";
import { Survey } from "./survey.ts";
import { teamAt } from "./team.ts";
import { timelineOf } from "./timeline.ts";
import { historyOf } from "./training.ts";

export interface ViewOptions extends AdapterOptions {
  /** The adapter that clients offer at this moment. */
  remoteAdapter?(layout: Layout): BatchedAdapter;
  /** The policy version that a producer offers to answer for. */
  offered?(): number | null | undefined;
  /** Called only by the views that need the model. */
  explainer(): Promise<Explainer>;
}

type Handlers = { [N in ViewName]: (params: CheckedViewParams<N>, signal?: AbortSignal) => Promise<ViewReplies[N]> };

export class Views {
  readonly #folder: string;
  readonly #options: ViewOptions;
  readonly #reasons = new Reasons();
  readonly #survey = new Survey();
  readonly #highlights = new RunHighlights();
  /** Studies that are being built, by id. */
  readonly #builds = new Map<string, Promise<StudyFolder>>();
  #opening?: Promise<RunIndex>;
  #team?: Team;

  readonly #handlers: Handlers = {
    summary: async () => (await this.#fresh()).summary(),
    timeline: async (params) => timelineOf(await this.#index(), params),
    episodes: async ({ sort, descending, offset, limit }) => {
      const { episodes } = await this.#index();
      return { total: episodes.count, episodes: episodes.page(sort, descending, offset, limit) };
    },
    moments: async ({ step }) => momentsAt(await this.#index(), step),
    observation: async ({ step }) => (await (await this.#index()).reader.step(step)).observations,
    team: async (params) => {
      const { reader } = await this.#index();
      return teamAt(reader, (this.#team ??= new Team(reader)), params);
    },
    highlights: async (params) => this.#highlights.of(await this.#whole(), params),
    keep_answer: (params) => keepAnswer(this.#folder, params),
    kept_answer: (params) => keptAnswer(this.#folder, params),
    picture: async (params) => ({ svg: await pictureOf(await this.#index(), await this.#adapted(), params) }),
    draw: async ({ frames }) => (await this.#adapted()).draw(frames),
    violations: async ({ frames }) => (await this.#adapted()).violations(frames),
    why_not: async (params) => this.#reasons.explain(await this.#index(), params),
    policies: async () => (await this.#whole()).policies(this.#options.offered?.()),
    drivers: (_, signal) => this.#drivers(signal),
    training: () => historyOf(this.#folder),
    map: async ({ query }, signal) => mapOf(await this.#options.explainer(), query, signal),
    studies: async () => Promise.all((await StudyFolder.list(this.#folder)).map(infoOf)),
    create_study: async (order) => infoOf(await this.#study(order)),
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

  async close(): Promise<void> {
    await Promise.allSettled([this.#reasons.close(), this.#opening?.then(({ derived }) => derived.close())]);
  }

  async #adapted(): Promise<Adapted> {
    const { layout, adapter } = await this.#index();
    return adapted(layout, batched(adapter, layout), this.#options.remoteAdapter?.(layout) ?? {});
  }

  async #drivers(signal?: AbortSignal): Promise<ViewReplies["drivers"]> {
    const [explainer, { reader }] = await Promise.all([this.#options.explainer(), this.#index()]);
    return this.#survey.advance(explainer, await reader.policies(), signal);
  }

  /** A build goes on when whoever ordered it has gone. An order that comes again gets the same study. */
  #study({ id = newId(), ...design }: CheckedViewParams<"create_study">): Promise<StudyFolder> {
    if (StudyFolder.exists(this.#folder, id)) return StudyFolder.open(this.#folder, id);
    const build = async (): Promise<StudyFolder> => {
      const { layout, ranges, reader } = await this.#index();
      const { draw } = await this.#adapted();
      const source = { folder: this.#folder, layout, draw, ranges: await ranges.upTo(reader.count) };
      return buildStudy(source, await this.#options.explainer(), id, design);
    };
    const building = this.#builds.get(id) ?? build().finally(() => this.#builds.delete(id));
    this.#builds.set(id, building);
    return building;
  }

  /** With every step that the run has now. */
  async #whole(): Promise<RunIndex> {
    const index = await this.#fresh();
    await index.update(Infinity);
    return index;
  }

  /** As far as the run has been read. Only `summary` looks for new steps, so that scrubbing never waits for them. */
  async #index(): Promise<RunIndex> {
    const index = await this.#opening;
    return index && index.count > 0 ? index : this.#fresh();
  }

  async #fresh(): Promise<RunIndex> {
    this.#opening ??= RunIndex.open(this.#folder, this.#options);
    this.#opening.catch(() => (this.#opening = undefined));
    const index = await this.#opening;
    await index.update();
    return index;
  }
}
