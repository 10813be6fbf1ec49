// "Why not that action?", answered by the evidence for it that is missing (Hendricks et al.).

import { ElsewiseError, parse, type RunSpec } from "@elsewise/client";
import { actionNamesOf, actionShapeOf, frameAt, type Layout, layoutOf } from "@elsewise/gym";
import { actionName } from "@elsewise/interestingness";
import * as z from "zod";
import type { RunReader } from "../../run/index.ts";
import { frameOf } from "../../explain/moment.ts";
import { className, forFactor } from "../../words/verdicts.ts";
import { phrasesIn } from "./captions.ts";
import { checkerOf, type CheckerName, CHECKERS } from "./checkers.ts";
import { type CounterClass, counterClassOf } from "./counter-class.ts";
import { type Corpus, corpusOf, missingPhrase, typicalPhrases } from "./evidence.ts";
import type { LearnedChecker } from "./learned.ts";
import { measure, type WhyNotMeasures } from "./measures.ts";
import { type Describe, describerOf } from "./predicates.ts";
import { type Example, preferredActions, sampleOf } from "./sample.ts";

const choice = z.union([z.number(), z.string().max(256)]);

const whyNotSchema = z
  .strictObject({
    step: z.int().min(0).optional(),
    observation: z.unknown().optional(),
    /** With an observation: the action that the agent prefers there. */
    taken: choice.optional(),
    /** The action that it did not take. Defaults to that of the nearest frame where it chose otherwise. */
    action: choice.optional(),
    /** Which factor of a multi-discrete action. */
    factor: z.int().min(0).default(0),
    /** Defaults to the critic where the run has captions, and to the exact checker elsewhere. */
    checker: z.enum(CHECKERS).optional(),
  })
  .refine(
    ({ step, observation, taken }) => [observation, taken].every((v) => (v === undefined) !== (step === undefined)),
    {
      message: 'it needs either "step", or "observation" with "taken"',
    },
  );

export type WhyNotQuery = z.input<typeof whyNotSchema>;

export interface WhyNotAnswer {
  text: string;
  /** The action that the agent preferred, and the one asked about. */
  action: number;
  counter_action: number;
  /** The missing evidence. `null` when none was found. */
  phrase: string | null;
  checker: CheckerName;
}

export interface WhyNotOptions {
  /** The run's spec with the domain's names, where the run has none of its own. */
  spec?: RunSpec;
  seed?: number;
}

/** Fewer captions than this cannot teach a checker. */
const FEWEST_CAPTIONS = 50;
const DIRECTION = /^(left|right|up|down|forwards?|back(wards?)?|north|south|east|west)$/i;
const VERB =
  /^(go|move|push|pull|turn|jump|fire|shoot|attack|wait|stay|stop|pick|drop|open|brake|accelerate|retreat)\b/i;

export class WhyNot {
  readonly #reader: RunReader;
  readonly #spec: RunSpec;
  readonly #seed: number;
  readonly #layout: Layout;
  readonly #describe: Describe;
  readonly #counterClass: CounterClass;
  readonly #generated: Corpus;
  readonly #captioned?: Corpus;
  readonly #checkers = new Map<CheckerName, Promise<LearnedChecker>>();

  /** Needs no trained model. It knows the run as it was when opened. */
  static async open(reader: RunReader, { spec = reader.spec, seed = 0 }: WhyNotOptions = {}): Promise<WhyNot> {
    const { recent, captioned } = await sampleOf(reader, seed);
    return new WhyNot(reader, spec, seed, recent, captioned);
  }

