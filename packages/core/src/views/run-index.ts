// What the views know of a whole run. It reads each step once, and keeps nothing that grows with their number
// but a row for each episode.

import {
  adapterFor,
  type AdapterOptions,
  type AdapterParts,
  type PolicyInfo,
  type RecordedOutcome,
  type RunSpec,
  type RunSummary,
  type Steps,
  withNames,
} from "@elsewise/client";
import { actionNamesOf, actionShapeOf, type Layout, layoutOf } from "@elsewise/gym";
import { type Outcome, qBounds } from "@elsewise/interestingness";
import { outcomesIn, type RunBounds } from "../analysis/series.ts";
import { openRun } from "../kinds/recognise.ts";
import type { RunReader } from "../run/index.ts";
import { isAction } from "../words/verdicts.ts";
import { Derived } from "./derived.ts";
import { Envelope } from "./envelope.ts";
import { EpisodeTable } from "./episodes.ts";
import { PolicyHistory } from "./policies.ts";
import { FeatureRanges } from "./ranges.ts";

const BUCKETS = 2 ** 15;
const MOST_CLASSES = 256;
/** A longer run is shown before all of it is read. */
const WAIT_MS = 500;

type Tally = Pick<Outcome, "categorical" | "proxy"> & { classes: Set<number> };

export class RunIndex {
  readonly reader: RunReader;
  /** Reads the same steps, with the outputs that they lack. */
  readonly derived: Derived;
  readonly adapter: AdapterParts;
  /** With the adapter's names. They change if a young run turns out to be a stack, or to hold ids. */
  spec: RunSpec;
  layout: Layout;
  #recognised: RunSpec;
  readonly envelope = new Envelope(BUCKETS);
  readonly episodes = new EpisodeTable((name, value) => this.rescale(name, value));
  ranges: FeatureRanges;
  /** How many steps have been read. */
  count = 0;
  readonly #outcomes = new Map<string, Tally>();
  readonly #history = new PolicyHistory();
  #q: [number, number] = [Infinity, -Infinity];
  #ownRiskiness = false;
  #reading?: Promise<void>;

  static async open(folder: string, adapters: AdapterOptions): Promise<RunIndex> {
    return new RunIndex(await openRun(folder), adapters);
  }

  private constructor(reader: RunReader, adapters: AdapterOptions) {
    this.reader = reader;
    this.derived = new Derived(reader);
    this.adapter = adapterFor(reader.spec, adapters);
    this.#recognised = reader.spec;
    this.spec = withNames(reader.spec, this.adapter);
    this.layout = layoutOf(this.spec.observation_space);
    this.ranges = new FeatureRanges(reader);
  }

