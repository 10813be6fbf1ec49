// The highlights of a run, with their observations. One reading serves every outcome, until the run grows.

import { type CheckedViewParams, ElsewiseError, type Highlights } from "@elsewise/client";
import { columnsOf, type Frame } from "@elsewise/gym";
import type { Highlight } from "@elsewise/interestingness";
import { highlightsIn } from "../analysis/highlights.ts";
import { type SeriesBatch, withOutcomes } from "../analysis/series.ts";
import { frameOf } from "./moments.ts";
import type { RunIndex } from "./run-index.ts";

const EACH_SIDE = 6;

export class RunHighlights {
  #latest?: { from: number; to: number; found: Promise<Map<string, Highlight[]>> };

  async of(
    index: RunIndex,
    { outcome: wanted, last = Infinity }: CheckedViewParams<"highlights">,
  ): Promise<Highlights> {
    const [from, to] = [Math.max(0, index.count - last), index.count];
    if (this.#latest?.from !== from || this.#latest.to !== to) {
      this.#latest = { from, to, found: highlightsIn(batchesIn(index, from, to), EACH_SIDE) };
      this.#latest.found.catch(() => (this.#latest = undefined));
    }
    const found = await this.#latest.found;
    const outcomes = [...found].flatMap(([name, { length }]) => (length > 0 ? [name] : []));
    const outcome = wanted ?? outcomes.at(0);
    const moments = outcome === undefined ? [] : found.get(outcome);
    if (!moments) throw new ElsewiseError("bad_input", `the run has no numeric outcome ${JSON.stringify(outcome)}`);

    const frames: Frame[] = [];
    for (const { step } of moments) frames.push(await frameOf(index, step));
    return { steps: to, outcomes, outcome, moments, observations: columnsOf(index.layout, frames) };
  }
}

/** The rewards count as an outcome here. */
async function* batchesIn(index: RunIndex, from: number, to: number): AsyncGenerator<SeriesBatch> {
  for await (const batch of withOutcomes(index.derived.read(from, to), index.spec, index.runBounds())) {
    const { rewards, outcomes, custom } = batch;
    if (rewards && !custom.reward) outcomes.push({ name: "reward", categorical: false, values: rewards });
    yield batch;
  }
}