  private constructor(reader: RunReader, spec: RunSpec, seed: number, recent: Example[], captioned: Example[]) {
    [this.#reader, this.#spec, this.#seed, this.#layout] = [reader, spec, seed, layoutOf(spec.observation_space)];
    const frames = recent.map(({ frame }) => frame);
    this.#describe = describerOf(this.#layout, frames);
    this.#counterClass = counterClassOf(this.#layout, recent);
    this.#generated = corpusOf(recent, ({ frame }) => this.#describe(frame));
    if (captioned.length >= FEWEST_CAPTIONS) this.#captioned = corpusOf(captioned, (e) => phrasesIn(e.caption ?? ""));
  }

  async explain(query: WhyNotQuery): Promise<WhyNotAnswer> {
    const { step, observation, taken, action: named, factor, ...rest } = parse(whyNotSchema, query, "the question");
    const checker = rest.checker ?? (this.#captioned ? "critic" : "exact");
    const corpus = (checker !== "exact" && this.#captioned) || this.#generated;
    const factors = corpus.examples[0].actions.length;
    if (factor >= factors) throw bad(`factor ${factor} is out of range: the action has ${factors}, counted from 0`);
    if (corpus.phrases.length === 0) {
      throw bad(`this observation has no named things or features: caption at least ${FEWEST_CAPTIONS} of its steps`);
    }

    const steps = step === undefined ? undefined : await this.#reader.step(step);
    const frame = steps ? frameAt(this.#layout, steps.observations, 0) : frameOf(this.#layout, observation);
    const action = steps ? preferredActions(steps, this.#spec)(0)[factor] : this.#classOf(taken ?? NaN, factor);
    if (Number.isNaN(action) || !frame.every(Number.isFinite)) throw bad("this step holds values that are not finite");
    const other = named === undefined ? this.#counterClass(frame, factor, action) : this.#classOf(named, factor);
    if (other === undefined) throw bad("the agent preferred the same action at every step, so name another one");
    const deed = this.#deed(other, factor, factors);
    if (other === action) throw bad(`the agent did prefer to ${deed} here`);

    const candidates = typicalPhrases(corpus, factor, other);
    const opened = this.#checkers.get(checker) ?? checkerOf(checker, this.#layout, corpus, this.#describe, this.#seed);
    this.#checkers.set(checker, opened);
    const missing = corpus.phrases[(await missingPhrase((await opened).check, frame, candidates)) ?? -1];
    const why = missing
      ? `${checker === "exact" ? "" : ", probably"} because ${missing.denial}`
      : candidates.length > 0
        ? ", although nothing that usually goes with that is missing"
        : corpus.examples.some(({ actions }) => actions[factor] === other)
          ? ", and the run shows nothing that usually goes with that"
          : ", nor did it prefer that at any sampled step";
    // An agent that samples its actions sometimes takes one that it does not prefer.
    const sampled = steps?.actions?.[factor] === other;
    const text = sampled
      ? `The agent happened to ${deed}, but did not prefer to${why}.`
      : `The agent did not ${deed}${why}.`;
    return { text, action, counter_action: other, phrase: missing?.text ?? null, checker };
  }

  /** Every checker on generated captions and, where the run has its own, the learned ones and the baseline on those. */
  async measure(): Promise<WhyNotMeasures[]> {
    const on = (captions: "run" | "generated", corpus: Corpus | undefined): ReturnType<typeof measure> | undefined => {
      const names = CHECKERS.filter((name) => name !== "exact" || captions === "generated");
      return corpus && measure(captions, names, this.#layout, corpus, this.#describe, this.#seed);
    };
    return [await on("generated", this.#generated), await on("run", this.#captioned)].flatMap((found) => found ?? []);
  }

  async close(): Promise<void> {
    for (const opened of this.#checkers.values()) await (await opened).dispose();
    this.#checkers.clear();
  }

  #classOf(given: string | number, factor: number): number {
    const { factors, starts } = this.#spec.action_space ? actionShapeOf(this.#spec.action_space) : {};
    const ids = factors
      ? Array.from({ length: factors[factor] }, (_, i) => i + (starts?.[factor] ?? 0))
      : [...new Set(this.#generated.examples.map(({ actions }) => actions[factor]))].sort((a, b) => a - b);
    const labels = actionNamesOf(this.#spec.action_space)[factor]?.labels;
    const wanted = String(given).trim().toLowerCase();
    const id = ids.find((id) => labels?.[id]?.toLowerCase() === wanted) ?? ids.find((id) => String(id) === wanted);
    if (id !== undefined) return id;
    const choices = ids.slice(0, 20).map((id) => labels?.[id] ?? id);
    throw bad(`there is no action ${JSON.stringify(given)}; the agent has ${choices.join(", ")}`);
  }

  /** "go left", "push right", "choose action 2". */
  #deed(id: number, factor: number, factors: number): string {
    const name = actionName(factor, factors);
    const { labels, title } = actionNamesOf(this.#spec.action_space)[factor] ?? {};
    const label = labels?.[id] ?? "";
    if (factors === 1 && DIRECTION.test(label)) return `go ${label}`;
    if (factors === 1 && VERB.test(label)) return label;
    return `choose ${className({ name, labels }, id)}${forFactor(name, title)}`;
  }
}

function bad(message: string): ElsewiseError {
  return new ElsewiseError("bad_input", message);
}