  /** Reads what is new. Returns when the steps up to `needed` are in, or with no such need after a short wait. */
  async update(needed?: number): Promise<void> {
    const start = Date.now();
    await this.reader.refresh();
    if (this.#recognised !== this.reader.spec) {
      this.#recognised = this.reader.spec;
      this.spec = withNames(this.reader.spec, this.adapter);
      this.layout = layoutOf(this.spec.observation_space);
      this.ranges = new FeatureRanges(this.reader);
    }
    const target = Math.min(needed ?? Infinity, this.reader.count);
    while (this.count < target && (needed !== undefined || Date.now() - start < WAIT_MS)) {
      this.#reading ??= this.#read().finally(() => (this.#reading = undefined));
      await Promise.race([this.#reading, new Promise((resolve) => setTimeout(resolve, 20))]);
    }
  }

  async summary(): Promise<RunSummary> {
    const ranges = await this.ranges.upTo(this.reader.count);
    const { spec, reader, count, episodes } = this;
    const outcomes = this.outcomes();
    return {
      spec,
      drawn: this.adapter.draw !== undefined,
      steps: reader.count,
      indexed: count,
      episodes: episodes.count,
      latest: episodes.latest ?? 0,
      outcomes,
      ranges,
    };
  }

  /** Those that are stored, and the one that a producer offers. */
  async policies(offered?: number | null): Promise<PolicyInfo[]> {
    const { choice } = this.derived;
    const [stored, versions, returns] = [await choice.stored(), await choice.versions(), this.episodes.returns()];
    const askable = [...new Set([...stored, ...(typeof offered === "number" ? [offered] : [])])].sort((a, b) => a - b);
    return askable.map((version) => this.#history.describe(version, this.count, returns, versions));
  }

  /** The run's outcomes, but for the scale of riskiness. See `rescale`. */
  outcomesIn(steps: Steps): Outcome[] {
    this.#ownRiskiness ||= Object.hasOwn(steps.custom, "riskiness");
    return outcomesIn(steps, this.spec, 2);
  }

  /** Riskiness is a share of Q's range, which grows with the run. It is kept for a range of 2, and scaled when shown. */
  rescale(name: string, value: number): number {
    const range = this.#q[1] - this.#q[0];
    return name === "riskiness" && range > 0 && !this.#ownRiskiness ? (2 * (value + 1)) / range - 1 : value;
  }

  /** The series of a batch: its outcomes, its rewards, and each episode's return at its last step. */
  seriesIn(steps: Steps, outcomes = this.outcomesIn(steps)): Map<string, Float64Array> {
    const series = new Map(outcomes.map(({ name, values }) => [name, values]));
    const { rewards, terminations, truncations, episodes } = steps;
    if (!rewards) return series;
    const returns = new Float64Array(steps.count).fill(NaN);
    for (let i = 0; i < steps.count; i++)
      if (terminations[i] || truncations[i]) returns[i] = this.episodes.returnOf(episodes[i]);
    if (!series.has("reward")) series.set("reward", rewards);
    if (!series.has("return")) series.set("return", returns);
    return series;
  }

  /** The lowest and highest value of each series so far. */
  bounds(): Map<string, [number, number]> {
    const whole = this.envelope.series(0, 1, Math.ceil(this.count / this.envelope.width));
    return new Map(
      whole.map(({ name, low, high }) => [name, [this.rescale(name, low[0]), this.rescale(name, high[0])]]),
    );
  }

  runBounds(): RunBounds {
    const bounds = this.bounds();
    return { q: this.#q, value: bounds.get("value") ?? [0, 0], reward: bounds.get("reward") ?? [0, 0] };
  }

  outcomes(): RecordedOutcome[] {
    const { action_space, outcomes: declared } = this.spec;
    const { factors = [], starts = [] } = action_space ? actionShapeOf(action_space) : {};
    const actions = actionNamesOf(action_space);
    const bounds = this.bounds();
    return [...this.#outcomes].flatMap(([name, { categorical, proxy, classes: seen }]): RecordedOutcome[] => {
      const [low, high] = bounds.get(name) ?? [NaN, NaN];
      if (Number.isNaN(low)) return [];
      const own = declared?.find((one) => one.name === name);
      const factor = own || !isAction(name) ? NaN : Number(/\d+/.exec(name)?.[0] ?? 0);
      if (!categorical) return [{ name, categorical, proxy, low, high, ...actions[factor] }];
      const all = Array.from({ length: Math.min(MOST_CLASSES, factors[factor] ?? 0) }, (_, i) => starts[factor] + i);
      const classes = [...new Set([...all, ...seen])].sort((a, b) => a - b);
      return [{ name, categorical, low, high, classes, labels: own?.labels, ...actions[factor] }];
    });
  }

  async #read(): Promise<void> {
    const end = this.reader.count;
    for await (const steps of this.derived.read(this.count, end)) {
      const outcomes = this.outcomesIn(steps);
      const [low, high] = qBounds(steps.outputs);
      this.#q = [Math.min(this.#q[0], low), Math.max(this.#q[1], high)];
      this.#history.add(steps.first, steps);
      this.episodes.add(steps.first, steps, outcomes);
      for (const [name, values] of this.seriesIn(steps, outcomes)) this.envelope.add(name, steps.first, values);
      for (const { name, categorical, proxy, values } of outcomes) {
        const { classes } = this.#outcomes.get(name) ?? { classes: new Set<number>() };
        this.#outcomes.set(name, { categorical, proxy, classes });
        for (let i = 0; categorical && i < values.length && classes.size < MOST_CLASSES; i++) {
          if ((i === 0 || values[i] !== values[i - 1]) && Number.isFinite(values[i])) classes.add(values[i]);
        }
      }
      this.count = steps.first + steps.count;
    }
    this.count = end;
  }
}
